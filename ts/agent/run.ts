import type { AbortScope } from '../abort-scope.js'
import type { Emit } from './events.js'
import type { AnyOptions } from './options.js'
import type { OutputContract } from './output-contract.js'
import type { ReplyCall, RunState } from './run-state.js'
import type { Settings } from './settings.js'
import type { Relay } from './stream/relay.js'
import type { Trace } from './telemetry.js'

/** A run's state, and the services that this process gives it. They can all be made anew. */
export interface Run {
  readonly state: RunState
  /** The run's own options, without its agent's. */
  readonly options: AnyOptions
  readonly settings: Settings
  readonly output: OutputContract | undefined
  readonly scope: AbortScope
  readonly emit: Emit
  readonly trace: Trace | undefined
  readonly relay: Relay | undefined
  /** The calls that waited when the run was resumed, and were not denied. */
  resumed?: ReadonlyMap<ReplyCall, ResumedCall>
}

/** A call that has been shown for approval, with its input validated again. */
export interface ResumedCall {
  input: unknown
  approved: boolean
}
