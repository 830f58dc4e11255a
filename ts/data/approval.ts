/** A tool call that waits for approval. */
export interface PendingCall {
  /** Its key in `approvals`. No other call that has waited in the conversation has it. */
  toolCallId: string
  toolName: string
  /** What `execute` will get: mended, validated and transformed. `pendingApprovals` gives its JSON form. */
  input: unknown
}

/**
 * A paused run, as plain JSON. Store it whole and unchanged. It holds the conversation and is
 * trusted when it is opened, so it must stay on the server.
 */
export type Suspension = {
  format: 'trueshape.suspension'
  version: number
  /** The agent that can resume it. */
  agentName: string
  /** Detects damage to `run`. It is no signature. */
  checksum: number
  /** The run's state. As text, it survives a database that reorders keys. */
  run: string
}

/** By `toolCallId`: `true` runs the call, and `false` or `{ denied: 'why' }` tells the model no. */
export type Approvals = Readonly<Record<string, boolean | { denied: string } | undefined>>

/**
 * How the id of a pause begins if no store saw a run stop there: one of version 1, or one that only
 * reserves a call's id. Such a pause belongs to the store that it is saved in.
 */
export const UNRECORDED = 'local-'
