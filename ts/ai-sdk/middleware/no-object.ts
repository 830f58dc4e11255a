// The AI SDK knows its errors by registered symbols, so that its checks hold across copies of the
// package. An error of ours that carries those symbols passes both its checks and ours.
import type { Issue } from '../../data/issue.js'
import type { AgentError } from '../../errors.js'
import { tryParse } from '../../providers/common/json.js'
import { answerText } from '../reply.js'
import type { SdkReply, SdkUsage } from '../specification.js'

/** Makes an error pass for `NoObjectGeneratedError`, with the fields that its handlers read. */
export function asNoObjectGenerated<Own extends AgentError & { issues?: Issue[] }>(
  error: Own,
  reply: SdkReply,
  { inputTokens: input, outputTokens: output }: SdkUsage,
): Own {
  const text = answerText(reply)
  const value = tryParse(text)
  const cause = new Error(error.message, { cause: error.cause ?? error.issues })
  cause.name = value === undefined ? 'AI_JSONParseError' : 'AI_TypeValidationError'
  Object.assign(error.usage, {
    inputTokenDetails: {
      noCacheTokens: input.noCache,
      cacheReadTokens: input.cacheRead,
      cacheWriteTokens: input.cacheWrite,
    },
    outputTokenDetails: { textTokens: output.text, reasoningTokens: output.reasoning },
  })
  return marked(error, 'AI_NoObjectGeneratedError', {
    text,
    response: { timestamp: new Date(), ...reply.response },
    finishReason: reply.finishReason.unified,
    cause: marked(cause, cause.name, value === undefined ? { text } : { value }),
  })
}

/** The fields are not enumerable, since a logger would print what the model wrote. */
function marked<Own extends Error>(error: Own, name: string, fields: object): Own {
  const markers = ['vercel.ai.error', `vercel.ai.error.${name}`].map((key) => [
    Symbol.for(key),
    true,
  ])
  for (const [key, value] of [...markers, ...Object.entries(fields)]) {
    Object.defineProperty(error, key as PropertyKey, { value, writable: true, configurable: true })
  }
  return error
}
