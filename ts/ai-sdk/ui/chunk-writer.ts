import type { AgentEvent } from '../../agent/events.js'
import { type EventDetails, isSent, toWireEvent } from '../../agent/stream/to-wire-event.js'
import type { WireEvent } from '../../client/wire-event.js'
import type { PendingCall } from '../../data/approval.js'
import { toDisplayJson } from '../../data/json.js'
import { noticeText, toolArgumentsText } from '../../wasm/prompts.js'
import type { UIChunk } from './protocol.js'

type Wire<Type> = Extract<WireEvent, { type: Type }>
type ToolEnd = Extract<AgentEvent, { type: 'tool.end' }>

/** The `errorText` of a call. Pages compare with these, so they are part of the API. */
const NOT_RUN = 'Not run.'
const FAILED = 'Failed.'
const UNKNOWN = 'Outcome unknown.'

/** What the model is told of a call that gave no result, and yet may have taken effect. */
const UNKNOWN_NOTICES = [
  'outcome-unknown',
  'waiting',
  'inner-calls',
  'bare-bytes',
  'unsendable-result',
] as const

const FINISH_REASONS = { finish: 'stop', length: 'length', max_turns: 'tool-calls' } as const

/**
 * Turns the events of one reply, live or stored, into the chunks of one UI message. What it shows of
 * an event is what `toWireEvent` has left of it.
 */
export class ChunkWriter {
  readonly #include: EventDetails
  /** The text or reasoning that is still growing. */
  #block: { kind: 'text' | 'reasoning'; id: string } | undefined
  #blockCount = 0
  #step: 'none' | 'words' | 'calls' = 'none'
  readonly #runningCalls = new Set<string>()
  readonly #endedInStep = new Set<string>()

  constructor(include: EventDetails) {
    this.#include = include
  }

  *write(event: AgentEvent): Generator<UIChunk> {
    if (!isSent(event, this.#include)) return
    const wire = toWireEvent(event, this.#include)
    switch (wire.type) {
      case 'text.delta':
        return yield* wire.betweenTurns ? this.endBlock() : this.#words('text', wire.text)
      case 'reasoning.delta':
        return yield* this.#words('reasoning', wire.text)
      case 'tool.start':
        this.#runningCalls.add(wire.toolCallId)
        return yield* this.#call(wire)
      case 'tool.end':
        return yield this.#result(wire, event as ToolEnd)
      case 'run.finish':
        // Without a schema, the output is the text, which has gone out.
        if ('output' in event && event.output !== wire.text) yield* this.answer(event.output)
        return yield* this.finish(FINISH_REASONS[wire.stopReason])
      case 'run.error':
        return yield* this.#failure(wire)
      default:
        // The protocol has no form for it, so it goes to `onData` and stays out of the message.
        yield { type: 'data-event', data: wire, transient: true }
    }
  }

  /** A call that waits. Its id is that of its approval too. */
  *ask({ toolCallId, toolName, input }: PendingCall): Generator<UIChunk> {
    const start = { type: 'tool.start' as const, toolCallId, toolName, input, fixes: [] }
    yield* this.#call(toWireEvent(start, this.#include) as Wire<'tool.start'>)
    yield { type: 'tool-approval-request', toolCallId, approvalId: toolCallId }
  }

  /** What the validator gave, and not the model's JSON, which may hold keys that a schema strips. */
  *answer(output: unknown): Generator<UIChunk> {
    yield* this.endBlock()
    yield { type: 'data-output', data: JSON.parse(toDisplayJson(output)) }
  }

  *endBlock(): Generator<UIChunk> {
    if (this.#block) yield { type: `${this.#block.kind}-end`, id: this.#block.id }
    this.#block = undefined
  }

  *finish(finishReason: 'stop' | 'length' | 'tool-calls'): Generator<UIChunk> {
    yield* this.endBlock()
    yield { type: 'finish-step' }
    yield { type: 'finish', finishReason }
  }

  *#words(kind: 'text' | 'reasoning', delta: string): Generator<UIChunk> {
    if (this.#block?.kind !== kind) {
      // A session keeps no turn of white space alone.
      if (kind === 'text' && delta.trim() === '') return
      yield* this.endBlock()
      if (this.#step !== 'words') yield* this.#nextStep()
      this.#step = 'words'
      this.#block = { kind, id: `${this.#blockCount++}` }
      yield { type: `${kind}-start`, id: this.#block.id }
    }
    yield { type: `${kind}-delta`, id: this.#block.id, delta }
  }

  /**
   * A page looks for a call's id within the last step. So a resumed call must not open a step, and a
   * call must if its server gives every call the same id.
   */
  *#call({ toolCallId, toolName, input = {} }: Wire<'tool.start'>): Generator<UIChunk> {
    yield* this.endBlock()
    if (this.#endedInStep.has(toolCallId)) yield* this.#nextStep()
    this.#step = 'calls'
    yield { type: 'tool-input-available', toolCallId, toolName, input }
  }

  *#nextStep(): Generator<UIChunk> {
    if (this.#step !== 'none') yield { type: 'finish-step' }
    this.#endedInStep.clear()
    yield { type: 'start-step' }
  }

  #result({ toolCallId, isError, output = null }: Wire<'tool.end'>, event: ToolEnd): UIChunk {
    this.#runningCalls.delete(toolCallId)
    this.#endedInStep.add(toolCallId)
    if (isDenial(event)) return { type: 'tool-output-denied', toolCallId }
    if (!isError) return { type: 'tool-output-available', toolCallId, output }
    const outcome = outcomeOf(event)
    // Only a tool's own error is added. The other results are instructions for the model.
    const errorText =
      outcome === FAILED && typeof output === 'string' ? `${FAILED} ${output}` : outcome
    return { type: 'tool-output-error', toolCallId, errorText }
  }

  *#failure({ error: { code, message }, pending }: Wire<'run.error'>): Generator<UIChunk> {
    if (pending) {
      for (const { input, ...call } of pending) yield* this.ask({ ...call, input })
      return yield* this.finish('tool-calls')
    }
    yield* this.endBlock()
    for (const toolCallId of this.#runningCalls) {
      yield { type: 'tool-output-error', toolCallId, errorText: UNKNOWN }
    }
    yield { type: 'error', errorText: message ? `${code}: ${message}` : code }
  }
}

/** What became of a call, by the error that the model was told of, if any. */
function outcomeOf({ toolName, output: told }: ToolEnd): string {
  if (told === undefined) return UNKNOWN
  if (typeof told !== 'string') return FAILED
  if (UNKNOWN_NOTICES.some((notice) => told.includes(noticeText(notice)))) return UNKNOWN
  // Every refusal of arguments ends in the same request.
  const refusal = toolArgumentsText({ reason: 'no-json', issues: [] }, toolName)
  const isRefused = told.endsWith(refusal.slice(refusal.lastIndexOf('\n')))
  return isRefused || told.startsWith(noticeText('not-run')) ? NOT_RUN : FAILED
}

/** Whether this is the end of a call whose approval was denied. */
export function isDenial(event: AgentEvent): boolean {
  if (event.type !== 'tool.end' || !event.isError) return false
  return typeof event.output === 'string' && event.output.startsWith(noticeText('denied'))
}
