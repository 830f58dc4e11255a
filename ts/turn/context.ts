import type { ToolChoice } from '../data/provider.js'
import { compiledOf } from '../output/compiled.js'
import type { StandardSchema } from '../schema/standard.js'
import { type Offer, resemblesCall } from '../wasm/calls.js'
import type { CoreSettings } from '../wasm/settings.js'
import type { ShownToModel } from './copies.js'
import type { EarlierTurn, InputOf } from './repeats.js'

/** What a reply was written in answer to. */
export interface TurnContext {
  offer: Offer
  /** The tools that may run now. A provider's own tool is among them, but not in `offer`. */
  active: readonly string[]
  /** The tool that takes the answer, and so does nothing by being called. */
  answerTool?: string | undefined
  toolChoice: ToolChoice | undefined
  settings: CoreSettings
  inputOf: InputOf
  // Only a call in the text is held against these two.
  shown(): ShownToModel
  earlier(): readonly EarlierTurn[]
}

/** The tools that a reply's text may call, beside an answer of this schema. */
export function offerOf(
  tools: readonly string[],
  schema: StandardSchema | undefined,
  answerTool?: string,
): Offer {
  const answer = schema && compiledOf(schema, undefined)
  const answerTools = answerTool ? [answerTool] : []
  const all = [...tools, ...answerTools]
  return { tools: all, untagged: answer && resemblesCall(answer) ? answerTools : all, answer }
}

/** Whether a choice demands a call. */
export function isForced(toolChoice: ToolChoice | undefined): boolean {
  return toolChoice === 'required' || typeof toolChoice === 'object'
}
