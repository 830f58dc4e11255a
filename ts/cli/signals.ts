import { constants } from 'node:os'
import { note } from './terminal.js'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** From now on, Ctrl+C and its kin abort the signal that this gives, and do not end the process. */
export function catchSignals(): AbortSignal {
  const stop = new AbortController()
  // The listeners stay, since npx passes on a Ctrl+C that the terminal has sent here too.
  for (const name of SIGNALS) process.on(name, () => stop.abort(name))
  return stop.signal
}

/** Lets signals end the process again. */
export function releaseSignals(): void {
  for (const name of SIGNALS) process.removeAllListeners(name)
}

/** Says that the signal of `catchSignals` stopped the work, and gives the exit code for it. */
export function reportStop(signal: AbortSignal): number {
  note('trueshape: Stopped.')
  return 128 + constants.signals[signal.reason as (typeof SIGNALS)[number]]
}
