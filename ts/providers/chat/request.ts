import type { ModelRequest } from '../../data/provider.js'
import { ConfigError } from '../../errors.js'
import { withCacheMarks } from '../common/cache-marks.js'
import { isAudio, isImage, toUrl, unsupportedFile } from '../common/files.js'
import { type AssistantTurn, type Identity, readHistory, type UserTurn } from '../common/history.js'
import type { JsonObject } from '../common/json.js'
import { unlessEmpty, withOptions } from '../common/request.js'
import { flaggedText, type ToolResult } from '../common/tool-output.js'

/** What a server wants back with a turn: fields of the message, and of each call in order. */
export interface ChatEcho {
  message?: JsonObject
  calls?: JsonObject[]
}

/** Where a server departs from the common form of Chat Completions. */
export interface ChatQuirks {
  validCallId?: RegExp
  /** Stands in for the echo of a turn that has none, such as another model's. */
  foreignEcho?: ChatEcho
  /** Changes the request before it is written. */
  adapt?(request: ModelRequest): ModelRequest
  /** Fields to lay over the body. */
  fields?(request: ModelRequest): JsonObject | undefined
}

export function chatBody(original: ModelRequest, self: Identity, quirks: ChatQuirks): JsonObject {
  const request = quirks.adapt?.(original) ?? original
  const { system, turns } = readHistory<ChatEcho>(request, self, quirks.validCallId)
  const { toolChoice, responseFormat: format } = request
  const messages = turns.flatMap((turn) =>
    turn.role === 'user' ? userMessages(turn) : assistantMessage(turn, quirks),
  )
  const body = {
    model: self.modelId,
    messages: system ? [{ role: 'system', content: system }, ...messages] : messages,
    tools: unlessEmpty(
      request.tools.map(({ name, description, inputSchema: parameters, strict }) => ({
        type: 'function',
        function: { name, description, parameters, strict: strict || undefined },
      })),
    ),
    tool_choice:
      typeof toolChoice === 'object'
        ? { type: 'function', function: { name: toolChoice.name } }
        : toolChoice,
    response_format: format && {
      type: 'json_schema',
      json_schema: { name: format.name, schema: format.schema, strict: format.strict },
    },
    max_tokens: request.maxOutputTokens,
    temperature: request.temperature,
    ...(request.onDelta && { stream: true, stream_options: { include_usage: true } }),
    ...quirks.fields?.(request),
  }
  const whole = withOptions(body, request.providerOptions)
  // A gateway passes marks on to Claude. Other servers cache unasked, and may refuse them.
  return request.promptCache && /claude/.test(self.modelId) ? withCacheMarks(whole, false) : whole
}

function userMessages({ results, parts }: UserTurn): JsonObject[] {
  const messages = results.map(toolMessage)
  if (parts.length === 0) return messages
  // Not every server or chat template takes a list of parts.
  const content = parts.every((part) => part.type === 'text')
    ? parts.map((part) => part.text).join('\n\n')
    : parts.map(userPart)
  return [...messages, { role: 'user', content }]
}

function toolMessage(result: ToolResult): JsonObject {
  const [file] = result.files
  if (file) {
    const rule = `Chat Completions takes only text from a tool such as '${result.toolName}'.`
    throw unsupportedFile(file, rule)
  }
  return { role: 'tool', tool_call_id: result.toolCallId, content: flaggedText(result) }
}

function userPart(part: UserTurn['parts'][number]): JsonObject {
  if (part.type === 'text') return { type: 'text', text: part.text }
  if (isImage(part)) return { type: 'image_url', image_url: { url: toUrl(part) } }
  if (part.url) {
    throw new ConfigError('Chat Completions takes only images by URL. Pass this file as bytes.')
  }
  if (isAudio(part)) {
    const input_audio = { data: part.base64, format: audioFormat(part.mediaType) }
    return { type: 'input_audio', input_audio }
  }
  return { type: 'file', file: { filename: part.filename, file_data: toUrl(part) } }
}

function audioFormat(mediaType: string): string {
  const subtype = mediaType.replace(/^audio\/(x-|vnd\.)?/, '')
  return subtype === 'mpeg' ? 'mp3' : subtype === 'wave' ? 'wav' : subtype
}

function assistantMessage(turn: AssistantTurn<ChatEcho>, quirks: ChatQuirks): JsonObject {
  const echo = turn.echo ?? quirks.foreignEcho
  const calls = turn.calls.map(({ id, name, input }, index) => ({
    ...echo?.calls?.[index],
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }))
  const content = turn.text || null
  return { ...echo?.message, role: 'assistant', content, tool_calls: unlessEmpty(calls) }
}
