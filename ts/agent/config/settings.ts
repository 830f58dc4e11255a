import type { ToolChoice } from '../../data/provider.js'
import { ConfigError } from '../../errors.js'
import { deriveJsonSchema, isDescribable } from '../../schema/derive.js'
import { handoffTools } from '../handoffs/handoff-tool.js'
import type { Tool } from '../tools/tool.js'
import { checkApprovals, checkParts, checkTools } from './check-config.js'
import type { AnyOptions } from './options.js'

/** The ways to start or resume a run. */
export type Method = 'run' | 'generate' | 'stream' | 'resumeApproval' | 'streamApproval'

const DEFAULTS = {
  tools: [],
  fallbacks: [],
  outputMode: 'auto',
  maxTurns: 10,
  maxRetries: 2,
  maxContinuations: 0,
  maxSteps: Infinity,
  maxOutputRetries: 1,
  maxHandoffs: 5,
} satisfies AnyOptions

const GENERATE_DEFAULTS = { ...DEFAULTS, maxSteps: 10, maxOutputRetries: Infinity }

type Defaulted = 'name' | 'model' | 'session' | keyof typeof DEFAULTS

/** A run's options over its agent's, over the defaults. */
export type Settings = AnyOptions &
  Required<Pick<AnyOptions, Defaulted>> & {
    /** What the agent was made with, which identifies it. */
    config: AnyOptions
  }

const GUARDRAIL_LISTS = ['inputGuardrails', 'outputGuardrails', 'toolGuardrails'] as const

/**
 * What an agent brings to a run that is handed to it. All else stays with the run, such as its schema,
 * budgets and session. Guardrails and hooks of the earlier agents are found through `Run.agents`.
 */
const AGENTS_OWN = [
  ...(['name', 'instructions', 'tools', 'toolChoice', 'onToolError', 'handoffs'] as const),
  ...(['model', 'fallbacks', 'repairModel', 'maxRetries', 'callTimeoutMs'] as const),
  ...(['maxOutputTokens', 'temperature', 'providerOptions', 'promptCache'] as const),
  ...GUARDRAIL_LISTS,
  ...(['validateOutput', 'prepareStep', 'onStepFinish'] as const),
]

/** Merges options that have each been checked, and checks them against each other. */
export function resolveSettings(agent: AnyOptions, run: AnyOptions, method: Method): Settings {
  const defaults: AnyOptions = method === 'generate' ? GENERATE_DEFAULTS : DEFAULTS
  const settings = Object.assign({ config: agent }, defaults) as Settings
  for (const [key, value] of [...Object.entries(agent), ...Object.entries(run)]) {
    if (value !== undefined) (settings as unknown as Record<string, unknown>)[key] = value
  }
  if (agent.outputSchema && settings.outputSchema !== agent.outputSchema) {
    // The agent's were written for the schema that is being replaced.
    settings.outputJsonSchema = run.outputJsonSchema
    settings.validateOutput = run.validateOutput
  }
  if (agent.providerOptions && run.providerOptions) {
    const merged = { ...agent.providerOptions }
    for (const [name, fields] of Object.entries(run.providerOptions)) {
      merged[name] = { ...merged[name], ...fields }
    }
    settings.providerOptions = merged
  }
  for (const key of GUARDRAIL_LISTS) {
    if (agent[key] && run[key]) settings[key] = [...agent[key], ...run[key]] as never
  }

  checkParts(run)
  if (agent.outputGuardrails?.length) checkSameOutput(agent, settings, 'outputGuardrails')
  return completed(settings)
}

/** The settings with which an agent goes on with a run that had `before`. */
export function settingsAfterHandoff(before: Settings, agent: AnyOptions): Settings {
  if (agent.outputGuardrails?.length) checkSameOutput(agent, before, 'outputGuardrails')
  if (agent.outputSchema && agent.validateOutput) checkSameOutput(agent, before, 'validateOutput')
  const own = AGENTS_OWN.map((key) => [key, agent[key] ?? (DEFAULTS as AnyOptions)[key]])
  return completed({
    ...before,
    ...Object.fromEntries(own),
    config: agent,
    history: agent.history ?? before.history,
  })
}

/** Given a text, a check that rejects `output.usd > 100` would let every answer pass. */
function checkSameOutput(agent: AnyOptions, run: AnyOptions, option: string): void {
  const [own, runs] = [agent, run].map(({ outputSchema }) =>
    outputSchema && isDescribable(outputSchema) ? deriveJsonSchema(outputSchema) : outputSchema,
  )
  if (own === runs) return
  throw new ConfigError(
    `The \`${option}\` of agent "${agent.name}" cannot check this run's answer, which has another form. Give the agent and the run the same \`outputSchema\`, or give the run checks of its own instead.`,
  )
}

/** Offers the handoffs as tools, and checks the settings against each other. */
function completed(settings: Settings): Settings {
  if (settings.handoffs) {
    settings.tools = [...settings.tools, ...handoffTools(settings.handoffs)]
    checkTools(settings.tools)
  }
  checkCombination(settings)
  return settings
}

/** Refuses an option that names a tool which is not among `tools`. */
export function checkToolNames(
  option: string,
  names: readonly string[],
  tools: readonly Tool[],
  where = '`tools`',
): void {
  for (const name of names) {
    if (tools.some((tool) => tool.name === name)) continue
    throw new ConfigError(
      `\`${option}\` names "${name}", which is not in ${where}. Add it or correct the name.`,
    )
  }
}

/** Refuses a choice that forces a call which cannot be made. */
export function checkToolChoice(
  choice: ToolChoice | undefined,
  tools: readonly Tool[],
  where = '`tools`',
): void {
  if (typeof choice === 'object') checkToolNames('toolChoice', [choice.name], tools, where)
  if (choice === 'required' && tools.length === 0) {
    throw new ConfigError(`\`toolChoice\` is 'required' but there are no ${where}. Add one.`)
  }
}

function checkCombination(settings: Settings): void {
  checkApprovals(settings)
  checkToolChoice(settings.toolChoice, settings.tools)
  if (settings.history?.summarize && Number.isFinite(settings.session.maxMessages)) {
    throw new ConfigError(
      "The `session` store's `maxMessages` would hide messages from `history.summarize`. Remove the cap: `history` keeps requests short without it.",
    )
  }
  for (const key of ['outputJsonSchema', 'validateOutput', 'partials'] as const) {
    if (settings[key] && !settings.outputSchema) {
      throw new ConfigError(
        `\`${key}\` needs an \`outputSchema\`. Give one to the agent or the run.`,
      )
    }
  }
}
