import type { ToolChoice } from '../../data/provider.js'
import { ConfigError } from '../../errors.js'
import { checkOptions } from '../../options/check-options.js'
import { settingsOf } from '../../output/options.js'
import { checkDialects } from '../../output/schema-plan.js'
import { deriveJsonSchema, isDescribable } from '../../schema/derive.js'
import { assertSchema } from '../../schema/standard.js'
import { targetsOf } from '../handoffs/handoff.js'
import { handoffTools } from '../handoffs/handoff-tool.js'
import { keepsPauses } from '../session/conversation.js'
import { checkTool, type Tool } from '../tools/tool.js'
import { HISTORY_RULES } from './option-rules.js'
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

/**
 * What an agent brings to a run that is handed to it. All else stays with the run, such as its schema,
 * budgets and session. Guardrails and hooks of the earlier agents are found through `Run.agents`.
 */
const AGENTS_OWN = [
  ...(['name', 'instructions', 'tools', 'toolChoice', 'onToolError', 'handoffs'] as const),
  ...(['model', 'fallbacks', 'repairModel', 'maxRetries', 'callTimeoutMs'] as const),
  ...(['maxOutputTokens', 'temperature', 'providerOptions', 'promptCache'] as const),
  ...(['inputGuardrails', 'outputGuardrails', 'toolGuardrails'] as const),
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
  for (const key of ['inputGuardrails', 'outputGuardrails', 'toolGuardrails'] as const) {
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

/** Checks the options that have parts of their own. */
export function checkParts(options: AnyOptions): void {
  const { model, repairModel, fallbacks = [], outputSchema, tools = [], mend, limits } = options
  for (const each of [model, repairModel, ...fallbacks]) checkDialects(each?.capabilities)
  if (outputSchema !== undefined) assertSchema(outputSchema, 'outputSchema')
  settingsOf({ mend, limits })
  checkTools(tools)
  const { handoffs, history } = options
  if (Array.isArray(handoffs)) targetsOf(handoffs)
  if (history !== undefined) checkOptions(history, HISTORY_RULES, '`history`', ['maxTokens'])
}

function checkTools(tools: readonly Tool[]): void {
  const names = new Set<string>()
  for (const tool of tools) {
    checkTool(tool)
    if (names.has(tool.name)) {
      throw new ConfigError(`Two tools are named "${tool.name}". Rename one of them.`)
    }
    names.add(tool.name)
  }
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

/** A tool that can pause a run of this agent, also after a handoff. */
export function toolWithApproval(agent: AnyOptions): Tool | undefined {
  const reached = new Set([agent])
  for (const { tools = [], handoffs } of reached) {
    const pausing = tools.find(({ needsApproval }) => needsApproval)
    if (pausing) return pausing
    // A function may name an agent that is not made yet. Its agents are checked at the handoff.
    if (Array.isArray(handoffs)) for (const { config } of targetsOf(handoffs)) reached.add(config)
  }
  return undefined
}

/** Refuses approvals on a store that could not keep a pause from being resumed twice. */
export function checkApprovals(options: AnyOptions): void {
  const { session } = options
  const pausing = toolWithApproval(options)
  if (!pausing || !session || keepsPauses(session)) return
  throw new ConfigError(
    `Tool "${pausing.name}" needs approval, but the \`session\` store cannot claim a pause, so an approved call could run twice. Use a store of 'trueshape/sessions', or give yours savePause, loadPauses and claimPause.`,
  )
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
