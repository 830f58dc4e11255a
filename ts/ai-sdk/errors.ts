import { AgentError } from '../errors.js'
import { classify } from '../providers/http/classify.js'
import { Fault, networkFault } from '../providers/http/fault.js'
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

const BAD_RESPONSE = /JSONParse|TypeValidation|InvalidResponseData|EmptyResponseBody/
const BAD_REQUEST = /Unsupported|InvalidArgument|InvalidPrompt/

/** What an AI SDK model threw or streamed, as the error that our own providers would give. */
export function fromSdkError(thrown: unknown, provider: string, sentFormat: boolean): AgentError {
  if (thrown instanceof AgentError) return thrown
  const error: SdkError = Object(thrown)
  const fault = thrown instanceof Error ? faultOf(error, sentFormat) : classify(thrown, 200, false)
  const quoted = `${fault.details.said} ${error.message}`
  const secrets = [
    ...(quoted.match(KEY_LIKE) ?? []),
    ...((fault.code === 'authentication_failed' && quoted.match(LONG_TOKEN)) || []),
  ]
  const { statusCode: status = 0, responseHeaders: headers } = error
  const response =
    status >= 200 && status < 600 ? new Response(null, { status, headers }) : undefined
  return toProviderError(fault, provider, response, secrets)
}

/** The error for a reply that stopped before the model had finished. */
export function earlyEndError(provider: string, { finishReason: { raw } }: Finish): AgentError {
  const fault = raw
    ? new Fault('server_error', true, 'The reply failed part-way. Try again.', { said: raw })
    : networkFault(undefined, 'The reply ended without a finish signal. Try again.')
  return toProviderError(fault, provider, undefined, [])
}

function faultOf(error: SdkError, sentFormat: boolean): Fault {
  const { name = '', message: said, statusCode: status } = error
  const fault = (code: Fault['code'], retryable: boolean, summary: string) =>
    new Fault(code, retryable, summary, { said, cause: error })

  if (status !== undefined && status >= 300) return classify(bodyOf(error), status, sentFormat)
  if (/LoadAPIKey/.test(name)) return fault('missing_api_key', false, 'There is no API key.')
  if (BAD_REQUEST.test(name)) {
    return fault('bad_request', false, 'The AI SDK provider cannot send this request.')
  }
  const lostConnection = [error, error.cause].some(
    (link) => link instanceof TypeError && /fetch|terminated|network/i.test(link.message),
  )
  if (error.isRetryable || lostConnection) {
    return networkFault(error, 'The connection failed. Check the address and the network.')
  }
  if (status !== undefined || BAD_RESPONSE.test(name)) {
    return fault('bad_response', false, 'The AI SDK provider could not read the response.')
  }
  return fault('provider_failed', false, 'The AI SDK provider failed.')
}

function bodyOf({ responseBody, message }: SdkError): unknown {
  try {
    return JSON.parse(responseBody ?? '')
  } catch {
    return responseBody || message
  }
}
