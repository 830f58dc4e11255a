import { ConfigError } from '../errors.js'
import type { Message } from '../model/message.js'
import type { AgentInput } from './options.js'

/** A test, and what to tell the user whose value fails it. */
type Rule = readonly [test: (value: unknown) => boolean, expected: string]
export type Rules = Readonly<Record<string, Rule>>

/** The longest delay that `setTimeout` honours. */
const MAX_DELAY_MS = 2 ** 31 - 1

const field = (value: unknown, key: string) => (value as Record<string, unknown> | null)?.[key]
const isRecord = (value: unknown) => !!value && typeof value === 'object' && !Array.isArray(value)
const hasMethods = (value: unknown, ...names: string[]) =>
  names.every((name) => typeof field(value, name) === 'function')
const isModel = (value: unknown) => hasMethods(value, 'generate')

const oneOf = (...choices: string[]): Rule => [
  (value) => choices.includes(value as string),
  `one of '${choices.join("', '")}'`,
]
export const count = (least: number): Rule => [
  (value) => value === Infinity || (Number.isInteger(value) && (value as number) >= least),
  `a whole number, ${least} or more`,
]
export const CHECKED_ELSEWHERE: Rule = [() => true, '']
const TEXT: Rule = [(value) => typeof value === 'string', 'a string']
const NAME: Rule = [(value) => typeof value === 'string' && value !== '', 'a non-empty string']
const FUNCTION: Rule = [(value) => typeof value === 'function', 'a function']
const MODEL: Rule = [
  isModel,
  "a provider, such as openai('…') from 'trueshape/providers' (wrap an AI SDK model in fromLanguageModel)",
]
const DURATION: Rule = [
  (value) => typeof value === 'number' && value > 0 && value <= MAX_DELAY_MS,
  `a number of milliseconds above 0 and up to ${MAX_DELAY_MS}`,
]

const SETTINGS: Rules = {
  model: MODEL,
  instructions: TEXT,
  tools: [Array.isArray, 'a list of tools, each made by tool()'],
  toolChoice: [
    (value) =>
      ['auto', 'none', 'required'].includes(value as string) || field(value, 'type') === 'tool',
    "'auto', 'none', 'required' or { type: 'tool', name }",
  ],
  onToolError: oneOf('return', 'throw'),
  outputSchema: CHECKED_ELSEWHERE,
  outputJsonSchema: [
    (value) => isRecord(value) && !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value),
    'a plain JSON Schema object (a validator goes in `outputSchema`)',
  ],
  outputMode: oneOf('auto', 'strict', 'tool', 'prompt'),
  validateOutput: FUNCTION,
  mend: CHECKED_ELSEWHERE,
  limits: CHECKED_ELSEWHERE,
  maxTurns: count(1),
  maxOutputRetries: count(0),
  maxSteps: count(1),
  maxRetries: count(0),
  callTimeoutMs: DURATION,
  fallbacks: [(value) => Array.isArray(value) && value.every(isModel), 'a list of providers'],
  repairModel: MODEL,
  maxOutputTokens: [
    (value) => Number.isInteger(value) && (value as number) > 0,
    'a whole number, 1 or more',
  ],
  temperature: [(value) => Number.isFinite(value) && (value as number) >= 0, 'a number, 0 or more'],
  providerOptions: [
    (value) => isRecord(value) && Object.values(value as object).every(isRecord),
    'keyed by provider name, such as { openai: { store: true } }',
  ],
  session: [
    (value) => hasMethods(value, 'load', 'append', 'clear'),
    'a store with load, append and clear, such as memorySession()',
  ],
  telemetry: [
    (value) =>
      hasMethods(field(value, 'tracer'), 'startActiveSpan') &&
      typeof (field(value, 'recordContent') ?? false) === 'boolean',
    '{ tracer, recordContent?: boolean }, with an OpenTelemetry tracer',
  ],
}

/** The options of `new Agent()`. */
export const AGENT_RULES: Rules = { name: NAME, ...SETTINGS }

/** The options of `run` and `generate`. */
export const RUN_RULES: Rules = {
  ...SETTINGS,
  sessionId: NAME,
  signal: [(value) => hasMethods(value, 'addEventListener'), 'an AbortSignal'],
  timeoutMs: DURATION,
  onEvent: FUNCTION,
  context: CHECKED_ELSEWHERE,
}

/** The options of `stream`. */
export const STREAM_RULES: Rules = {
  ...RUN_RULES,
  partials: [(value) => typeof value === 'boolean', 'true or false'],
}

/** The options of `memorySession`. */
export const MEMORY_SESSION_RULES: Rules = { maxSessions: count(1), maxMessages: count(1) }

/** Refuses options that are unknown, wrong or missing. Values are never quoted: one may be a key. */
export function checkOptions(
  options: unknown,
  rules: Rules,
  where: string,
  required: readonly string[] = [],
): void {
  if (!isRecord(options)) throw new ConfigError(`${where} takes an object of options.`)
  for (const key of [...required, ...Object.keys(options as object)]) {
    const value = field(options, key)
    if (value === undefined && !required.includes(key)) continue
    if (!Object.hasOwn(rules, key)) {
      const known = Object.keys(rules).join(', ')
      throw new ConfigError(`${where} has no option \`${key}\`. Its options are: ${known}.`)
    }
    const [test, expected] = rules[key] as Rule
    if (!test(value)) throw new ConfigError(`\`${key}\` in ${where} must be ${expected}.`)
  }
}

/** A run's input as messages. */
export function checkInput(input: AgentInput | undefined): readonly Message[] {
  if (typeof input === 'string') return [{ role: 'user', content: input }]
  if (!Array.isArray(input) || input.length === 0) {
    throw new ConfigError(
      'A run needs an input: a string, or a list of at least one message. generate() takes it as either `prompt` or `messages`.',
    )
  }
  const wrong = input.findIndex((message) => !isMessage(message))
  // A caller may go on adding to its list while the run is starting.
  if (wrong < 0) return [...input]
  throw new ConfigError(
    `Message ${wrong} of the input must be { role, content }, with the role 'system', 'user', 'assistant' or 'tool', and a string or a list of parts such as { type: 'text', text } and { type: 'file', mediaType, data }.`,
  )
}

/** Whether a value from outside, such as a request body or a store, has the form of a message. */
export function isMessage(message: unknown): boolean {
  const content = field(message, 'content')
  return (
    ['system', 'user', 'assistant', 'tool'].includes(field(message, 'role') as string) &&
    (typeof content === 'string' || (Array.isArray(content) && content.every(isPart)))
  )
}

function isPart(part: unknown): boolean {
  const has = (key: string) => typeof field(part, key) === 'string'
  switch (field(part, 'type')) {
    case 'text':
      return has('text')
    case 'file':
      return has('mediaType') && !!field(part, 'data')
    case 'tool-call':
    case 'tool-result':
      return has('toolCallId') && has('toolName')
    case 'reasoning':
      return has('provider')
    default:
      return false
  }
}
