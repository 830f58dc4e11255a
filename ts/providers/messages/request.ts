import { fromBase64 } from '../../data/bytes.js'
import { extendDigest } from '../../data/digest.js'
import type { ModelRequest } from '../../data/provider.js'
import { withCacheMarks } from '../common/cache-marks.js'
import { isAudio, isImage, unsupportedFile, type WireFile } from '../common/files.js'
import { type Identity, readHistory, type UserTurn } from '../common/history.js'
import type { JsonObject } from '../common/json.js'
import { type FilledSlot, fillLayout, type Layout, plainLayout } from '../common/layout.js'
import { joinSystem, unlessEmpty, withOptions } from '../common/request.js'
import type { ToolResult } from '../common/tool-output.js'
import { type ModelTraits, thinksManually } from '../models.js'

/** A turn's blocks, with a digest of the request that it answered where thinking is bound to it. */
export interface ClaudeEcho extends Layout {
  after?: number
  /** The server stopped in the middle of this turn, and goes on when it gets it back. */
  paused?: true
}

/** The body, and the digest to keep with its reply's thinking. */
export function messagesBody(
  request: ModelRequest,
  self: Identity,
  traits: ModelTraits,
  atHome: boolean,
): { body: JsonObject; digest: number | undefined } {
  const history = readHistory<ClaudeEcho>(request, self, /^[\w-]+$/)
  const { responseFormat: format } = request
  const { system: givenSystem, ...options } = request.providerOptions ?? {}
  const system = joinSystem(givenSystem, history.system, textBlock)
  const tools = request.tools.map(({ name, description, inputSchema, strict }) => ({
    name,
    description,
    input_schema: inputSchema,
    strict: strict || undefined,
    // Otherwise each argument is held back until it is whole. A gateway may refuse the field.
    eager_input_streaming: (atHome && request.onDelta && true) || undefined,
  }))
  const body = withOptions(
    {
      model: self.modelId,
      max_tokens: request.maxOutputTokens ?? traits.maxOutputTokens,
      system,
      tools: unlessEmpty(tools),
      tool_choice: toolChoiceOf(request),
      output_config: format && { format: { type: 'json_schema', schema: format.schema } },
      temperature: request.temperature,
      // A request that is silent for minutes is ended on the way, with a 504 or 524.
      stream: true,
    },
    options,
  )

  // A stored conversation lacks its repairs, may be capped, and may meet other instructions. Bound
  // thinking would then be refused, whereas leaving it out is allowed.
  let digest = traits.bindsThinking ? extendDigest(0, [system, body.tools ?? []]) : undefined
  const messages = history.turns.flatMap((turn) => {
    let content: JsonObject[]
    if (turn.role === 'user') content = userBlocks(turn)
    else {
      const slots = turn.echo?.after === digest ? fillLayout(turn) : undefined
      content = (slots ?? plainLayout(turn)).flatMap(assistantBlock)
    }
    if (content.length === 0) return []
    if (digest !== undefined) digest = extendDigest(digest, content)
    return { role: turn.role, content }
  })
  // Marks move with each call and are no part of the prompt, so they stay out of the digest.
  const whole = { messages, ...body }
  return { body: request.promptCache ? withCacheMarks(whole, true) : whole, digest }
}

function toolChoiceOf(request: ModelRequest): JsonObject | undefined {
  const { toolChoice } = request
  if (toolChoice === undefined) return undefined
  if (toolChoice === 'auto' || toolChoice === 'none') return { type: toolChoice }
  if (thinksManually(request)) return { type: 'auto' }
  return toolChoice === 'required' ? { type: 'any' } : { type: 'tool', name: toolChoice.name }
}

function userBlocks({ results, parts }: UserTurn): JsonObject[] {
  return [
    ...results.map((result) => ({
      type: 'tool_result',
      tool_use_id: result.toolCallId,
      content: resultContent(result),
      is_error: result.isError || undefined,
    })),
    ...parts.map((part) => (part.type === 'text' ? textBlock(part.text) : fileBlock(part))),
  ]
}

function resultContent({ text, files, isError }: ToolResult): string | JsonObject[] | undefined {
  // An error with no content is refused.
  if (files.length === 0) return text || (isError ? 'Error' : undefined)
  return [...(text.trim() ? [textBlock(text)] : []), ...files.map(fileBlock)]
}

export function textBlock(text: string): JsonObject {
  return { type: 'text', text }
}

function fileBlock(file: WireFile): JsonObject {
  if (isAudio(file)) throw unsupportedFile(file, 'Claude takes no audio.')
  return { type: isImage(file) ? 'image' : 'document', source: sourceOf(file) }
}

function sourceOf({ url, base64, mediaType }: WireFile): JsonObject {
  if (base64 === undefined) return { type: 'url', url }
  if (!mediaType.startsWith('text/')) return { type: 'base64', media_type: mediaType, data: base64 }
  const bytes = fromBase64(base64)
  return { type: 'text', media_type: 'text/plain', data: new TextDecoder().decode(bytes) }
}

function assistantBlock({ block, text, call }: FilledSlot): JsonObject[] {
  if (call) return [{ type: 'tool_use', ...call }]
  if (text === undefined) return [block]
  return text.trim() ? [textBlock(text)] : []
}
