import { ConfigError } from '../../errors.js'
import { CHECKED_ELSEWHERE, checkOptions, field, TEXT } from '../../options/check-options.js'
import { agentConfigs } from '../config/agent-configs.js'
import type { AnyOptions } from '../config/options.js'
import type { Tool } from '../tools/tool.js'

/** An `Agent` whose tools accept this context. */
interface AgentFor<Context> {
  readonly name: string
  asTool(options: never): Tool<never, Context>
}

/** An agent that may take over a run. */
export type Handoff<Context = unknown> =
  | AgentFor<Context>
  | {
      agent: AgentFor<Context>
      /** Tells the model when to hand over. */
      description?: string
      /** The default is `transfer_to_` and the agent's name. */
      toolName?: string
    }

/** A list of handoffs. A function lets two agents name each other, and is called in each run. */
export type Handoffs<Context = unknown> =
  readonly Handoff<Context>[] | (() => readonly Handoff<Context>[])

/** A handoff that has been checked. */
export interface HandoffTarget {
  config: AnyOptions
  description: string | undefined
  toolName: string
}

const RULES = { agent: CHECKED_ELSEWHERE, description: TEXT, toolName: TEXT }

/** Reads a list of handoffs, or throws a `ConfigError`. */
export function targetsOf(handoffs: unknown): HandoffTarget[] {
  if (!Array.isArray(handoffs)) throw new ConfigError('`handoffs` must give a list of agents.')
  const names = new Set<unknown>()
  return handoffs.map((handoff, index) => {
    const entry = field(handoff, 'agent') ? handoff : { agent: handoff }
    checkOptions(entry, RULES, `handoffs[${index}]`)
    const config = agentConfigs.get(entry.agent)
    if (!config) {
      throw new ConfigError(
        `\`handoffs[${index}]\` must be an Agent of this copy of trueshape, or { agent, description }.`,
      )
    }
    // A paused run finds its agent again by name.
    if (names.has(config.name)) {
      throw new ConfigError(`Two agents in \`handoffs\` are named "${config.name}". Rename one.`)
    }
    names.add(config.name)
    // `請求` and `配送` both lose all their letters, so their places tell them apart.
    const letters = `${config.name}`.replace(/[^\w-]+/g, '_').slice(0, 48)
    const suffix = /[^ -~]/.test(`${config.name}`) ? `${letters}_${index + 1}` : letters
    const { description, toolName = `transfer_to_${suffix}`.replace(/_+/g, '_') } = entry
    return { config, description, toolName }
  })
}
