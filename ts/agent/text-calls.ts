// Calls that a server failed to parse, or passed on under a garbled name, made into native ones.

import type { ModelRequest, ModelResponse } from '../data/provider.js'
import { compiledOf } from '../output/compiled.js'
import { settingsOf } from '../output/options.js'
import { correctedName, findCalls, type Offer, resemblesCall, stopRepeats } from '../wasm/calls.js'
import { copyWith } from './copy-with.js'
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
  const native = written.map((call): ReplyCall => {
    const toolName = correctedName(call.toolName, offer.tools, settings)
    return toolName ? { ...call, toolName, writtenName: call.toolName } : call
  })
  const named = copyWith(response, { toolCalls: native })
  if (response.text === '') return named
  const { text, calls } = findCalls(named, offer, settings)
  if (text === response.text) return named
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

/** The run's `mend` and `limits`, with their defaults. */
export function coreSettings({ settings: { mend, limits } }: Run) {
  return settingsOf({ mend, limits })
}
