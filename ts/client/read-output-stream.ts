import { AbortScope } from '../abort-scope.js'
import { AbortError, InvalidOutputError } from '../errors.js'
import type { StopReason } from '../model/step.js'
import type { Usage } from '../model/usage.js'
import { settingsOf } from '../output/options.js'
import { readAnswer } from '../output/read-answer.js'
import type { Limits } from '../output/result.js'
import { assertSchema, type InferOutput, type StandardSchema } from '../schema/standard.js'
import { EventLog } from '../views/event-log.js'
import { wholeAnswer } from '../views/patches.js'
import { type StreamViews, streamViews } from '../views/views.js'
import { type EventSourceInput, readBatches } from './read-event-stream.js'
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
  assertSchema(schema, 'The schema of readOutputStream()')
  settingsOf({ limits })
  const log = new EventLog<WireEvent>()
  const scope = new AbortScope()

  async function follow(): Promise<RemoteResult<InferOutput<Schema>>> {
    let hasPartials = false
    let finish: Extract<WireEvent, { type: 'run.finish' }> | undefined
    for await (const batch of readBatches(response, scope.signal)) {
      for (const event of batch) {
        hasPartials ||= event.type === 'output.delta'
        if (event.type === 'run.finish') finish = event
        else log.push(event)
      }
    }
    // The reader throws unless the stream has this event.
    const { type, ...run } = finish as NonNullable<typeof finish>
    const answer = await readAnswer(String(run.text), schema, {
      mend: 'none',
      limits,
      mayStrip: true,
    })
    if (!answer.success) {
      throw new InvalidOutputError(
        "The server's answer does not fit the schema given here (see `issues`). Use the same schema on both sides.",
        { reason: answer.reason, issues: answer.issues, rawText: run.text, attempts: 0 },
      )
    }
    // A server that sends no partials still fills the views, at the end.
    if (!hasPartials) {
      log.push({ type: 'output.delta', patches: [wholeAnswer(answer.text, answer.dates)] })
    }
    log.push({ type, ...run })
    return { ...run, output: answer.data }
  }

  const abort = (cause?: unknown) =>
    scope.abort(new AbortError('aborted', 'The stream was aborted by its reader.', { cause }))
  return streamViews(log, scope.race(follow), abort, true)
}
