// What the core can tell of tool calls. `ts/turn` decides what follows from it.
import * as wasm from '#wasm/core'
import type { Issue } from '../data/issue.js'
import type { CompiledSchema } from './compiled-schema.js'
import { core } from './core.js'
import { writeInput } from './input.js'
import type { CoreSettings } from './settings.js'

/** The tools that a reply's text may call. */
export interface Offer {
  tools: readonly string[]
  /** Those that JSON without any tag can call. See `resemblesCall`. */
  untagged: readonly string[]
  /** The schema of the answer, if one was asked for. */
  answer: CompiledSchema | undefined
}

/** Where the search for markup stands in a streamed reply. */
export type Walk = [surroundings: number, count: number]

/** The calls in a whole reply's text. */
export function findCalls(
  text: string,
  { tools, untagged, answer }: Offer,
  { maxBytes, maxDepth }: CoreSettings,
): wasm.CallRecords {
  const found = core.call((exports) => {
    const handle = answer?.handle
    const length = writeInput(exports, text, maxBytes)
    if (length < 0) return { calls: [], hasProse: true }
    return wasm.findCalls(length, tools.join(' '), untagged.join(' '), handle, maxDepth)
  })
  core.trim()
  return found
}

/** How much of a growing text is surely no markup, and whether markup opens after that. */
export function screenCalls(text: string, { tools, untagged }: Offer, from: Walk) {
  const [length = 0, opens, ...walk] = core.call(() =>
    wasm.screenCalls(text, tools.join(' '), untagged.join(' '), ...from),
  )
  return { length, opensMarkup: opens === 1, walk: walk as Walk }
}

/** The one tool that a misspelt or decorated name can mean. */
export function matchToolName(written: string, tools: readonly string[]): string | undefined {
  return core.call(() => wasm.matchToolName(`${written}`, tools.join(' ')))
}

/** Whether a valid answer may have the keys of a call, so that such JSON is the answer. */
export function resemblesCall(schema: CompiledSchema): boolean {
  return core.call(() => wasm.resemblesCall(schema.handle))
}

/** Whether a call's arguments are several different values. */
export function holdsSeveralValues(text: string, { maxDepth }: CoreSettings): boolean {
  return core.call(() => wasm.holdsSeveralValues(text, maxDepth))
}

/** An issue for each key of aligned arguments that may have been meant for an absent one. */
export function undeclaredKeys(json: string, schema: CompiledSchema): Issue[] {
  return core.call(() => wasm.undeclaredKeys(json, schema.handle))
}
