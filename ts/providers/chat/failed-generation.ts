import type { ModelResponse } from '../../data/provider.js'
import type { JsonObject } from '../common/json.js'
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
  if (error.code !== 'tool_use_failed' || !/^\s*[{[<]/.test(written)) return undefined
  // It becomes a call in the text. The tag keeps JSON that is no call from passing for the answer.
  reply.addText(/^\s*</.test(written) ? written : `<tool_call>${written}`)
  return reply.finish('stop')
}
