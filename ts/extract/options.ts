import type { ChatSetting, RunOptions } from '../agent/config/options.js'
import type { Provider } from '../data/provider.js'
import type { Usage } from '../data/usage.js'
import type { StandardSchema } from '../schema/standard.js'
import type { Checkpoint } from './checkpoint.js'
import type { Source } from './source.js'

/** How far an extraction has come. */
export interface ExtractProgress {
  /** The parts that are finished, by `secondModel` too, with those of `resumeFrom`. */
  done: number
  total: number
  /** The tokens spent so far, with those of `resumeFrom`. */
  usage: Usage
  /** What `resumeFrom` carries on from. */
  checkpoint: Checkpoint
}

/** The argument of `extract`. An agent's settings hold for each part's run. */
export interface ExtractOptions<Schema extends StandardSchema = StandardSchema, Context = unknown>
  extends Omit<RunOptions<Schema, Context>, 'session' | 'sessionId' | 'onEvent' | ChatSetting> {
  model: Provider
  /** Reads each part too. Where it disagrees and the source does not settle it, there is a doubt. */
  secondModel?: Provider | undefined
  /** The document's text, whole or as a list of pages, or what `readPdf` gives. */
  source: Source
  /** The schema of the whole answer. */
  outputSchema: Schema
  /** Names the runs in events and traces. The default is `extract`. */
  name?: string
  /** Paths whose values must stand in the source. `'*'` is any index or key. */
  grounded?: readonly (readonly (string | number)[])[] | undefined
  /** When doubts fail the call: `'throw'` for any, `'return'` for none. By default, when they are many. */
  onDoubt?: 'return' | 'throw' | undefined
  /** `false` if only some of the source's records are wanted, so that none counts as skipped. */
  exhaustive?: boolean | undefined
  /** The most characters of a part, without its context. The default is 8,000. */
  partSize?: number | undefined
  /** How many parts are asked for at once. The default is 4. */
  concurrency?: number | undefined
  /** Called at the start and after each part, and awaited. If it throws, the call fails. */
  onProgress?: ((progress: ExtractProgress) => unknown) | undefined
  /** A checkpoint of the same source and schema. Its parts are not asked for again. */
  resumeFrom?: Checkpoint | undefined
  /** Told of the events of each part's run. */
  onEvent?: RunOptions<StandardSchema>['onEvent']
}
