import { publicSchema } from '#wasm/core'
import { core } from './core.js'

/** A derived schema without the keywords that are meant for the core alone. */
export function publicJsonSchema(derivedText: string): string {
  return core.call(() => publicSchema(derivedText))
}
