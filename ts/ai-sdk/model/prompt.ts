import { extendDigest } from '../../data/digest.js'
import { mapParts, partsOf } from '../../data/history.js'
import type { FilePart, Message, Part, ToolResultPart } from '../../data/message.js'
import type { ModelRequest } from '../../data/provider.js'
import { sendableOutput } from '../../data/tool-result.js'
import { readFile } from '../../providers/common/files.js'
import { traitsOf } from '../../providers/models.js'
import { echoIn, isServerWork, withEcho } from '../echo.js'
import type { PromptMessage, PromptPart, SdkModel } from '../specification.js'

/** Our messages as an AI SDK prompt, and the digest to keep with its reply's thinking. */
export function toPrompt(
  { system, messages, tools }: ModelRequest,
  model: SdkModel,
): { prompt: PromptMessage[]; digest: number | undefined } {
  const prompt: PromptMessage[] = []
  let digest = traitsOf(model.modelId).bindsThinking ? extendDigest(0, tools) : undefined
  const add = (message: PromptMessage) => {
    prompt.push(message)
    if (digest !== undefined) digest = extendDigest(digest, message)
  }

  if (system) add({ role: 'system', content: system })
  for (const message of withFilesAfterResults(messages)) {
    const parts = partsOf(message)
    if (message.role === 'system') {
      const texts = parts.flatMap((part) => (part.type === 'text' ? [part.text] : []))
      add({ role: 'system', content: texts.join('\n\n') })
      continue
    }
    const own = parts.flatMap((part) => toPromptPart(part, model))
    const echo = echoIn(parts, model, digest)
    // Providers refuse an empty turn, and reasoning that nothing follows.
    if (own.length > 0 || echo.some(isServerWork)) {
      add({ role: message.role, content: withEcho(own, echo) })
    }
  }
  return { prompt, digest }
}

/**
 * Moves the files in tool results to a user's message after the last result of their turn. The AI
 * SDK has a form for files in a result, but its Chat Completions providers send that as text.
 */
function withFilesAfterResults(messages: readonly Message[]): Message[] {
  const files: FilePart[] = []
  const withoutFiles = (part: Part) => {
    if (part.type !== 'tool-result') return part
    const { output, files: found } = sendableOutput(part)
    for (const file of found) files.push(file)
    return { ...part, output }
  }
  return messages.flatMap((message, index): Message[] => {
    const sent = mapParts(message, withoutFiles)
    if (files.length === 0 || messages[index + 1]?.role === 'tool') return [sent]
    return [sent, { role: 'user', content: files.splice(0) }]
  })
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
  return { type: isError ? `error-${type}` : type, value: output }
}

/** The AI SDK takes base64 or a URL: bare in v3, and tagged in v4. */
function toFile(part: FilePart, { specificationVersion }: SdkModel): PromptPart {
  const { mediaType, filename, url, base64 } = readFile(part)
  const bare = url === undefined ? base64 : new URL(url)
  const tagged = url === undefined ? { type: 'data', data: bare } : { type: 'url', url: bare }
  return { type: 'file', mediaType, filename, data: specificationVersion === 'v3' ? bare : tagged }
}
