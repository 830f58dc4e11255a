import { isMessageList } from '../../data/check-message.js'
import {
  BOOLEAN,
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
  SIGNAL,
  TEXT,
} from '../../options/check-options.js'
import { SCHEMA_IN_PROMPT } from '../../output/options.js'
import type { ChatSetting } from './options.js'
import type { Method } from './settings.js'

const isModel = (value: unknown) => hasMethods(value, 'generate')

const MODEL: Rule = [
  isModel,
  "a provider, such as openai('…') from 'trueshape/providers' (wrap an AI SDK model in fromLanguageModel)",
]

const TOOL_CHOICE: Rule = [
  (value) =>
    ['auto', 'none', 'required'].includes(value as string) || field(value, 'type') === 'tool',
  "'auto', 'none', 'required' or { type: 'tool', name }",
]

const isApproval = (value: unknown) =>
  value === undefined || typeof value === 'boolean' || typeof field(value, 'denied') === 'string'

const APPROVALS: Rule = [
  (value) => isRecord(value) && !(value instanceof Map) && Object.values(value).every(isApproval),
  "keyed by toolCallId, with true, false or { denied: 'why' } for each",
]

const isGuardrail = (value: unknown) => NAME[0](field(value, 'name')) && hasMethods(value, 'check')

const GUARDRAILS: Rule = [
  (value) => Array.isArray(value) && value.every(isGuardrail),
  'a list of { name, check }',
]

export const CHAT_RULES: Record<ChatSetting, Rule> = {
  handoffs: [(value) => Array.isArray(value) || typeof value === 'function', 'a list of agents'],
  maxHandoffs: count(0),
  inputGuardrails: GUARDRAILS,
  outputGuardrails: GUARDRAILS,
  toolGuardrails: GUARDRAILS,
  history: CHECKED_ELSEWHERE,
}

export const HISTORY_RULES: Rules = {
  maxTokens: count(1),
  countTokens: FUNCTION,
  summarize: FUNCTION,
}

const SETTINGS: Rules = {
  model: MODEL,
  instructions: TEXT,
  allowSystemMessages: BOOLEAN,
  tools: [Array.isArray, 'a list of tools, each made by tool()'],
  toolChoice: TOOL_CHOICE,
  onToolError: oneOf('return', 'throw'),
  outputSchema: CHECKED_ELSEWHERE,
  outputJsonSchema: [
    (value) => isRecord(value) && !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value),
    'a plain JSON Schema object (a validator goes in `outputSchema`)',
  ],
  outputMode: oneOf('auto', 'strict', 'tool', 'prompt'),
  validateOutput: FUNCTION,
  prepareStep: FUNCTION,
  onStepFinish: FUNCTION,
  promptCache: BOOLEAN,
  schemaInPrompt: SCHEMA_IN_PROMPT,
  mend: CHECKED_ELSEWHERE,
  limits: CHECKED_ELSEWHERE,
  maxTurns: count(1),
  maxOutputRetries: count(0),
  repairScope: oneOf('answer', 'items'),
  maxContinuations: count(0),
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
    (value) => isRecord(value) && Object.values(value).every(isRecord),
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
  ...CHAT_RULES,
}

/** The options of `new Agent()`. */
export const AGENT_RULES: Rules = { name: NAME, ...SETTINGS }

const RUN_RULES: Rules = {
  ...SETTINGS,
  sessionId: NAME,
  signal: SIGNAL,
  timeoutMs: DURATION,
  onEvent: FUNCTION,
  context: CHECKED_ELSEWHERE,
}

const STREAM_RULES: Rules = { ...RUN_RULES, partials: BOOLEAN, reasoning: BOOLEAN }

/** The options of each of an agent's methods. */
export const METHOD_RULES: Record<Method, Rules> = {
  run: RUN_RULES,
  generate: RUN_RULES,
  stream: STREAM_RULES,
  resumeApproval: { ...RUN_RULES, approvals: APPROVALS },
  streamApproval: { ...STREAM_RULES, approvals: APPROVALS },
}

/** Whether a method carries on from a pause. */
export function resumes(method: Method): boolean {
  return method === 'resumeApproval' || method === 'streamApproval'
}

/** What `prepareStep` may return. */
export const STEP_RULES: Rules = {
  model: MODEL,
  messages: [(value) => isMessageList(value) && value.length > 0, 'a list of at least one message'],
  activeTools: [Array.isArray, 'a list of names of tools'],
  toolChoice: TOOL_CHOICE,
}
