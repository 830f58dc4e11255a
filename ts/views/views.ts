import type { Path } from '../data/issue.js'
import { ConfigError } from '../errors.js'
import type { DeepPartial } from '../output/deep-partial.js'
import {
  assertSchema,
  type InferInput,
  type InferOutput,
  type StandardSchema,
} from '../schema/standard.js'
import type { Validate } from '../schema/verdict.js'
import { elements, type OutputElement } from './elements.js'
import type { EventLog } from './event-log.js'
import { partials } from './partials.js'

/** The answer so far: any part may be missing, and a string may still grow. */
export type PartialOf<Schema> = Schema extends StandardSchema
  ? DeepPartial<InferInput<Schema>>
  : never

/**
 * The ways to follow a run: await it for the result, or iterate it for events. Any number of
 * views can be used together, at any time. Iterators throw if the run fails, and leaving one early
 * does not stop the run.
 */
export interface StreamViews<Schema, Event, Result>
  extends AsyncIterable<Event>,
    Pick<Promise<Result>, 'then' | 'catch' | 'finally'> {
  /** Immutable snapshots of the answer so far. `undefined` voids the ones before it. */
  partials(): AsyncIterableIterator<PartialOf<Schema> | undefined>
  /** The items of the list at `path` (`[]` for the root), each as soon as it is finished and valid. */
  elements<Item extends StandardSchema>(
    path: Readonly<Path>,
    itemSchema: Item,
  ): AsyncIterableIterator<OutputElement<InferOutput<Item>>>
  /** Stops the run, which then fails with an `AbortError`. */
  abort(reason?: unknown): void
}

/** Builds the views over a run's log, and ends the log when the run does. */
export function streamViews<Schema, Event extends { type: string }, Result>(
  log: EventLog<Event>,
  result: Promise<Result>,
  abort: (reason?: unknown) => void,
  hasPartials: boolean,
  validate: Validate,
): StreamViews<Schema, Event, Result> {
  log.endWith(result)

  function outputEvents(view: string) {
    if (hasPartials) return log.batches()
    throw new ConfigError(`${view} needs the option: agent.stream(input, { partials: true }).`)
  }

  return {
    // biome-ignore lint/suspicious/noThenProperty: a stream is awaited for its result.
    then: result.then.bind(result),
    catch: result.catch.bind(result),
    finally: result.finally.bind(result),
    async *[Symbol.asyncIterator]() {
      for await (const batch of log.batches()) yield* batch
    },
    partials: () => partials(outputEvents('partials()')) as never,
    elements(path, itemSchema) {
      if (!Array.isArray(path)) {
        throw new ConfigError("elements() takes the list's path as an array, such as ['lines'].")
      }
      assertSchema(itemSchema, 'The item schema of elements()')
      return elements(outputEvents('elements()'), path, itemSchema, validate) as never
    },
    abort,
  }
}
