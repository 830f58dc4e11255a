import {
  CHECKED_ELSEWHERE,
  count,
  DURATION,
  FUNCTION,
  field,
  hasMethods,
  isRecord,
  NAME,
  oneOf,
  type Rule,
  type Rules,
  TEXT,
} from '../options/check-options.js'

const isModel = (value: unknown) => hasMethods(value, 'generate')

const MODEL: Rule = [
  isModel,
  "a provider, such as openai('…') from 'trueshape/providers' (wrap an AI SDK model in fromLanguageModel)",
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
