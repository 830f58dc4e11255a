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
import { InputError } from './exit.js'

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

/** The model of `--model PROVIDER/ID`. The id may hold slashes of its own. */
export function modelOf(options: ModelOptions): Provider {
  const given = required(options.model, '--model PROVIDER/ID')
  const [, name = '', id = ''] = given.match(/^([^/]+)\/(.+)$/) ?? []
  const create = PROVIDERS.get(name.toLowerCase().replace('-', ''))
  if (!create) {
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
  const headers = headersIn(process.env.TRUESHAPE_HEADERS ?? '')
  return create(id, {
    // From a function, every value is kept out of errors, whatever its header's name.
    headers: () => headers,
    // A provider sends its usual key to no other vendor's address. An empty key leaves it to do so.
    ...(baseUrl !== undefined && { baseUrl, apiKey: process.env.TRUESHAPE_API_KEY ?? '' }),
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
