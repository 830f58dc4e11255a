import type { ModelRequest } from '../../data/provider.js'
import type { ChatEcho } from '../chat/request.js'
import { isAudio, isImage, unsupportedFile, type WireFile } from '../common/files.js'
import { type AssistantTurn, type Identity, readHistory, type UserTurn } from '../common/history.js'
import { deepMerge, isObject, type JsonObject } from '../common/json.js'
import { unlessEmpty, withOptions } from '../common/request.js'
import { flaggedText } from '../common/tool-output.js'

/** Chat Completions' names for what Ollama's own API keeps under `options`. */
const MOVED = {
  max_tokens: 'num_predict',
  temperature: 'temperature',
  top_p: 'top_p',
  seed: 'seed',
  stop: 'stop',
  frequency_penalty: 'frequency_penalty',
  presence_penalty: 'presence_penalty',
}

export function ollamaBody(
  request: ModelRequest,
  self: Identity,
  contextLength: number | undefined,
): JsonObject {
  const { system, turns } = readHistory<ChatEcho>(request, self)
  const messages = turns.flatMap((turn) =>
    turn.role === 'user' ? userMessages(turn) : assistantMessage(turn),
  )
  const body = {
    model: self.modelId,
    messages: system ? [{ role: 'system', content: system }, ...messages] : messages,
    tools: unlessEmpty(
      request.tools.map(({ name, description, inputSchema: parameters }) => ({
        type: 'function',
        function: { name, description, parameters },
      })),
    ),
    format: request.responseFormat?.schema,
    stream: request.onDelta !== undefined,
    // Left on, these drop the start of what does not fit the context, without a word.
    truncate: false,
    shift: false,
    options: {
      num_ctx: contextLength,
      num_predict: request.maxOutputTokens,
      temperature: request.temperature,
    },
  }
  return withOptions(body, nativeOptions(request.providerOptions ?? {}))
}

/** `providerOptions` under Ollama's own names, which win over those of Chat Completions. */
function nativeOptions(given: JsonObject): JsonObject {
  const { response_format: format, reasoning, reasoning_effort, ...native } = given
  const options: JsonObject = {}
  for (const [name, nativeName] of Object.entries(MOVED)) {
    if (name in native) options[nativeName] = native[name]
    delete native[name]
  }
  if (typeof options.stop === 'string') options.stop = [options.stop]
  const moved: JsonObject = { options }
  if ('response_format' in given) moved.format = formatOf(format)
  const effort = isObject(reasoning) ? reasoning.effort : reasoning_effort
  if (effort) moved.think = effort !== 'none' && effort
  return deepMerge(moved, native)
}

function formatOf(format: unknown): unknown {
  if (!isObject(format)) return undefined
  if (format.type === 'json_object') return 'json'
  // An empty schema lays nothing over the agent's.
  return isObject(format.json_schema) ? (format.json_schema.schema ?? {}) : undefined
}

function userMessages({ results, parts }: UserTurn): JsonObject[] {
  const messages: JsonObject[] = results.map((result) => ({
    role: 'tool',
    tool_name: result.toolName,
    tool_call_id: result.toolCallId,
    content: flaggedText(result),
    images: mediaOf(result.files),
  }))
  if (parts.length === 0) return messages
  const content = parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n')
  const images = mediaOf(parts.filter((part) => part.type === 'file'))
  return [...messages, { role: 'user', content, images }]
}

/** Audio travels under `images` too. */
function mediaOf(files: WireFile[]): string[] | undefined {
  return unlessEmpty(
    files.map((file) => {
      if (file.base64 !== undefined && (isImage(file) || isAudio(file))) return file.base64
      throw unsupportedFile(file, 'Ollama takes only images and audio, and only as bytes.')
    }),
  )
}

function assistantMessage({ text, calls, echo }: AssistantTurn<ChatEcho>): JsonObject {
  return {
    role: 'assistant',
    content: text,
    thinking: echo?.message?.reasoning,
    tool_calls: unlessEmpty(
      calls.map(({ id, name, input }) => ({ id, function: { name, arguments: input } })),
    ),
  }
}
