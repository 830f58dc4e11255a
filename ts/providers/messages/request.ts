import type { ModelRequest } from '../../model/provider.js'
import { isImage, type WireFile } from '../common/files.js'
import { type Identity, outputText, readHistory, type UserTurn } from '../common/history.js'
import { isObject, type JsonObject } from '../common/json.js'
import { type FilledSlot, fillLayout, type Layout, plainLayout } from '../common/layout.js'
import { unlessEmpty } from '../common/request.js'
import type { ClaudeTraits } from './models.js'

/** A turn's blocks, with a digest of the request that it answered where thinking is bound to it. */
export interface ClaudeEcho extends Layout {
  after?: number
}

/** The body, and the digest to keep with its reply's thinking. */
export function messagesBody(
  request: ModelRequest,
  self: Identity,
  traits: ClaudeTraits,
): { body: JsonObject; digest: number | undefined } {
  const { system, turns } = readHistory<ClaudeEcho>(request, self, /^[\w-]+$/)
  const { responseFormat: format } = request
  const tools = request.tools.map(({ name, description, inputSchema, strict }) => ({
    name,
    description,
    input_schema: inputSchema,
    strict: strict || undefined,
  }))

  // A stored conversation lacks its repairs, may be capped, and may meet other instructions. Bound
  // thinking would then be refused, whereas leaving it out is allowed.
  let digest = traits.bindsThinking ? extendDigest(0, [system, tools]) : undefined
  const messages = turns.map((turn) => {
    let content: JsonObject[]
    if (turn.role === 'user') content = userBlocks(turn)
    else {
      const slots = turn.echo?.after === digest ? fillLayout(turn) : undefined
      content = (slots ?? plainLayout(turn)).flatMap(assistantBlock)
    }
    if (digest !== undefined) digest = extendDigest(digest, content)
    return { role: turn.role, content }
  })

  const body = {
    model: self.modelId,
    max_tokens: request.maxOutputTokens ?? traits.maxTokens,
    system,
    messages,
    tools: unlessEmpty(tools),
    tool_choice: toolChoiceOf(request),
    output_config: format && { format: { type: 'json_schema', schema: format.schema } },
    temperature: request.temperature,
    stream: request.onDelta && true,
  }
  return { body, digest }
}

function toolChoiceOf({ toolChoice, providerOptions }: ModelRequest): JsonObject | undefined {
  if (toolChoice === undefined) return undefined
  if (toolChoice === 'auto' || toolChoice === 'none') return { type: toolChoice }
  const thinking = providerOptions?.thinking
  // Manual thinking cannot be combined with a forced call.
  if (isObject(thinking) && thinking.type === 'enabled') return { type: 'auto' }
  return toolChoice === 'required' ? { type: 'any' } : { type: 'tool', name: toolChoice.name }
}

function userBlocks({ results, parts }: UserTurn): JsonObject[] {
  return [
    ...results.map((result) => ({
      type: 'tool_result',
      tool_use_id: result.toolCallId,
      // A failure with no content is refused.
      content: outputText(result) || (result.isError ? 'Error' : undefined),
      is_error: result.isError || undefined,
    })),
    ...parts.map((part) =>
      part.type === 'text'
        ? { type: 'text', text: part.text }
        : { type: isImage(part) ? 'image' : 'document', source: sourceOf(part) },
    ),
  ]
}

function sourceOf({ url, base64, mediaType }: WireFile): JsonObject {
  if (base64 === undefined) return { type: 'url', url }
  if (!mediaType.startsWith('text/')) return { type: 'base64', media_type: mediaType, data: base64 }
  const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))
  return { type: 'text', media_type: 'text/plain', data: new TextDecoder().decode(bytes) }
}

function assistantBlock({ block, text, call }: FilledSlot): JsonObject[] {
  if (call) return [{ type: 'tool_use', ...call }]
  if (text === undefined) return [block]
  return text.trim() ? [{ type: 'text', text }] : []
}

/** FNV-1a. It detects a change; it keeps no secret. */
function extendDigest(digest: number, value: unknown): number {
  const text = JSON.stringify(value)
  let hash = digest
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x1000193)
  return hash
}
