import { withoutSecrets } from '../data/secrets.js'
import { AgentError } from '../errors.js'
import { tryParse } from '../providers/common/json.js'
import { CallError, networkError } from '../providers/http/call-error.js'
import { classify } from '../providers/http/classify.js'
import { toProviderError } from '../providers/http/provider-error.js'
import type { Finish } from './specification.js'

/** The fields of the AI SDK's errors, which are known by name since we import no class of theirs. */
interface SdkError {
  name?: string
  message?: string
  statusCode?: number
  responseHeaders?: Record<string, string>
  responseBody?: string
  isRetryable?: boolean
  cause?: unknown
}

// The AI SDK keeps the key, so one that a server quotes can only be known by its looks.
const KEY_LIKE = /\b(?:sk[-_]|gsk_|xai-|AIza)[\w-]{8,}|(?<=Bearer )[\w.~+/=-]{8,}/g
const LONG_TOKEN = /[\w.~+/=-]{16,}/g
/** A piece of a model's name, a path or an option: `20250929`, `8x22b`, `maxOutputTokens`, `GEMINI`. */
const WORDS = /^(?:\w{0,8}|[A-Z]{1,15}|[A-Z]{0,6}[a-z]{2,20}(?:[A-Z]{1,6}[a-z]{2,20})*\d{0,2})$/
/** `JSON.parse` quotes a few characters of its text, which may be the start of a key. */
const QUOTED_JSON = /(?<=, (?:\.{3})?").{1,40}(?="(?:\.{3})? is not valid JSON)/gs

const BAD_RESPONSE = /JSONParse|TypeValidation|InvalidResponseData|EmptyResponseBody/
const BAD_REQUEST = /Unsupported|InvalidArgument|InvalidPrompt/

/** What an AI SDK model threw or streamed, as the error that our own providers would give. */
export function fromSdkError(thrown: unknown, provider: string, sentFormat: boolean): AgentError {
  if (thrown instanceof AgentError) return thrown
  const error: SdkError = Object(thrown)
  const callError =
    thrown instanceof Error ? callErrorOf(error, sentFormat) : classify(thrown, 200, false)
  const quoted = `${callError.details.said} ${error.message}`
  const secrets = [
    ...(quoted.match(KEY_LIKE) ?? []),
    ...((callError.code === 'authentication_failed' && quoted.match(LONG_TOKEN)) || []),
  ]
  const { statusCode: status = 0 } = error
  // The gateway wraps the error that holds the response.
  const headers = error.responseHeaders ?? (error.cause as SdkError | undefined)?.responseHeaders
  const response =
    status >= 200 && status < 600 ? new Response(null, { status, headers }) : undefined
  return toProviderError(callError, provider, response, secrets, withoutTokens)
}

/** A text without the long unbroken tokens that are not made of words. */
function withoutTokens(text: string): string {
  const isWords = (token: string) => token.split(/[_.~+/=-]/).every((piece) => WORDS.test(piece))
  return withoutSecrets(text)
    .replace(QUOTED_JSON, '[redacted]')
    .replace(LONG_TOKEN, (token) => (isWords(token) ? token : '[redacted]'))
}

/** The error for a reply that stopped before the model had finished. */
export function earlyEndError(provider: string, { finishReason: { raw } }: Finish): AgentError {
  const callError = raw
    ? new CallError('server_error', true, 'The reply failed part-way. Try again.', { said: raw })
    : networkError(undefined, 'The reply ended without a finish signal. Try again.')
  return toProviderError(callError, provider, undefined, [])
}

function callErrorOf(error: SdkError, sentFormat: boolean): CallError {
  const { name = '', message: said, statusCode: status, responseBody: body = '' } = error
  const because = (code: CallError['code'], retryable: boolean, summary: string) =>
    new CallError(code, retryable, summary, { said, cause: error })

  if (status !== undefined && status >= 300) {
    return classify(tryParse(body) ?? (body || said), status, sentFormat)
  }
  if (/LoadAPIKey/.test(name)) return because('missing_api_key', false, 'There is no API key.')
  if (BAD_REQUEST.test(name)) {
    return because('bad_request', false, 'The AI SDK provider cannot send this request.')
  }
  const lostConnection = [error, error.cause].some(
    (link) => link instanceof TypeError && /fetch|terminated|network/i.test(link.message),
  )
  if (error.isRetryable || lostConnection) {
    return networkError(error, 'The connection failed. Check the address and the network.')
  }
  if (status !== undefined || BAD_RESPONSE.test(name)) {
    return because('bad_response', false, 'The AI SDK provider could not read the response.')
  }
  return because('provider_failed', false, 'The AI SDK provider failed.')
}
