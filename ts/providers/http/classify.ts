import type { ProviderErrorCode } from '../../errors.js'
import { isObject, type JsonObject } from '../common/json.js'
import type { Api } from './api.js'
import { CallError } from './call-error.js'

const AUTH = /authentication_error|permission_error|invalid_api_key|API_KEY_INVALID|API key expired/
const QUOTA =
  /insufficient_quota|billing_(error|hard_limit|not_active)|credit balance|specified (workspace )?API usage limits|(enforced|contract)_spend_limit|"quotaId":"\w*PerDay/
const OVERFLOW =
  /context.(length|window|size|limit)|(prompt|input) is too long|input token count|maximum (prompt|model) length|reduce the length of the messages/i
const FORMAT =
  /response.?format|json.?(schema|mode|object)|output_(config\.)?format|output_config: extra|text\.format|response.?(schema|mime)|structured.output|grammar|guided.(json|decoding)|schemas? (is too|contains too|produces)/i
const TOOL_SCHEMA = /\btools[.[]|for (function|tool)|function_?declarations/i
// OpenRouter's "No endpoints found that support tool use", Ollama's "does not support tools".
const UNABLE = /no endpoints found that|does not support tools/i
const OVER_RATE = /request too large for .* per min/i
// llama.cpp answers 500 to requests that can never work.
const PERMANENT = /requires --|not supported|does not support|unsupported/i

/** The error object in a body, wherever this server puts it. */
export function errorOf(body: unknown): JsonObject {
  const root = Array.isArray(body) ? body[0] : body
  const error = isObject(root) ? (root.error ?? root) : root
  return isObject(error) ? error : { message: error }
}

/** Names the cause and the cure of an error that a server reported. */
export function classify(
  body: unknown,
  httpStatus: number,
  sentFormat: boolean,
  api: Partial<Pick<Api, 'modelId' | 'overflowCure'>> = {},
): CallError {
  const error = errorOf(body)
  const said = wordsOf(error)
  const labels = JSON.stringify([error.code, error.type, error.status, error.details])
  const all = `${labels} ${said}`
  const status = httpStatus < 300 ? impliedStatus(error, labels) : httpStatus
  const delay = /"retryDelay":"([\d.]+)s"/.exec(labels)?.[1]
  const retryAfterMs = delay ? Math.round(Number(delay) * 1000) : undefined
  const because = (code: ProviderErrorCode, retryable: boolean, summary: string) =>
    new CallError(code, retryable, summary, { said, cause: body, retryAfterMs })
  const formatRejected = () => {
    const summary = "The native output format was refused. Use `outputMode` 'tool' or 'prompt'."
    return because('format_rejected', false, summary)
  }

  // When llama.cpp cannot compile a schema (a `maxLength` in the thousands will do), it runs without
  // one and then fails to parse the reply. It quotes that reply, so no other words here count.
  if (said.startsWith('Failed to parse input at pos')) {
    if (sentFormat) return formatRejected()
    return because('server_error', true, "The server could not parse the model's reply. Try again.")
  }
  if (status === 402 || QUOTA.test(all)) {
    return because(
      'quota_exceeded',
      false,
      "The quota or credit is spent. Check the account's plan.",
    )
  }
  if (status === 401 || status === 403 || AUTH.test(all)) {
    return because('authentication_failed', false, 'Access was refused. Check `apiKey`.')
  }
  if (status === 429 && OVER_RATE.test(said)) {
    const cure = 'Shorten it, lower `maxOutputTokens`, or have the limit raised.'
    return because('rate_limited', false, `The request alone is over the limit per minute. ${cure}`)
  }
  if (status === 429) return because('rate_limited', true, 'Too many requests. Wait and try again.')
  if (status === 413 || (status <= 500 && OVERFLOW.test(all))) {
    const cure = api.overflowCure ?? 'Shorten the input, or set `history.maxTokens` to trim it.'
    return because('context_overflow', false, `The request is too long for the model. ${cure}`)
  }
  const model = api.modelId ? `The model '${api.modelId}'` : 'The model'
  if (status < 500 && UNABLE.test(said)) {
    const summary = `${model} cannot do what the request needs. Choose another.`
    return because('bad_request', false, summary)
  }
  if (
    /model_not_found|DeploymentNotFound/.test(labels) ||
    (status === 404 && /model/i.test(said))
  ) {
    const summary = `${model} was not found. Check its id and \`baseUrl\`.`
    return because('model_not_found', false, summary)
  }
  if (error.code === 'tool_use_failed') {
    return because('bad_response', true, 'The model garbled a tool call. Try again.')
  }
  if (sentFormat && [400, 422, 500, 501].includes(status) && blamesFormat(error)) {
    return formatRejected()
  }
  if (status === 408 || status === 409 || status >= 500) {
    return status === 501 || (status === 500 && PERMANENT.test(said))
      ? because('server_error', false, 'The server cannot serve this request. Check its settings.')
      : because('server_error', true, 'The server failed. Try again later.')
  }
  const cure = status === 404 || status === 405 ? '`baseUrl`' : 'its settings and `providerOptions`'
  return because('bad_request', false, `The request was refused. Check ${cure}.`)
}

/** The status that an error inside a 200 response would have had. */
function impliedStatus(error: JsonObject, labels: string): number {
  const status = Number(error.status_code ?? error.code)
  if (status >= 400 && status < 600) return status
  if (/rate_limit/.test(labels)) return 429
  return /invalid|not_found|context_length|policy|image|residency/.test(labels) ? 400 : 500
}

function blamesFormat(error: JsonObject): boolean {
  const blamed = blamedIn(error)
  return FORMAT.test(blamed) && !TOOL_SCHEMA.test(blamed)
}

/** The field that an error names, or else all its words, which may quote the rest of the request. */
export function blamedIn(error: JsonObject): string {
  const said = wordsOf(error)
  const field = error.param || /\bloc['"]: ?[[(][^\])]*/.exec(said)?.[0]
  return typeof field === 'string' ? field : said
}

/** What Azure's content filter or OpenRouter's moderation said, if that is what stopped the call. */
export function filterMessage(error: JsonObject): string | undefined {
  const isFlagged = error.code === 403 && isObject(error.metadata) && 'reasons' in error.metadata
  return isFlagged || error.code === 'content_filter' ? wordsOf(error) : undefined
}

function wordsOf(error: JsonObject): string {
  const words = error.message ?? error.detail ?? error
  if (typeof words !== 'string') return JSON.stringify(words)
  if (words.trimStart().startsWith('<')) return pageText(words)
  // OpenRouter keeps the upstream's message beside a general one.
  const upstream = isObject(error.metadata) ? error.metadata.raw : undefined
  return typeof upstream === 'string' ? `${words}: ${upstream}` : words
}

/** What an HTML error page says. */
export function pageText(html: string): string {
  return /<title>([^<]+)/i.exec(html)?.[1] ?? html.replace(/<[^<>]*>/g, ' ')
}
