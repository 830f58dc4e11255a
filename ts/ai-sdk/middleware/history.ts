// An AI SDK prompt, as far as `ts/turn` holds a call in the text against it.
import type { FilePart, Message, Part, ToolResultPart } from '../../data/message.js'
import type { EarlierTurn } from '../../turn/repeats.js'
import type { PromptMessage, PromptPart } from '../specification.js'

/** The text, files and tool results of a prompt. */
export function messagesIn(prompt: PromptMessage[]): Message[] {
  return prompt.map(({ role, content }) => ({
    role,
    content: typeof content === 'string' ? content : content.flatMap(toPart),
  }))
}

/** The steps since the user last spoke. */
export function turnsIn(prompt: PromptMessage[]): EarlierTurn[] {
  const run = prompt.slice(prompt.findLastIndex(({ role }) => role === 'user') + 1)
  return run.flatMap((message, index) => {
    if (message.role !== 'assistant') return []
    const results = partsOfType('tool-result', run[index + 1]).map(toResult)
    const toolCalls = partsOfType('tool-call', message).map((part) => ({
      type: 'tool-call' as const,
      toolCallId: part.toolCallId as string,
      toolName: part.toolName as string,
      input: part.providerOptions?.trueshape?.input ?? part.input,
      mark: part.providerOptions?.trueshape?.mark,
    }))
    const byId = new Map(results.map((result) => [result.toolCallId, result]))
    const toolResults = toolCalls.map(({ toolCallId }) => byId.get(toolCallId) as ToolResultPart)
    return { toolCalls, toolResults }
  })
}

function partsOfType(wanted: string, message: PromptMessage | undefined): PromptPart[] {
  return Array.isArray(message?.content)
    ? message.content.filter(({ type }) => type === wanted)
    : []
}

function toPart(part: PromptPart): Part[] {
  if (part.type === 'tool-result') return [toResult(part)]
  if (part.type !== 'file' && part.type !== 'text') return []
  // A file's data is bare in specification v3, and tagged in v4.
  const { text = part.text, data = part.data } = Object(part.data)
  if (typeof text === 'string') return [{ type: 'text', text }]
  const mediaType = part.mediaType as string
  const file = typeof data === 'string' ? `data:;base64,${data}` : (data as FilePart['data'])
  return [{ type: 'file', mediaType, data: file }]
}

function toResult({ toolCallId = '', toolName, output }: PromptPart): ToolResultPart {
  const { type, value } = Object(output)
  const isError = type === 'error-text' || type === 'error-json'
  return { type: 'tool-result', toolCallId, toolName: toolName as string, output: value, isError }
}
