import type { AbortScope } from '../abort-scope.js'
import type { Usage } from '../data/usage.js'
import type { AnyOptions } from './config/options.js'
import type { OutputContract } from './config/output-contract.js'
import type { Settings } from './config/settings.js'
import type { Emit } from './events.js'
import type { ReplyCall, RunState } from './run-state.js'
import type { ChatHooks } from './session/chat-hooks.js'
import type { Journal } from './session/journal.js'
import type { Relay } from './stream/relay.js'
import type { Trace } from './telemetry/telemetry.js'

/** A run's state, and the services that this process gives it. They can all be made anew. */
export interface Run {
  readonly state: RunState
  /** The run's own options, without its agent's. */
  readonly options: AnyOptions
  /** Those of the agent that has the run now. */
  readonly settings: Settings
  /** Those of each agent that has had it, from the first. Their guardrails and hooks all stay in force. */
  readonly agents: readonly Settings[]
  readonly output: OutputContract | undefined
  readonly scope: AbortScope
  readonly emit: Emit
  readonly trace: Trace | undefined
  readonly relay: Relay | undefined
  /** Told of tokens as they are spent, in a run that is another's tool. */
  readonly onUsage?: OnUsage | undefined
  /** Set in a run that `serveChat` started. */
  readonly chat?: ChatHooks | undefined
  /** Set in a run with a `sessionId`, once it may write to the conversation. */
  journal?: Journal | undefined
  /** Set during the turn that was resumed: its calls that were shown for approval, and not denied. */
  resumed?: ReadonlyMap<ReplyCall, ResumedCall> | undefined
}

export type OnUsage = (usage: Partial<Usage>) => void

/** A call that has been shown for approval, with its input validated again. */
export interface ResumedCall {
  input: unknown
  /** An equal input for `tool.start`, so that a listener which redacts it changes nothing. */
  inputToReport: unknown
  approved: boolean
}
