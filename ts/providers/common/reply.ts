import type { FinishReason, ModelDelta, ModelResponse } from '../../data/provider.js'
import type { Usage } from '../../data/usage.js'
import type { Identity } from './history.js'

/** A tool call that is still arriving. */
export interface OpenCall {
  readonly index: number
  id: string
  name: string
  arguments: string
  /** The end of `arguments` that no delta has carried yet, for want of a name. */
  unsent: string
}

/** Gathers a reply from its pieces, whatever the wire format. */
export class OpenReply {
  text = ''
  reasoningText = ''
  calls: OpenCall[] = []
  /** Pieces that the caller has not been given yet. */
  readonly deltas: (ModelDelta | { type: 'reasoning'; text: string })[] = []
  modelId: string | undefined
  responseId: string | undefined
  usage: Partial<Usage> | undefined
  #reasoningBlock: unknown

  constructor(private readonly self: Identity) {}

  addText(piece: unknown): void {
    const text = textOf(piece)
    this.text += text
    if (text) this.deltas.push({ type: 'text', text })
  }

  /** A blank line parts the pieces of one `block` from those of the next. */
  addReasoning(piece: unknown, block?: unknown): void {
    // Reasoning is only shown, so a form that we do not know must not fail the reply.
    if (typeof piece !== 'string' || !piece) return
    const text = this.reasoningText && block !== this.#reasoningBlock ? `\n\n${piece}` : piece
    this.#reasoningBlock = block
    this.reasoningText += text
    this.deltas.push({ type: 'reasoning', text })
  }

  addCall(id?: unknown, name?: unknown): OpenCall {
    const index = this.calls.length
    const call = { index, id: String(id ?? ''), name: textOf(name), arguments: '', unsent: '' }
    this.calls.push(call)
    return call
  }

  addArguments(call: OpenCall, piece: unknown): void {
    const text = textOf(piece)
    call.arguments += text
    call.unsent += text
    if (!call.name || !call.unsent) return
    const { index, name: toolName, unsent } = call
    this.deltas.push({ type: 'tool-arguments', index, toolName, text: unsent })
    call.unsent = ''
  }

  /** Gives a call its final arguments, which need not go on from the pieces so far. */
  completeArguments(call: OpenCall, whole: string): void {
    if (whole.startsWith(call.arguments))
      this.addArguments(call, whole.slice(call.arguments.length))
    call.arguments = whole
  }

  /** Counts that the server left out stay out. */
  setUsage(
    input: unknown,
    output: unknown,
    cached: unknown,
    reasoning: unknown,
    written?: unknown,
  ): void {
    const counts = {
      inputTokens: input,
      outputTokens: output,
      totalTokens: sum(input, output),
      cachedInputTokens: cached,
      cacheWriteTokens: written,
      reasoningTokens: reasoning,
    }
    this.usage = Object.fromEntries(Object.entries(counts).filter(([, n]) => Number.isFinite(n)))
  }

  /**
   * `echo` is what the provider needs back with this turn. `endsInCall` says that the model may have
   * been stopped while it wrote the last call.
   */
  finish(reason: FinishReason, echo?: object, endsInCall = reason === 'length'): ModelResponse {
    const refused = reason === 'refusal' || reason === 'content_filter'
    const ids = new Set<string>()
    const toolCalls = (refused ? [] : this.calls).map((call) => {
      const toolCallId = call.id && !ids.has(call.id) ? call.id : inventId()
      ids.add(toolCallId)
      const isEmpty = call.arguments.trim() === ''
      // No text means no arguments, unless the model was stopped before it could write them.
      const isCut = endsInCall && call === this.calls.at(-1) && (isEmpty || reason === 'length')
      const text = isEmpty && !isCut ? '{}' : call.arguments
      return { toolCallId, toolName: call.name, arguments: text, ...(isCut && { isCut }) }
    })
    const ended = reason === 'stop' || reason === 'tool_calls'
    const finishReason = !ended ? reason : toolCalls.length > 0 ? 'tool_calls' : 'stop'
    const response: ModelResponse = { text: this.text, toolCalls, finishReason }
    if (this.reasoningText) response.reasoningText = this.reasoningText
    if (this.usage) response.usage = this.usage
    if (this.modelId) response.modelId = this.modelId
    if (this.responseId) response.responseId = this.responseId
    if (echo && !refused) {
      const { name: provider, modelId } = this.self
      response.reasoning = [{ type: 'reasoning', provider, data: { modelId, ...echo } }]
    }
    return response
  }
}

/** A field that must be text where it is present. */
export function textOf(value: unknown): string {
  const text = value ?? ''
  if (typeof text !== 'string') throw new TypeError(`Expected text, found a ${typeof text}`)
  return text
}

/** The total of the counts that are present, if any is. */
export function sum(...counts: unknown[]): number | undefined {
  const present = counts.filter((count) => typeof count === 'number')
  return present.length > 0 ? present.reduce((total, count) => total + count) : undefined
}

function inventId(): string {
  return `call_${Math.random().toString(36).slice(2)}`
}
