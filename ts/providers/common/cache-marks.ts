// Claude caches a prompt only up to a mark, and takes four marks at most.
import type { JsonObject } from './json.js'

/**
 * The messages to mark: the system prompt, and the ends of the last two turns that the model
 * answers. The server looks only so far back from a mark, so where the last call wrote is one too.
 */
export function cachePoints<Each extends { role?: unknown }>(messages: readonly Each[]): Each[] {
  const isTurnEnd = ({ role }: Each, at: number) =>
    role !== 'assistant' && (messages[at + 1]?.role ?? 'assistant') === 'assistant'
  const system = messages.filter(({ role }) => role === 'system')
  return [...system.slice(0, 1), ...messages.filter(isTurnEnd).slice(-2)]
}

/** A body for Claude, in Messages or through a gateway's Chat Completions, with its marks. */
export function withCacheMarks(body: JsonObject, marksTools: boolean): JsonObject {
  const { system, tools } = body
  // The caller's own marks may use up the four, or have a longer life, which must come first.
  if ([body, system, tools].flat().some((each) => Object(each).cache_control)) return body
  const messages = body.messages as JsonObject[]
  const points = cachePoints(messages)
  return {
    ...body,
    system: markLast(system),
    tools: marksTools ? markLast(tools) : tools,
    messages: messages.map((each) =>
      points.includes(each) ? { ...each, content: markLast(each.content) } : each,
    ),
  }
}

function markLast(content: unknown): unknown {
  const blocks =
    content && typeof content === 'string' ? [{ type: 'text', text: content }] : content
  if (!Array.isArray(blocks) || blocks.length === 0) return content
  return [...blocks.slice(0, -1), { ...blocks.at(-1), cache_control: { type: 'ephemeral' } }]
}
