import type { FinishReason } from '../../data/provider.js'
import { type JsonObject, parseKeepingSource } from '../common/json.js'
import { type Slot, setDraftsAside } from '../common/layout.js'
import { type OpenReply, sum } from '../common/reply.js'
import type { ReplyReader } from '../http/api.js'
import { CallError } from '../http/call-error.js'

type GeminiPart = {
  text?: string
  thought?: boolean
  thoughtSignature?: string
  functionCall?: { id?: string; name?: string; args?: unknown }
}

interface GeminiPayload {
  modelVersion?: string
  responseId?: string
  candidates?: {
    index?: number
    content?: { parts?: GeminiPart[] }
    finishReason?: string
    finishMessage?: string
  }[]
  promptFeedback?: { blockReason?: string; blockReasonMessage?: string }
  usageMetadata?: Record<string, number | undefined>
}

const FILTERED = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|LANGUAGE|ESCALATION|MODEL_ARMOR|PUP_/
const UNUSABLE = /MALFORMED|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS/

export function geminiReader(reply: OpenReply, forSchema: boolean): ReplyReader<GeminiPayload> {
  const slots: Slot[] = []
  let reason: FinishReason | undefined
  let answered = false

  const addPart = (part: GeminiPart, exact: GeminiPart | undefined) => {
    const { text, functionCall, ...rest } = part
    const last = slots.at(-1)
    if (part.thought) reply.addReasoning(text)
    if (functionCall) {
      const { id, name } = functionCall
      reply.addArguments(reply.addCall(id, name), exact?.functionCall?.args)
      slots.push({ block: id ? { ...rest, functionCall: { id } } : rest, call: true })
    } else if (text && !part.thought) {
      reply.addText(text)
      // A signature stays on the piece that bore it. Other pieces are joined.
      if (last?.text && !last.block.thoughtSignature && !part.thoughtSignature) {
        last.text += text.length
      } else slots.push({ block: rest, text: text.length })
    } else if (part.thoughtSignature || text === undefined) slots.push({ block: part })
  }

  return {
    read(payload, source) {
      const { usageMetadata: usage, promptFeedback: feedback } = payload
      reply.modelId = payload.modelVersion ?? reply.modelId
      reply.responseId = payload.responseId ?? reply.responseId
      if (usage) {
        reply.setUsage(
          sum(usage.promptTokenCount, usage.toolUsePromptTokenCount),
          sum(usage.candidatesTokenCount, usage.thoughtsTokenCount),
          usage.cachedContentTokenCount,
          usage.thoughtsTokenCount,
        )
      }
      if (feedback?.blockReason) {
        reply.text = feedback.blockReasonMessage ?? ''
        reason = 'content_filter'
      }
      const candidate = candidateOf(payload)
      if (!candidate) return false
      answered = true
      const parts = candidate.content?.parts ?? []
      const hasCalls = parts.some((part) => part.functionCall)
      const exact = hasCalls ? candidateOf(parseKeepingSource(source, 'args')) : undefined
      parts.forEach((part, at) => void addPart(part, exact?.content?.parts?.[at]))
      const { finishReason, finishMessage: said } = candidate
      if (finishReason && !finishReason.endsWith('UNSPECIFIED')) {
        reason = finishReasonOf(finishReason, said)
      }
      return false
    },
    finish(closed) {
      if (!reason && !(closed && answered)) return undefined
      const last = slots.findLast((slot) => slot.call || slot.text)?.call && reply.calls.at(-1)
      const cut = reason === 'length' && last !== undefined
      const plain = slots.every((slot) => slot.text && !slot.block.thoughtSignature)
      let turn = { slots, text: reply.text }
      if (forSchema && !plain) turn = setDraftsAside(turn, isServerTool, (text) => ({ text }))
      reply.text = turn.text
      return reply.finish(reason ?? 'other', plain ? undefined : { slots: turn.slots }, cut)
    },
  }
}

function candidateOf(payload: GeminiPayload) {
  return payload.candidates?.find((candidate) => !candidate.index)
}

function isServerTool(part: JsonObject): boolean {
  return 'codeExecutionResult' in part || 'toolResponse' in part
}

function finishReasonOf(reason: string, said: string | undefined): FinishReason {
  if (UNUSABLE.test(reason)) {
    const summary = `The model's reply could not be used (${reason}). Try again.`
    throw new CallError('bad_response', true, summary, { said })
  }
  if (reason === 'MISSING_THOUGHT_SIGNATURE') {
    const summary = `The history was refused (${reason}). Keep its \`reasoning\` parts.`
    throw new CallError('bad_request', false, summary, { said })
  }
  if (reason === 'STOP') return 'stop'
  if (reason === 'MAX_TOKENS' || reason === 'CONTINUATION') return 'length'
  return FILTERED.test(reason) ? 'content_filter' : 'other'
}
