import {
  AgentError,
  ConfigError,
  InvalidOutputError,
  ProviderError,
  RefusalError,
  SchemaError,
} from 'trueshape'
import { note, noteIssues } from './terminal.js'

/** The exit codes. A signal gives 128 plus its number, as in a shell. */
export const EXIT = {
  done: 0,
  noValue: 1,
  badInput: 2,
  providerFailed: 3,
  internal: 4,
  doubts: 5,
  documentsFailed: 6,
  belowThreshold: 7,
  closedPipe: 141,
} as const

/** An argument or a file cannot be used. The message says why, and what to do. */
export class InputError extends Error {}

/** An output cannot be written, as on a full disk. */
export class WriteError extends InputError {}

/** The library names its options in errors, and a user of the command knows them by these names. */
const NAMES_HERE: Record<string, string> = {
  apiKey: 'TRUESHAPE_API_KEY',
  baseUrl: '--base-url',
  callTimeoutMs: '--timeout',
  concurrency: '--concurrency',
  contextLength: '--context-length',
  'exhaustive: false': '--no-exhaustive',
  grounded: '--grounded',
  headers: 'TRUESHAPE_HEADERS',
  maxOutputRetries: '--repairs',
  maxOutputTokens: '--max-output-tokens',
  outputSchema: '--schema',
  partSize: '--part-size',
  password: 'TRUESHAPE_PDF_PASSWORD',
  resumeFrom: '--checkpoint',
  secondModel: '--second-model',
  source: 'The source',
  temperature: '--temperature',
}

/** A message of the library, with the names that its options have here. */
export function inCommandTerms(message: string): string {
  // A provider's own host takes only its usual variable.
  return message
    .replace('Pass `apiKey` or set', 'Set')
    .replace(' and `providerOptions`', '')
    .replace(/`([\w: ]+)`/g, (quoted, name) =>
      Object.hasOwn(NAMES_HERE, name) ? `${NAMES_HERE[name]}` : quoted,
    )
}

/** The library wraps what our own callback threw, as when the checkpoint cannot be written. */
export function unwrapped(error: unknown): unknown {
  return Object(error).cause instanceof InputError ? Object(error).cause : error
}

/** Says what went wrong, and gives the exit code for it. */
export function reportError(thrown: unknown): number {
  const error = unwrapped(thrown)
  if (!(error instanceof AgentError || error instanceof InputError)) {
    note('trueshape: An unexpected error stopped the command.')
    for (const line of String(Object(error).stack ?? error).split('\n')) note(line)
    return EXIT.internal
  }
  const message = inCommandTerms(error.message)
  note(`trueshape: ${message}`)
  if (error instanceof InvalidOutputError) noteIssues(error.issues, message)
  return codeOf(error)
}

function codeOf(error: Error): number {
  const isOneOf = (...kinds: (new (...args: never[]) => Error)[]) =>
    kinds.some((kind) => error instanceof kind)
  if (isOneOf(InputError, ConfigError, SchemaError)) return EXIT.badInput
  if (isOneOf(InvalidOutputError, RefusalError)) return EXIT.noValue
  return isOneOf(ProviderError) ? EXIT.providerFailed : EXIT.internal
}

/** The words of whatever was thrown, on one line. */
export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/\s+/g, ' ')
}
