// The checks that `new Agent()` makes, and that a run makes again of its own options.
import { ConfigError } from '../../errors.js'
import { checkOptions } from '../../options/check-options.js'
import { checkDialects, settingsOf } from '../../output/options.js'
import { assertSchema } from '../../schema/standard.js'
import { targetsOf } from '../handoffs/handoff.js'
import { keepsPauses } from '../session/store.js'
import { checkTool, type Tool } from '../tools/tool.js'
import { HISTORY_RULES } from './option-rules.js'
import type { AnyOptions } from './options.js'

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

/** Refuses a tool that is incomplete, and two of one name. */
export function checkTools(tools: readonly Tool[]): void {
  const names = new Set<string>()
  for (const tool of tools) {
    checkTool(tool)
    if (names.has(tool.name)) {
      throw new ConfigError(`Two tools are named "${tool.name}". Rename one of them.`)
    }
    names.add(tool.name)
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
