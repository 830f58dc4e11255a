import type { ModelRequest } from '../../data/provider.js'
import { ConfigError } from '../../errors.js'
import { isAudio, isImage, unsupportedFile, type WireFile } from '../common/files.js'
import { type AssistantTurn, type Identity, readHistory, type UserTurn } from '../common/history.js'
import type { JsonObject } from '../common/json.js'
import { unlessEmpty, withOptions } from '../common/request.js'
import { flaggedText } from '../common/tool-output.js'

/** The thinking that goes back with a turn. Sessions store it in this form. */
export interface OllamaEcho {
  message?: { reasoning?: string }
}

/** Fields of Chat Completions that Ollama would ignore without a word, and its own name for each. */
const FOREIGN_FIELDS = {
  max_tokens: 'options.num_predict',
  temperature: 'options.temperature',
  top_p: 'options.top_p',
  seed: 'options.seed',
  stop: 'options.stop',
  frequency_penalty: 'options.frequency_penalty',
  presence_penalty: 'options.presence_penalty',
  response_format: 'format',
  reasoning_effort: 'think',
  reasoning: 'think',
}

export function ollamaBody(
  request: ModelRequest,
  self: Identity,
  contextLength: number | undefined,
): JsonObject {
  checkFields(request.providerOptions ?? {})
  // Ollama has no `tool_choice`, so the only way to switch tools off is to leave them out.
  const tools = request.toolChoice === 'none' ? [] : request.tools
  const { system, turns } = readHistory<OllamaEcho>(request, self)
  const messages = turns.flatMap((turn) =>
    turn.role === 'user' ? userMessages(turn) : assistantMessage(turn),
  )
  const body = {
    model: self.modelId,
    messages: system ? [{ role: 'system', content: system }, ...messages] : messages,
    tools: unlessEmpty(
      tools.map(({ name, description, inputSchema: parameters }) => ({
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
  return withOptions(body, request.providerOptions)
}

function checkFields(providerOptions: JsonObject): void {
  for (const [foreign, own] of Object.entries(FOREIGN_FIELDS)) {
    if (!(foreign in providerOptions)) continue
    throw new ConfigError(
      `Ollama would ignore \`${foreign}\` in \`providerOptions.ollama\`. Use \`${own}\` there.`,
    )
  }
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

function assistantMessage({ text, calls, echo }: AssistantTurn<OllamaEcho>): JsonObject {
  return {
    role: 'assistant',
    content: text,
    thinking: echo?.message?.reasoning,
    tool_calls: unlessEmpty(
      calls.map(({ id, name, input }) => ({ id, function: { name, arguments: input } })),
    ),
  }
}
