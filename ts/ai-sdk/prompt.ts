import { partsOf } from '../model/history.js'
import type { FilePart, Part, ReasoningPart, ToolResultPart } from '../model/message.js'
import type { ModelRequest } from '../model/provider.js'
import { readFile } from '../providers/common/files.js'
import { isAnswerText, isLocalCall } from './reply.js'
import type { Content, PromptMessage, PromptPart, SdkModel } from './specification.js'

/** Our messages as an AI SDK prompt. */
export function toPrompt({ system, messages }: ModelRequest, model: SdkModel): PromptMessage[] {
  const prompt: PromptMessage[] = system ? [{ role: 'system', content: system }] : []
  for (const message of messages) {
    const parts = partsOf(message)
    if (message.role === 'system') {
      const texts = parts.flatMap((part) => (part.type === 'text' ? [part.text] : []))
      prompt.push({ role: 'system', content: texts.join('\n\n') })
      continue
    }
    const content = parts.flatMap((part) => toPromptPart(part, model))
    // Providers refuse an empty turn, and reasoning that nothing follows.
    if (content.length === 0) continue
    const echo = parts.find((part) => part.type === 'reasoning' && part.provider === echoKey(model))
    const echoed = (echo as ReasoningPart | undefined)?.data
    prompt.push({
      role: message.role,
      content: Array.isArray(echoed) ? withEcho(content, echoed) : content,
    })
  }
  return prompt
}

/**
 * What the provider needs back of a reply, in order: its reasoning and asides whole, and for the
 * answer and the tool calls, which our message holds itself, only their signatures and ids.
 */
export function toEcho(content: Content[], model: SdkModel): ReasoningPart[] {
  if (!content.some((part) => part.type === 'reasoning' || part.providerMetadata)) return []
  const data = content.flatMap((part): PromptPart[] => {
    const entry = { type: part.type, providerOptions: part.providerMetadata }
    if (isLocalCall(part)) return [{ ...entry, toolCallId: part.toolCallId }]
    if (part.type !== 'text' && part.type !== 'reasoning') return []
    return [isAnswerText(part) ? entry : { ...entry, text: (part as { text: string }).text }]
  })
  // As plain JSON, it is the same before and after a session store.
  return [{ type: 'reasoning', provider: echoKey(model), data: JSON.parse(JSON.stringify(data)) }]
}

/** Our own provider of the same vendor keeps reasoning in another form, under the bare name. */
function echoKey(model: SdkModel): string {
  return `ai-sdk/${model.provider}`
}

function withEcho(content: PromptPart[], echo: PromptPart[]): PromptPart[] {
  const rest = [...content]
  const ordered = echo.flatMap((entry) => {
    if ('text' in entry) return [entry]
    const index = rest.findIndex(
      (part) => part.type === entry.type && part.toolCallId === entry.toolCallId,
    )
    return index < 0 ? [] : [{ ...rest.splice(index, 1)[0], ...entry }]
  })
  return [...ordered, ...rest]
}

function toPromptPart(part: Part, model: SdkModel): PromptPart[] {
  switch (part.type) {
    case 'text':
      return part.text ? [{ type: 'text', text: part.text }] : []
    case 'file':
      return [toFile(part, model)]
    case 'tool-call':
      return [{ ...part }]
    case 'tool-result': {
      const { type, toolCallId, toolName } = part
      return [{ type, toolCallId, toolName, output: toolOutput(part) }]
    }
    case 'reasoning':
      return []
  }
}

function toolOutput({ output, isError }: ToolResultPart) {
  const type = typeof output === 'string' ? 'text' : 'json'
  return { type: isError ? `error-${type}` : type, value: output ?? null }
}

/** The AI SDK takes base64 or a URL: bare in v3, and tagged in v4. */
function toFile(part: FilePart, { specificationVersion }: SdkModel): PromptPart {
  const { mediaType, filename, url, base64 } = readFile(part)
  const bare = url === undefined ? base64 : new URL(url)
  const tagged = url === undefined ? { type: 'data', data: bare } : { type: 'url', url: bare }
  return { type: 'file', mediaType, filename, data: specificationVersion === 'v3' ? bare : tagged }
}
