import { existsSync, readFileSync } from 'node:fs'

/** The most memory that this process has had resident. */
export function peakBytes() {
  // On Linux `maxRSS` starts at the size of the parent process.
  if (!existsSync('/proc/self/status')) return process.resourceUsage().maxRSS * 1024
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]) * 1024
}
