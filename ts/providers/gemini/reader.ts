import type { FinishReason } from '../../data/provider.js'
import { isFiltered, limitOf, unusableError } from '../common/endings.js'
import { type JsonObject, parseKeepingSource } from '../common/json.js'
import { type Slot, setDraftsAside } from '../common/layout.js'
import { type OpenReply, sum } from '../common/reply.js'
import type { ReplyReader } from '../http/api.js'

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
    continuationToken?: string
  }[]
  promptFeedback?: { blockReason?: string; blockReasonMessage?: string }
  usageMetadata?: Counts
}

type Counts = Record<string, number | undefined>

/** No model writes this many full responses for one reply, so a server that offers more is broken. */
const MAX_RESPONSES = 32

/** `maxOutputTokens` holds for the reply, however many responses it comes in. */
export function geminiReader(
  reply: OpenReply,
  forSchema: boolean,
  maxOutputTokens: number,
): ReplyReader<GeminiPayload> {
  const slots: Slot[] = []
  let reason: FinishReason | undefined
  let answered = false
  // A long reply comes in several responses. Each ends with a token that asks for the next.
  const sentTokens: string[] = []
  const usages: Counts[] = []
  let token: string | undefined
  let isUnfinished = false
  const mayGoOn = () =>
    isUnfinished &&
    token !== undefined &&
    !sentTokens.includes(token) &&
    sentTokens.length + 1 < MAX_RESPONSES &&
    !(Number(reply.usage?.outputTokens) >= maxOutputTokens)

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
        usages[sentTokens.length] = usage
        const total = (...fields: string[]) =>
          sum(...usages.flatMap((counts) => fields.map((field) => counts[field])))
        reply.setUsage(
          total('promptTokenCount', 'toolUsePromptTokenCount'),
          total('candidatesTokenCount', 'thoughtsTokenCount'),
          total('cachedContentTokenCount'),
          total('thoughtsTokenCount'),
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
      // Going on from a token that came before these parts would write them again.
      if (parts.some((part) => part.text || part.functionCall)) token = undefined
      token = candidate.continuationToken || token
      const { finishReason, finishMessage: said } = candidate
      if (finishReason && !finishReason.endsWith('UNSPECIFIED')) {
        reason = finishReasonOf(finishReason, said)
        isUnfinished = finishReason === 'CONTINUATION'
      }
      return false
    },
    finish(closed) {
      if (!reason && !(closed && answered)) return undefined
      if (mayGoOn()) return reply.finish('length')
      const last = slots.findLast((slot) => slot.call || slot.text)?.call && reply.calls.at(-1)
      const cut = reason === 'length' && last !== undefined
      const plain = slots.every((slot) => slot.text && !slot.block.thoughtSignature)
      let turn = { slots, text: reply.text }
      if (forSchema && !plain) turn = setDraftsAside(turn, isServerTool, (text) => ({ text }))
      reply.text = turn.text
      return reply.finish(reason ?? 'other', plain ? undefined : { slots: turn.slots }, cut)
    },
    goOn() {
      if (!mayGoOn()) return undefined
      sentTokens.push(token as string)
      reason = undefined
      answered = isUnfinished = false
      return { continuationToken: token }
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
  const unusable = unusableError(reason, said)
  if (unusable) throw unusable
  if (reason === 'STOP') return 'stop'
  if (limitOf(reason)) return 'length'
  return isFiltered(reason) ? 'content_filter' : 'other'
}
