import type { Path } from './issue.js'

/** Where a value goes in the innermost open container. `null` is the root. */
export type PatchKey = string | number | null

/**
 * One step in building a partial answer. Patches drive a stack, so none repeats a path:
 * `open` starts an object, a list or a string, `append` grows the open string, `close` finishes
 * the innermost open value, and `set` gives a finished one, with the paths of any dates in it.
 */
export type OutputPatch =
  | [type: 'open', key: PatchKey, empty: Record<string, never> | [] | '']
  | [type: 'set', key: PatchKey, value: unknown, dates?: Path[]]
  | [type: 'append', text: string]
  | [type: 'close']

/** Takes patches as calls, which spares making an array of each. */
export interface PatchSink {
  /** All earlier patches are void. */
  reset(): void
  open(key: PatchKey, empty: Record<string, never> | [] | ''): void
  set(key: PatchKey, value: unknown, dates?: Path[]): void
  append(text: string): void
  close(): void
}
