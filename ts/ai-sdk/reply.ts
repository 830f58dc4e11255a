import type { FinishReason } from '../data/provider.js'
import type { Usage } from '../data/usage.js'
import { afterFallback, type BlockRole } from '../providers/common/declined.js'
import { isFiltered, limitOf } from '../providers/common/endings.js'
import { tryParse } from '../providers/common/json.js'
import type {
  Content,
  Finish,
  Prose,
  SdkReply,
  SdkToolCall,
  SdkUsage,
  StreamPart,
} from './specification.js'

const FINISH_REASONS = new Map<string, FinishReason>([
  ['stop', 'stop'],
  ['length', 'length'],
  ['tool-calls', 'tool_calls'],
  ['content-filter', 'content_filter'],
])

/** The kind of the part that marks where one Claude model handed the turn to another. */
const FALLBACK = 'anthropic.fallback'

/** No tokens, and the start of a sum. */
export const NO_USAGE: SdkUsage = { inputTokens: {}, outputTokens: {} }

/** Whether a part is text meant as the answer. OpenAI marks its asides as commentary. */
export function isAnswerText(part: Content): part is Prose {
  return part.type === 'text' && !isCommentary(part)
}

function isCommentary({ providerMetadata = {} }: Content): boolean {
  return Object.values(providerMetadata).some((data) => data?.phase === 'commentary')
}

/** Whether a part asks the caller, not the provider, to run a tool. */
export function isLocalCall(part: Content | StreamPart): part is SdkToolCall {
  return part.type === 'tool-call' && !part.providerExecuted
}

/** The reply's answer as the model wrote it. */
export function answerText(reply: SdkReply): string {
  const texts = reply.content.filter(isAnswerText).map((part) => part.text)
  return reply.structuredOutputText ?? texts.join('')
}

/** Whether the AI SDK would parse a text. */
export function isJson(text: string): boolean {
  return tryParse(text) !== undefined
}

/** The AI SDK counts a refusal as a content filter, and the words that it lacks as `other`. */
export function finishReasonOf({ finishReason: { unified, raw = '' } }: Finish): FinishReason {
  if (raw === 'refusal') return raw
  if (limitOf(raw)) return 'length'
  return FINISH_REASONS.get(unified) ?? (isFiltered(raw) ? 'content_filter' : 'other')
}

/** The fallback marker that a raw chunk holds, if it does. */
export function asFallback(part: StreamPart): StreamPart | undefined {
  const block = part.type === 'raw' && Object(part.rawValue).content_block
  return block?.type === 'fallback' ? { type: 'custom', kind: FALLBACK } : undefined
}

/** A reply's parts without the thinking and calls of a Claude model that declined part-way. */
export function withoutDeclined(content: Content[]): Content[] {
  return afterFallback(content, (part): BlockRole => {
    if (part.type === 'custom' && part.kind === FALLBACK) return { is: 'marker' }
    if (part.type === 'tool-result') return { is: 'server-result', id: part.toolCallId }
    if (part.type !== 'tool-call') return { is: part.type === 'reasoning' ? 'private' : 'other' }
    return { is: part.providerExecuted ? 'server-call' : 'private', id: part.toolCallId }
  })
}

/** Whether Claude's server stopped in the middle of a turn. The AI SDK counts that as a finish. */
export function isPaused({ finishReason }: Finish): boolean {
  return finishReason.raw === 'pause_turn'
}

/** Whether the provider, or the connection, failed before the model had finished. */
export function endedEarly({ finishReason: { unified } }: Finish): boolean {
  return unified === 'error' || unified === 'interrupted'
}

/** Our form of the AI SDK's token counts. */
export function usageOf({ inputTokens: input, outputTokens: output }: SdkUsage): Usage {
  const inputTokens = input.total ?? 0
  const outputTokens = output.total ?? 0
  const usage: Usage = { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens }
  if (input.cacheRead !== undefined) usage.cachedInputTokens = input.cacheRead
  if (input.cacheWrite !== undefined) usage.cacheWriteTokens = input.cacheWrite
  if (output.reasoning !== undefined) usage.reasoningTokens = output.reasoning
  return usage
}

/** Adds up two calls' tokens. A count that neither reports stays unknown. */
export function addUsage(first: SdkUsage, second: SdkUsage): SdkUsage {
  if (first === NO_USAGE) return second
  const add = (side: keyof SdkUsage) => {
    const sum = { ...first[side] }
    for (const [name, count] of Object.entries(second[side])) {
      if (count !== undefined) sum[name] = (sum[name] ?? 0) + count
    }
    return sum
  }
  return { inputTokens: add('inputTokens'), outputTokens: add('outputTokens') }
}

/** Builds from a stream's parts the reply that a call without streaming would have given. */
export class ReplyBuilder {
  /** Until a finish part says otherwise, the reply counts as interrupted. */
  readonly reply: SdkReply = {
    content: [],
    finishReason: { unified: 'interrupted' },
    usage: NO_USAGE,
  }
  readonly #blocks = new Map<string, Prose>()

  /** Takes the next part. For text and reasoning, gives the block that the part belongs to. */
  add(part: StreamPart): Prose | undefined {
    const { reply } = this
    switch (part.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const type = part.type.startsWith('text') ? 'text' : 'reasoning'
        let block = this.#blocks.get(type + part.id)
        if (!block || part.type.endsWith('start')) {
          block = { type, text: '' }
          this.#blocks.set(type + part.id, block)
          reply.content.push(block)
        }
        block.text += part.delta ?? ''
        if (part.providerMetadata) block.providerMetadata = part.providerMetadata
        return block
      }
      case 'tool-call':
      case 'tool-result':
        reply.content.push(part)
        break
      case 'custom':
        // This one opens each of Claude's streams with its usage, and is no part of the reply.
        if (part.kind !== 'anthropic.message_start') reply.content.push(part)
        break
      case 'stream-start':
        reply.warnings = part.warnings
        break
      case 'response-metadata':
        reply.response = {
          id: part.id ?? reply.response?.id,
          modelId: part.modelId || reply.response?.modelId,
        }
        break
      case 'finish': {
        // Providers send a finish part of their own making when the connection just ends.
        const { unified, raw } = part.finishReason
        if (unified !== 'other' || raw !== undefined) reply.finishReason = part.finishReason
        reply.usage = part.usage
        reply.providerMetadata = part.providerMetadata
      }
    }
    return undefined
  }
}
