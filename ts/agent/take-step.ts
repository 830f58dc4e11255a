import { RefusalError } from '../errors.js'
import type { Message, Part, ToolCallPart } from '../model/message.js'
import type { ModelToolCall, ToolChoice } from '../model/provider.js'
import type { Step } from '../model/step.js'
import { callModel } from './call-model.js'
import { sumUsage } from './result.js'
import type { Reply, Run } from './run-state.js'

/** A reply, and its record in the run's steps. */
export interface Taken {
  reply: Reply
  step: Step
}

/** Makes one model call and records it. */
export async function takeStep(
  run: Run,
  kind: Step['kind'],
  toolChoice: ToolChoice | undefined,
): Promise<Taken> {
  const { model, repairModel = model } = run.settings
  const reply = await callModel(run, kind === 'repair' ? repairModel : model, toolChoice)
  const { text, modelId, finishReason } = reply
  const step: Step = {
    kind,
    text,
    toolCalls: reply.toolCalls.map(toolCallPart),
    toolResults: [],
    modelId,
    finishReason,
    usage: sumUsage([reply.usage]),
  }
  run.steps.push(step)
  if (finishReason === 'refusal' || finishReason === 'content_filter') {
    const who =
      finishReason === 'refusal' ? 'The model declined to give' : 'A content filter stopped'
    throw new RefusalError(
      `${who} the answer. Change the request; \`rawText\` has what the model said.`,
      { reason: finishReason, rawText: text },
    )
  }
  return { reply, step }
}

/** The reply as it goes back to the model. Providers refuse an empty one, so that is left out. */
export function replayOf({ reply, step }: Taken): Message[] {
  const { text, reasoning = [] } = reply
  const hasText = text.trim() !== ''
  if (!hasText && step.toolCalls.length === 0) return []
  const parts: Part[] = [...reasoning]
  if (hasText) parts.push({ type: 'text', text })
  for (const { fixes: _, ...call } of step.toolCalls) parts.push(call)
  return [{ role: 'assistant', content: hasText && parts.length === 1 ? text : parts }]
}

function toolCallPart({ toolCallId, toolName, arguments: text }: ModelToolCall): ToolCallPart {
  return { type: 'tool-call', toolCallId, toolName, input: objectIn(text) ?? { unparsed: text } }
}

/** Providers want a call's arguments back as an object, which the model may not have written. */
export function objectIn(text: string): object | undefined {
  try {
    const input = JSON.parse(text.trim() || '{}')
    // Too deep a value parses, but would overflow the stack of the provider that sends it back.
    if (text.length > 1000) JSON.stringify(input)
    return input && typeof input === 'object' && !Array.isArray(input) ? input : undefined
  } catch {
    return undefined
  }
}
