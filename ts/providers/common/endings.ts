// The vendors' rarer words for why a reply ended. Gateways and the AI SDK pass them on as they are,
// so every reader looks them up here.
import type { ModelResponse } from '../../data/provider.js'
import { CallError } from '../http/call-error.js'

type Limit = Pick<ModelResponse, 'contextFull' | 'outOfTime'>

/** Each counts as `length`, and says which limit it was unless that is the output limit. */
const LIMITS = new Map<unknown, Limit>([
  ['max_tokens', {}],
  ['max_output_tokens', {}],
  ['MAX_TOKENS', {}],
  ['CONTINUATION', {}],
  ['model_context_window_exceeded', { contextFull: true }],
  ['server_timeout', { outOfTime: true }],
  ['reasoning_deadline_exceeded', { outOfTime: true }],
])

/** Gemini's words, and Bedrock's `malformed_tool_use` and `malformed_model_output`. */
const UNUSABLE = /MALFORMED|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS/i

/** Gemini's filters. */
const FILTERED = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|LANGUAGE|ESCALATION|MODEL_ARMOR|PUP_/

/** What to add to a reply that a limit cut short, or nothing if this word names no limit. */
export function limitOf(word: unknown): Limit | undefined {
  return LIMITS.get(word)
}

export function isFiltered(word: string): boolean {
  return FILTERED.test(word)
}

/** The error for a reply that the server itself says must not be used. */
export function unusableError(word: string, said?: string): CallError | undefined {
  if (word === 'MISSING_THOUGHT_SIGNATURE') {
    const summary = `The history was refused (${word}). Keep its \`reasoning\` parts.`
    return new CallError('bad_request', false, summary, { said })
  }
  if (!UNUSABLE.test(word)) return undefined
  const summary = `The model's reply could not be used (${word}). Try again.`
  return new CallError('bad_response', true, summary, { said })
}

/** The response, unless Claude's server failed to hold it to its schema. Then only its cost is kept. */
export function unlessUnenforced(
  response: ModelResponse,
  word: unknown,
  forSchema: boolean,
): ModelResponse {
  if (word !== 'schema_enforcement_failed') return response
  // With a schema, an empty reply leads to a repair. Without one it would pass for an answer.
  if (!forSchema) {
    throw new CallError('bad_response', true, "The model broke a strict tool's schema. Try again.")
  }
  const { reasoning: _, ...rest } = response
  return { ...rest, text: '', toolCalls: [], finishReason: 'other' }
}
