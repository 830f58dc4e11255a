import type { AbortScope } from '../abort-scope.js'
import type { Emit } from './events.js'
import type { OutputContract } from './output-contract.js'
import type { RunState } from './run-state.js'
import type { Settings } from './settings.js'
import type { Relay } from './stream/relay.js'
import type { Trace } from './telemetry.js'

/** A run's state, and the services that this process gives it. They can all be made anew. */
export interface Run {
  readonly state: RunState
  readonly settings: Settings
  readonly output: OutputContract | undefined
  readonly scope: AbortScope
  readonly emit: Emit
  readonly trace: Trace | undefined
  readonly relay: Relay | undefined
}
