import { AbortScope } from '../abort-scope.js'
import { AbortError, AgentError, ConfigError, SchemaError } from '../errors.js'
import { MAX_DELAY_MS } from '../options/check-options.js'
import { fetchBundle } from '../wasm/validator/fetch-bundle.js'
import { fromText, type JsonSchemaValidator } from './json-schema.js'
import { LOAD_RULES, type LoadJsonSchemaOptions, readOptions } from './options.js'

/**
 * Fetches a JSON Schema and the documents that its `$ref`s reach, and bundles them into one schema,
 * so that the model sees the whole. A fragment picks a part: `openapi.json#/components/schemas/Pet`.
 * Only the schema's own origin is asked, unless `allowedOrigins` names others.
 *
 * @example
 * const Invoice = await loadJsonSchema<Invoice>('https://example.com/schemas/invoice.json')
 */
export async function loadJsonSchema<T = unknown>(
  url: string | URL,
  options: LoadJsonSchemaOptions = {},
): Promise<JsonSchemaValidator<T>> {
  const reading = readOptions(options, LOAD_RULES, 'loadJsonSchema()')
  const { allowedOrigins = [], signal } = options
  const root = httpUrl(url, "The schema's URL", globalThis.location?.href)
  const others = allowedOrigins.map((origin) => httpUrl(origin, 'Each of `allowedOrigins`').origin)
  const plan = {
    url: root.href,
    origins: [root.origin, ...others],
    draft: reading.draft,
    maxDocuments: options.maxDocuments ?? 64,
    maxBytes: options.maxBytes ?? 4 * 1024 * 1024,
  }
  const headers = headersOf(options)
  const timeoutMs = Math.min(options.timeoutMs ?? 15_000, MAX_DELAY_MS)

  // The query is left out, since it may hold a key.
  const shown = root.origin + root.pathname
  const failed = (reason: string) =>
    new SchemaError('schema_load_failed', `Could not load the schema at ${shown}. ${reason}`)
  const aborted = (cause: unknown) =>
    new AbortError('aborted', 'Loading the schema was aborted.', { cause })

  const scope = new AbortScope()
  scope.abortAfter(timeoutMs, () =>
    failed(`It took more than ${timeoutMs} ms. Raise \`timeoutMs\`.`),
  )
  if (signal) scope.abortWith(signal, aborted)
  try {
    return fromText(await fetchBundle(plan, headers, scope), reading)
  } catch (cause) {
    throw cause instanceof AgentError ? cause : failed(String(cause).replace(`${shown}: `, ''))
  } finally {
    scope.close()
  }
}

function httpUrl(text: string | URL, what: string, base?: string): URL {
  const url = text && URL.canParse(text, base) ? new URL(text, base) : undefined
  if (url?.protocol === 'https:' || url?.protocol === 'http:') return url
  throw new ConfigError(
    `${what} must start with https:// or http://. For a local file, read it and call jsonSchema().`,
  )
}

function headersOf(options: LoadJsonSchemaOptions): Headers {
  try {
    return new Headers(options.headers)
  } catch {
    // The platform's error quotes the value, which may be a key.
    throw new ConfigError('`headers` holds a name or a value that HTTP does not allow.')
  }
}
