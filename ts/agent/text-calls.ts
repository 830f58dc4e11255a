// Calls that a server failed to parse, or passed on under a garbled name, made into native ones.
import {
  findCalls,
  matchToolName,
  type Offer,
  resemblesCall,
  stopRepeats,
  textCallFixes,
} from '../core/calls.js'
import type { Fix } from '../model/fix.js'
import type { ModelRequest, ModelResponse, ModelToolCall } from '../model/provider.js'
import { compiledOf } from '../output/compiled.js'
import { settingsOf } from '../output/options.js'
import type { Run } from './run.js'
import type { ReplyCall } from './run-state.js'

/** A response whose text holds no call markup. */
export interface MendedResponse extends ModelResponse {
  toolCalls?: ReplyCall[]
  /** The text as the model wrote it, where that held markup. */
  rawText?: string
}

/** The tools that a run's requests list, if there are any. */
export function offerOf({ settings, output }: Run): Offer | undefined {
  const answerTools = output?.answerTool ? [output.answerTool] : []
  const tools = [...settings.tools.map(({ name }) => name), ...answerTools]
  if (tools.length === 0) return undefined
  const mayBeAnswer = output && resemblesCall(compiledOf(output.schema, undefined))
  return { tools, untagged: mayBeAnswer ? answerTools : tools, answerTool: output?.answerTool }
}

/** Corrects the names of a response's calls, and moves those in its text in with them. */
export function mendCalls(
  { messages }: ModelRequest,
  response: ModelResponse,
  offer: Offer,
  run: Run,
): MendedResponse {
  const settings = coreSettings(run)
  const { toolCalls: written = [] } = response
  const native =
    settings.mend === 'all' ? written.map((call) => withToolName(call, offer)) : written
  const { text, calls } = findCalls({ ...response, toolCalls: native }, offer, settings)
  if (text === response.text) return { ...response, toolCalls: native }
  stopRepeats(calls, response.text, messages, offer)

  const finishReason = response.finishReason === 'stop' ? 'tool_calls' : response.finishReason
  // The last call is the one that a token limit may have cut.
  return {
    ...response,
    text,
    rawText: response.text,
    toolCalls: [...calls, ...native],
    finishReason,
  }
}

/** All that was mended in a call, given what was mended in its arguments. */
export function fixesOf({ inText, writtenName }: ReplyCall, fixes: Fix[]): Fix[] {
  if (writtenName) return [{ kind: 'tool-name', path: [], span: [0, writtenName.length] }, ...fixes]
  return inText ? textCallFixes(inText, fixes) : fixes
}

/** The run's `mend` and `limits`, with their defaults. */
export function coreSettings({ settings: { mend, limits } }: Run) {
  return settingsOf({ mend, limits })
}

function withToolName(call: ModelToolCall, offer: Offer): ReplyCall {
  if (offer.tools.includes(call.toolName)) return call
  const toolName = matchToolName(`${call.toolName}`, offer)
  return toolName ? { ...call, toolName, writtenName: call.toolName } : call
}
