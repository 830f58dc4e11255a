// What a provider needs back of its own replies, kept in a message's reasoning part.
import type { Part, ReasoningPart } from '../data/message.js'
import { tryParse } from '../providers/common/json.js'
import { isAnswerText, isLocalCall } from './reply.js'
import type { Content, PromptPart, SdkModel } from './specification.js'

/** The entry that holds a digest of the request which a reply's thinking is bound to. */
const BOUND = 'bound'

/**
 * A reply's parts in order: reasoning, asides and the server's own work whole, and for the answer
 * and the tool calls, which our message holds itself, only their signatures and ids.
 */
export function toEcho(
  content: Content[],
  model: SdkModel,
  digest: number | undefined,
): ReasoningPart[] {
  // Only Claude pauses in the middle of its server's work, and needs that back to go on.
  const keepsServerWork = /anthropic|claude/.test(model.provider + model.modelId)
  const data = content.flatMap((part): PromptPart[] => {
    const entry = { type: part.type, providerOptions: part.providerMetadata }
    if (isLocalCall(part)) return [{ ...entry, toolCallId: part.toolCallId }]
    if (isAnswerText(part)) return [entry]
    return asSentBack(part).filter((whole) => keepsServerWork || !isServerWork(whole))
  })
  const isNeeded = (entry: PromptPart) =>
    ['reasoning', 'custom'].includes(entry.type) || entry.providerOptions || isServerWork(entry)
  if (!data.some(isNeeded)) return []
  if (digest !== undefined) data.push({ type: BOUND, digest })
  // As plain JSON, it is the same before and after a session store.
  return [{ type: 'reasoning', provider: echoKey(model), data: JSON.parse(JSON.stringify(data)) }]
}

/** A part of a reply that calls none of our tools, as the part of a prompt that it becomes. */
export function asSentBack(part: Content): PromptPart[] {
  const entry = { type: part.type, providerOptions: part.providerMetadata }
  switch (part.type) {
    case 'text':
    case 'reasoning':
      return part.text || part.type === 'reasoning' ? [{ ...entry, text: part.text }] : []
    case 'tool-call': {
      const { toolCallId, toolName, providerExecuted } = part
      const input = tryParse(part.input) ?? {}
      return [{ ...entry, toolCallId, toolName, input, providerExecuted }]
    }
    case 'tool-result': {
      const { toolCallId, toolName, result: value, isError } = part
      const output = { type: isError ? 'error-json' : 'json', value }
      return [{ ...entry, toolCallId, toolName, output }]
    }
    case 'custom':
      return [{ ...entry, kind: part.kind }]
    default:
      return []
  }
}

/** Whether an entry is a call that the provider ran itself, or its result. */
export function isServerWork({ type, providerExecuted }: PromptPart): boolean {
  return type === 'tool-result' || providerExecuted === true
}

/**
 * What a message keeps for this model. A stored conversation lacks its repairs and may be capped.
 * Bound thinking would then be refused, whereas leaving it out is allowed.
 */
export function echoIn(parts: Part[], model: SdkModel, digest: number | undefined): PromptPart[] {
  const part = parts.find((part) => part.type === 'reasoning' && part.provider === echoKey(model))
  const data = (part as ReasoningPart | undefined)?.data
  const echo: PromptPart[] = Array.isArray(data) ? data : []
  const mayThink = digest === undefined || echo.at(-1)?.digest === digest
  return echo.filter(({ type }) => type !== BOUND && (mayThink || type !== 'reasoning'))
}

/** A message's own parts, each in its place among the echoed ones. */
export function withEcho(content: PromptPart[], echo: PromptPart[]): PromptPart[] {
  const rest = [...content]
  const ids = new Set(echo.map(({ toolCallId }) => toolCallId))
  const ordered = echo.flatMap((entry) => {
    if ('text' in entry || entry.type === 'custom' || isServerWork(entry)) return [entry]
    const { type, toolCallId, ...signed } = entry
    let index = rest.findIndex((part) => part.type === type && part.toolCallId === toolCallId)
    // The agent may have given the call a new id.
    if (index < 0) index = rest.findIndex((part) => part.type === type && !ids.has(part.toolCallId))
    return index < 0 ? [] : [{ ...(rest.splice(index, 1)[0] as PromptPart), ...signed }]
  })
  return [...ordered, ...rest]
}

/** Our own provider of the same vendor keeps reasoning in another form, under the bare name. */
function echoKey(model: SdkModel): string {
  return `ai-sdk/${model.provider}`
}
