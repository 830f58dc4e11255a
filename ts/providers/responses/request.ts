import type { ModelRequest } from '../../data/provider.js'
import { isAudio, isImage, toUrl, unsupportedFile } from '../common/files.js'
import { type AssistantTurn, type Identity, readHistory, type UserTurn } from '../common/history.js'
import type { JsonObject } from '../common/json.js'
import { fillLayout, type Layout, plainLayout } from '../common/layout.js'
import { joinSystem, unlessEmpty, withOptions } from '../common/request.js'
import { flaggedText, type ToolResult } from '../common/tool-output.js'

const MIN_OUTPUT_TOKENS = 16

export function responsesBody(request: ModelRequest, self: Identity): JsonObject {
  const { system, turns } = readHistory<Layout>(request, self, /^[\w-]{1,64}$/)
  const { toolChoice, responseFormat: format, maxOutputTokens: limit } = request
  const { instructions, ...options } = request.providerOptions ?? {}
  const body = {
    model: self.modelId,
    instructions: joinSystem(instructions, system, (content) => ({ role: 'system', content })),
    input: turns.flatMap((turn) => (turn.role === 'user' ? userItems(turn) : assistantItems(turn))),
    tools: unlessEmpty(
      // `strict` is always given, since without it the server tries strict mode.
      request.tools.map(({ name, description, inputSchema: parameters, strict }) => ({
        type: 'function',
        name,
        description,
        parameters,
        strict,
      })),
    ),
    tool_choice:
      typeof toolChoice === 'object' ? { type: 'function', name: toolChoice.name } : toolChoice,
    text: format && { format },
    max_output_tokens: limit === undefined ? undefined : Math.max(limit, MIN_OUTPUT_TOKENS),
    temperature: request.temperature,
    store: false,
    stream: request.onDelta && true,
  }
  return withOptions(body, options)
}

function userItems({ results, parts }: UserTurn): JsonObject[] {
  const items = results.map((result) => ({
    type: 'function_call_output',
    call_id: result.toolCallId,
    output: outputOf(result),
  }))
  return parts.length > 0 ? [...items, { role: 'user', content: parts.map(userPart) }] : items
}

function outputOf(result: ToolResult): string | JsonObject[] {
  const text = flaggedText(result)
  if (result.files.length === 0) return text
  return [...(text ? [{ type: 'input_text', text }] : []), ...result.files.map(userPart)]
}

function userPart(part: UserTurn['parts'][number]): JsonObject {
  if (part.type === 'text') return { type: 'input_text', text: part.text }
  if (isImage(part)) return { type: 'input_image', image_url: toUrl(part), detail: 'auto' }
  if (isAudio(part)) {
    if (part.url) throw unsupportedFile(part, 'OpenAI takes audio only as bytes.')
    return { type: 'input_audio', audio_url: toUrl(part) }
  }
  if (part.url) return { type: 'input_file', file_url: part.url }
  return { type: 'input_file', filename: part.filename, file_data: toUrl(part) }
}

/** Items go back with their ids all together or not at all: each id binds its neighbours. */
function assistantItems(turn: AssistantTurn<Layout>): JsonObject[] {
  return (fillLayout(turn) ?? plainLayout(turn)).map(({ block, text, call }) => {
    if (call) {
      const { id: call_id, name, input } = call
      return { ...block, type: 'function_call', call_id, name, arguments: JSON.stringify(input) }
    }
    if (text === undefined) return block
    const content = block.id ? [{ type: 'output_text', text, annotations: [] }] : text
    return { ...block, role: 'assistant', content }
  })
}
