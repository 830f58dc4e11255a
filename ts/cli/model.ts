import type { Provider } from 'trueshape'
import {
  anthropic,
  google,
  type OllamaSettings,
  ollama,
  openai,
  openaiCompatible,
} from 'trueshape/providers'
import { required, wholeNumber } from './arguments.js'
import { InputError, inCommandTerms } from './exit.js'

const PROVIDERS = new Map<string, (id: string, settings: OllamaSettings) => Provider>([
  ['openai', openai],
  ['anthropic', anthropic],
  ['google', google],
  ['ollama', ollama],
  ['openaicompatible', openaiCompatible],
])

/** The options that say which model to ask. */
interface ModelOptions {
  model?: string | undefined
  'base-url'?: string | undefined
  'context-length'?: string | undefined
}

type SecondModelOptions = { [Name in keyof ModelOptions as `second-${Name}`]: ModelOptions[Name] }

/** The model of `--second-model`, if there is one. It shares no address, key or header with the first. */
export function secondModelOf(options: ModelOptions & SecondModelOptions): Provider | undefined {
  const { 'second-model': model, 'second-base-url': baseUrl } = options
  const own = { model, 'base-url': baseUrl, 'context-length': options['second-context-length'] }
  if (Object.values(own).every((value) => value === undefined)) return undefined
  // Whoever keeps documents on a server of their own does not mean them to go to the vendor's.
  const isSameProvider = providerOf(model) && providerOf(model) === providerOf(options.model)
  if (isSameProvider && options['base-url'] !== undefined && baseUrl === undefined) {
    throw new InputError(
      '--base-url is only for --model. Give --second-base-url too, even if it is the same.',
    )
  }
  try {
    const second = modelOf(own, 'TRUESHAPE_SECOND_')
    return { ...second, generate: (request) => second.generate(request).catch(throwAsSeconds) }
  } catch (error) {
    return throwAsSeconds(error)
  }
}

/** Throws an error with the second model's options and variables in its advice. */
function throwAsSeconds(error: unknown): never {
  if (error instanceof Error) {
    error.message = inCommandTerms(error.message)
      .replace(/--(?=model|base-url|context-length)/g, '--second-')
      .replace(/TRUESHAPE_(?=API_KEY|HEADERS)/g, 'TRUESHAPE_SECOND_')
  }
  throw error
}

function providerOf(model = '') {
  return PROVIDERS.get(model.replace(/\/.*/s, '').toLowerCase().replace('-', ''))
}

/** The model of `--model PROVIDER/ID`. The id may hold slashes of its own. */
export function modelOf(options: ModelOptions, variables = 'TRUESHAPE_'): Provider {
  const given = required(options.model, '--model PROVIDER/ID')
  const [create, id] = [providerOf(given), given.match(/^[^/]+\/(.+)$/)?.[1]]
  if (!create || !id) {
    throw new InputError(
      '--model takes PROVIDER/ID, such as ollama/qwen3:8b. The providers are openai, anthropic, google, ollama and openai-compatible.',
    )
  }
  const baseUrl = options['base-url']
  // Whoever forgets the address of their own server does not mean the document to go to OpenAI.
  if (
    create === openaiCompatible &&
    baseUrl === undefined &&
    !process.env.OPENAI_BASE_URL?.trim()
  ) {
    throw new InputError('openai-compatible needs --base-url, such as http://127.0.0.1:8080/v1.')
  }
  const contextLength = wholeNumber(options['context-length'], '--context-length')
  if (contextLength !== undefined && create !== ollama) {
    throw new InputError('--context-length is for ollama.')
  }
  const headers = headersIn(process.env[`${variables}HEADERS`] ?? '')
  return create(id, {
    // From a function, every value is kept out of errors, whatever its header's name.
    headers: () => headers,
    // A provider sends its usual key to no other vendor's address. An empty key leaves it to do so.
    ...(baseUrl !== undefined && { baseUrl, apiKey: process.env[`${variables}API_KEY`] ?? '' }),
    ...(contextLength !== undefined && { contextLength }),
  })
}

/** Reads `Name: value` from each line that is not blank. */
function headersIn(text: string): Record<string, string> {
  const lines = text.split(/[\r\n]/).filter((line) => line.trim())
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value = ''] = /^\s*([^\s:]+)\s*:(.*)/.exec(line) ?? []
      if (name) return [name, value]
      throw new InputError('TRUESHAPE_HEADERS takes one header on each line, as "Name: value".')
    }),
  )
}
