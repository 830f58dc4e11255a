import { AbortScope } from '../abort-scope.js'
import type { StopReason } from '../data/step.js'
import type { Usage } from '../data/usage.js'
import { AbortError, InvalidOutputError } from '../errors.js'
import { limitsOf } from '../output/options.js'
import type { Limits } from '../output/result.js'
import { assertSchema, type InferOutput, type StandardSchema } from '../schema/standard.js'
import { EventLog } from '../views/event-log.js'
import { wholeAnswer } from '../views/patches.js'
import { type StreamViews, streamViews } from '../views/views.js'
import { checkAnswer, validateReceived } from './check-answer.js'
import { type EventSourceInput, readBatches, streamFailed } from './read-event-stream.js'
import { StreamLimits } from './stream-limits.js'
import type { WireEvent } from './wire-event.js'

/** A run's result as a browser gets it. `output` was validated on this side of the connection. */
export interface RemoteResult<Output> {
  output: Output
  text: string
  stopReason: StopReason
  turns: number
  usage: Usage
}

/** A run on a server, with the views that `agent.stream()` has. */
export type OutputStream<Schema extends StandardSchema> = StreamViews<
  Schema,
  WireEvent,
  RemoteResult<InferOutput<Schema>>
>

/**
 * Follows a response from `toEventResponse`. Awaiting it, like each of its iterators, throws on a
 * status other than 2xx, a failed run, a dropped connection or an answer that `schema` refuses.
 * It stops reading as soon as the response passes `limits`.
 *
 * @example
 * const stream = readOutputStream(await fetch('/api/invoice', { method: 'POST', body }), Invoice)
 * for await (const draft of stream.partials()) render(draft)
 * const { output } = await stream
 */
export function readOutputStream<Schema extends StandardSchema>(
  response: EventSourceInput,
  schema: Schema,
  { limits }: { limits?: Limits } = {},
): OutputStream<Schema> {
  const { log, result, abort } = followRun(response, schema, limits)
  return streamViews(log, result, abort, true, validateReceived)
}

/** A run on a server, without its views, so that a page holds only those that it shows. */
interface RemoteRun<Output> {
  log: EventLog<WireEvent>
  result: Promise<RemoteResult<Output>>
  abort(cause?: unknown): void
}

/** Logs a response's events as they come, and validates its answer. */
export function followRun<Schema extends StandardSchema>(
  response: EventSourceInput,
  schema: Schema,
  limits: Limits | undefined,
): RemoteRun<InferOutput<Schema>> {
  assertSchema(schema, 'The schema of readOutputStream()')
  const bounds = new StreamLimits(limitsOf(limits))
  const log = new EventLog<WireEvent>()
  const scope = new AbortScope()

  async function follow(): Promise<RemoteResult<InferOutput<Schema>>> {
    let hasDraft = false
    let finish: Extract<WireEvent, { type: 'run.finish' }> | undefined
    for await (const batch of readBatches(response, bounds, scope.signal)) {
      for (const event of batch) {
        if (event.type === 'output.reset') hasDraft = false
        if (event.type === 'output.delta') hasDraft = true
        if (event.type === 'run.finish') {
          finish = event
        } else {
          bounds.keep(event)
          log.push(event)
        }
      }
    }
    // The reader throws unless the stream has this event.
    const { type, dates, isOutput, ...run } = finish as NonNullable<typeof finish>
    if (!dates) {
      throw streamFailed(
        isOutput
          ? 'Behind an output guardrail, the schema must give plain data or dates.'
          : 'The server sent no validated answer. Give its agent an outputSchema, and use the same release of trueshape on both sides.',
      )
    }
    const text = String(run.text)
    const answer = await checkAnswer(text, dates, isOutput ? undefined : schema, bounds)
    if ('reason' in answer) {
      throw new InvalidOutputError(
        "The server's answer does not fit the schema given here (see `issues`). Use the same schema on both sides.",
        { reason: answer.reason, issues: answer.issues, rawText: run.text, attempts: 0 },
      )
    }
    // A server that sends no partials still fills the views, at the end.
    if (!hasDraft && !isOutput)
      log.push({ type: 'output.delta', patches: [wholeAnswer(text, dates)] })
    log.push({ type, ...run, ...(isOutput && { isOutput }) })
    return { ...run, output: answer.data }
  }

  const abort = (cause?: unknown) =>
    scope.abort(new AbortError('aborted', 'The stream was aborted by its reader.', { cause }))
  return { log, result: scope.race(follow), abort }
}
