import type { ToolCallPart } from '../../data/message.js'
import type { ModelToolCall, ToolChoice } from '../../data/provider.js'
import type { Step } from '../../data/step.js'
import { RefusalError } from '../../errors.js'
import { isRefusal } from '../../repair/policy.js'
import { fitHistory } from '../history/budget.js'
import { prepareStep } from '../hooks.js'
import { objectIn } from '../replay.js'
import { sumUsage } from '../result.js'
import type { Run } from '../run.js'
import type { Reply } from '../run-state.js'
import { callModel } from './call-model.js'

/** Makes one model call and records it. */
export async function takeStep(
  run: Run,
  kind: Step['kind'],
  toolChoice: ToolChoice | undefined,
): Promise<Reply> {
  const { state, settings } = run
  const corrections = [...state.corrections, ...(state.aside ?? [])]
  const plan = await prepareStep(run, kind, {
    model: (kind === 'repair' && settings.repairModel) || settings.model,
    messages: settings.history
      ? await fitHistory(run, settings.history, corrections)
      : [...state.earlier, ...state.messages, ...corrections],
    tools: settings.tools,
    toolChoice,
  })
  const start = performance.now()
  const reply = await callModel(run, plan)

  const { modelId, finishReason, responseId, requestId, reasoningText } = reply
  const text = reply.rawText ?? reply.text
  const step: Step = {
    kind,
    text,
    toolCalls: reply.toolCalls.map(toolCallPart),
    toolResults: [],
    modelId,
    finishReason,
    usage: sumUsage([reply.usage]),
    durationMs: Math.round(performance.now() - start),
    ...(responseId && { responseId }),
    ...(requestId && { requestId }),
    ...(reasoningText && { reasoningText }),
  }
  state.steps.push(step)
  run.onUsage?.(step.usage)
  if (isRefusal(finishReason)) {
    const who =
      finishReason === 'refusal' ? 'The model declined to give' : 'A content filter stopped'
    throw new RefusalError(
      `${who} the answer. Change the request; \`rawText\` has what the model said.`,
      { reason: finishReason, rawText: text },
    )
  }
  return reply
}

function toolCallPart({ toolCallId, toolName, arguments: text }: ModelToolCall): ToolCallPart {
  return { type: 'tool-call', toolCallId, toolName, input: objectIn(text) ?? { unparsed: text } }
}
