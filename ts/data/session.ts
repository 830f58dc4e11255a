import type { Suspension } from './approval.js'
import type { Message, ToolResultPart } from './message.js'

/**
 * Where conversations are kept. A throw that is not a `SessionError` reaches the caller as one, with
 * the code `session_unavailable`. An agent with approvals needs the methods of `PauseStore` too.
 */
export interface SessionStore extends Partial<PauseStore> {
  /** Set if `load` gives only about this many of the newest messages. */
  readonly maxMessages?: number | undefined
  /** The conversation's messages, oldest first. An unknown id has none. */
  load(id: string): readonly Message[] | Promise<readonly Message[]>
  /**
   * Adds messages, all of them or none. A promise is awaited. A run without tools appends once. A run
   * with tools appends as it goes, and says so in `piece`, which a store may ignore.
   */
  append(id: string, messages: readonly Message[], piece?: RunPiece): unknown
  /** Forgets the conversation. */
  clear(id: string): unknown
}

/** Says that the messages of an `append` are a part of a run. */
export interface RunPiece {
  runId: string
  isFirst: boolean
  /** What `load` may give for these calls, until a later piece has another result for them. */
  latestResults: readonly ToolResultPart[]
}

/** Where runs that wait for approval are kept, so that each is resumed once. */
export interface PauseStore {
  /** Records a pause as waiting. One that has been claimed stays claimed. */
  savePause(id: string, pause: Pause): unknown
  /** The conversation's waiting pauses, oldest first. */
  loadPauses(id: string): readonly Pause[] | Promise<readonly Pause[]>
  /** Ends a pause's waiting in one atomic step. Of all callers, only one gets `'claimed'`. */
  claimPause(id: string, pauseId: string): Claim | Promise<Claim>
}

/** A run that waits for approval. */
export interface Pause {
  id: string
  /** Absent for a run without a `sessionId`, of which a store keeps nothing but this id. */
  suspension?: Suspension
}

/** `used` if the pause was claimed before, and `unknown` if it was never saved or has been cleared. */
export type Claim = 'claimed' | 'used' | 'unknown'

/** Marks an `append` of ours, which a store may borrow. Registered, since a program may load us twice. */
const READS_PIECES = /* @__PURE__ */ Symbol.for('trueshape.readsPieces')

/** Notes that a store keeps the pieces of each run together. */
export function markKeepingRunsApart<Store extends SessionStore>(store: Store): Store {
  Reflect.set(store.append, READS_PIECES, true)
  return store
}

/** Whether a store is known to keep the pieces of each run together. */
export function keepsRunsApart(store: SessionStore): boolean {
  return READS_PIECES in store.append
}
