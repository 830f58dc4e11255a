import type { ModelResponse } from '../../data/provider.js'
import { isObject, type JsonObject, parseKeepingSource, tryParse } from '../common/json.js'
import type { OpenReply } from '../common/reply.js'

/** Groq checks calls and JSON itself and answers 400. What the model wrote can still be mended. */
export function recoverGeneration(error: JsonObject, reply: OpenReply): ModelResponse | undefined {
  const written = error.failed_generation
  if (typeof written !== 'string') return undefined
  if (error.code === 'json_validate_failed') {
    const cut = written.startsWith('max completion tokens reached')
    reply.text = cut ? '' : written
    return reply.finish(cut ? 'length' : 'stop')
  }
  const call = error.code === 'tool_use_failed' && readCall(written)
  if (!call) return undefined
  reply.addArguments(reply.addCall('', call.name), call.arguments)
  return reply.finish('tool_calls', undefined, true)
}

function readCall(written: string): { name: string; arguments: string } | undefined {
  if (isObject(tryParse(written))) {
    const { name, arguments: text } = parseKeepingSource<JsonObject>(written, 'arguments')
    if (typeof name === 'string' && typeof text === 'string') return { name, arguments: text }
    return undefined
  }
  const [, name, rest = ''] =
    /^\s*<function=([\w-]+)[>=]?(.*)/s.exec(written) ??
    /^\s*\{\s*"name":\s*"([\w-]+)",\s*"arguments":(.*)/s.exec(written) ??
    []
  return name ? { name, arguments: rest.replace('</function>', '') } : undefined
}
