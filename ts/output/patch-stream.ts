import type { StandardSchema } from '../schema/standard.js'
import { CoreStream } from '../wasm/stream.js'
import { compiledOf } from './compiled.js'
import { type ReadOptions, settingsOf } from './options.js'

/** Turns the chunks of one reply into patches that build its answer. */
export class PatchStream extends CoreStream {
  constructor(schema: StandardSchema, options?: ReadOptions) {
    super(compiledOf(schema, options?.undo), settingsOf(options))
  }
}
