import { AbortScope } from '../../abort-scope.js'
import { validate } from '../../schema/validate.js'
import { EventLog } from '../../views/event-log.js'
import { type StreamViews, streamViews } from '../../views/views.js'
import type { AnyOptions, OutputOf } from '../config/options.js'
import type { AgentEvent } from '../events.js'
import type { RunResult } from '../result.js'
import { aborted, startRun } from '../start-run.js'
import {
  type EventResponseInit,
  eventBody,
  onCancel,
  type StreamResponseInit,
  streamedResponse,
  textBody,
} from './bodies.js'
import type { SentAnswer } from './sent-answer.js'

/** A run in progress. By default, cancelling any of its bodies, as a browser that leaves does, aborts it. */
export interface AgentStream<Schema = undefined, Tools = unknown>
  extends StreamViews<Schema, AgentEvent<OutputOf<Schema>, Tools>, RunResult<OutputOf<Schema>>> {
  /** The reply's text as UTF-8 bytes. With a schema it is empty. */
  toTextStream(): ReadableStream<Uint8Array>
  /** `toTextStream()` as a `text/plain` response. */
  toResponse(init?: StreamResponseInit): Response
  /** The events as a `text/event-stream` response, for `readEventStream` or `readOutputStream`. */
  toEventResponse(init?: EventResponseInit): Response
}

/** Starts a streamed run. */
export function streamRun<Schema, Tools>(
  method: 'stream' | 'streamApproval',
  agent: AnyOptions,
  input: unknown,
  options: AnyOptions,
): AgentStream<Schema, Tools> {
  const log = new EventLog<AgentEvent>()
  const scope = new AbortScope()
  const record = (event: AgentEvent) => log.push(event)
  let answer: SentAnswer | undefined
  const onAnswer = (sent: SentAnswer) => {
    answer = sent
  }
  const result = startRun({ method, agent, input, options, scope, record, onAnswer })
  const abort = (reason?: unknown) => scope.abort(aborted(reason))

  const stream: AgentStream<unknown> = {
    ...streamViews(log, result, abort, options.partials === true, validate),
    toTextStream: () => textBody(log.batches(), abort),
    toResponse: ({ onDisconnect, ...init } = {}) =>
      streamedResponse(textBody(log.batches(), onCancel(onDisconnect, abort)), 'text/plain', init),
    toEventResponse: ({ include = {}, onDisconnect, ...init } = {}) =>
      streamedResponse(
        eventBody(log.batches(), onCancel(onDisconnect, abort), include, () => answer),
        'text/event-stream',
        init,
      ),
  } as AgentStream<unknown>
  return stream as AgentStream<Schema, Tools>
}
