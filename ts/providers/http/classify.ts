import type { ProviderErrorCode } from '../../errors.js'
import { isObject, type JsonObject } from '../common/json.js'
import { Fault } from './fault.js'

const AUTH = /authentication_error|permission_error|invalid_api_key|API_KEY_INVALID|API key expired/
const QUOTA =
  /insufficient_quota|billing_(error|hard_limit|not_active)|credit balance|specified API usage limits|"quotaId":"\w*PerDay/
const OVERFLOW =
  /context.(length|window|size|limit)|(prompt|input) is too long|input token count|maximum (prompt|model) length|reduce the length of the messages/i
const FORMAT =
  /response.?format|json.?(schema|mode|object)|output_(config\.)?format|output_config: extra|text\.format|response.?(schema|mime)|structured.output|grammar|guided.(json|decoding)|schemas? (is too|contains too|produces)/i
const TOOL_SCHEMA = /\btools[.[]|for (function|tool)|function_?declarations/i
// llama.cpp answers 500 to requests that can never work.
const PERMANENT = /requires --|not supported|does not support|unsupported/i

/** The error object in a body, wherever this server puts it. */
export function errorOf(body: unknown): JsonObject {
  const root = Array.isArray(body) ? body[0] : body
  const error = isObject(root) ? (root.error ?? root) : root
  return isObject(error) ? error : { message: error }
}

/** Names the cause and the cure of an error that a server reported. */
export function classify(body: unknown, httpStatus: number, sentFormat: boolean): Fault {
  const error = errorOf(body)
  const said = wordsOf(error)
  const labels = JSON.stringify([error.code, error.type, error.status, error.details])
  const all = `${labels} ${said}`
  const status = httpStatus < 300 ? impliedStatus(error, labels) : httpStatus
  const delay = /"retryDelay":"([\d.]+)s"/.exec(labels)?.[1]
  const retryAfterMs = delay ? Math.round(Number(delay) * 1000) : undefined
  const fault = (code: ProviderErrorCode, retryable: boolean, summary: string) =>
    new Fault(code, retryable, summary, { said, cause: body, retryAfterMs })
  const formatRejected = () => {
    const summary = "The native output format was refused. Use `outputMode` 'tool' or 'prompt'."
    return fault('format_rejected', false, summary)
  }

  // When llama.cpp cannot compile a schema (a `maxLength` in the thousands will do), it runs without
  // one and then fails to parse the reply. It quotes that reply, so no other words here count.
  if (said.startsWith('Failed to parse input at pos')) {
    if (sentFormat) return formatRejected()
    return fault('server_error', true, "The server could not parse the model's reply. Try again.")
  }
  if (status === 402 || QUOTA.test(all)) {
    return fault('quota_exceeded', false, "The quota or credit is spent. Check the account's plan.")
  }
  if (status === 401 || status === 403 || AUTH.test(all)) {
    return fault('authentication_failed', false, 'Access was refused. Check `apiKey`.')
  }
  if (status === 429) return fault('rate_limited', true, 'Too many requests. Wait and try again.')
  if (status === 413 || (status <= 500 && OVERFLOW.test(all))) {
    const summary = 'The request is too long for the model. Shorten the input or the history.'
    return fault('context_overflow', false, summary)
  }
  if (/model_not_found/.test(labels) || (status === 404 && /model/i.test(said))) {
    return fault('model_not_found', false, 'The model was not found. Check its id and `baseUrl`.')
  }
  if (error.code === 'tool_use_failed') {
    return fault('bad_response', true, 'The model garbled a tool call. Try again.')
  }
  if (sentFormat && [400, 422, 500, 501].includes(status) && blamesFormat(error, said)) {
    return formatRejected()
  }
  if (status === 408 || status === 409 || status >= 500) {
    return status === 501 || (status === 500 && PERMANENT.test(said))
      ? fault('server_error', false, 'The server cannot serve this request. Check its settings.')
      : fault('server_error', true, 'The server failed. Try again later.')
  }
  const cure = status === 404 || status === 405 ? '`baseUrl`' : 'its settings and `providerOptions`'
  return fault('bad_request', false, `The request was refused. Check ${cure}.`)
}

/** The status that an error inside a 200 response would have had. */
function impliedStatus(error: JsonObject, labels: string): number {
  const status = Number(error.status_code ?? error.code)
  if (status >= 400 && status < 600) return status
  if (/rate_limit/.test(labels)) return 429
  return /invalid|not_found|context_length|policy/.test(labels) ? 400 : 500
}

function blamesFormat(error: JsonObject, said: string): boolean {
  // A server that names the field at fault may also quote the rest of the request.
  const field = error.param || /\bloc['"]: ?[[(][^\])]*/.exec(said)?.[0]
  const blamed = typeof field === 'string' ? field : said
  return FORMAT.test(blamed) && !TOOL_SCHEMA.test(blamed)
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
