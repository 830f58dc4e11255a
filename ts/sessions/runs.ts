// From what was appended to a conversation, in that order, to the history that a run is given.
import { pairResults, partsOf } from '../data/history.js'
import type { Message } from '../data/message.js'
import type { RunPiece } from '../data/session.js'

/** What one `append` added. Without a `runId` it is a whole run. */
export interface SavedEntry {
  messages: Message[]
  runId?: string
  isFirst?: boolean
}

/** A piece's `latestResults` are kept as a message, which any later result replaces on loading. */
export function entryOf(messages: readonly Message[], piece: RunPiece | undefined): SavedEntry {
  if (!piece) return { messages: messages as Message[] }
  const { runId, isFirst, latestResults } = piece
  const results: Message[] = latestResults[0] ? [{ role: 'tool', content: [...latestResults] }] : []
  return { runId, isFirst, messages: [...messages, ...results] }
}

/**
 * The entries of each run, in the order in which the runs were first saved, so that two runs at once
 * do not mix. A run whose first entry is not there, as after `clear`, is left out.
 */
export function groupByRun(entries: readonly SavedEntry[]): SavedEntry[][] {
  const runs = new Map<string | SavedEntry, SavedEntry[]>()
  for (const entry of entries) {
    const key = entry.runId ?? entry
    if (!runs.has(key) && (entry.isFirst || entry.runId === undefined)) runs.set(key, [])
    runs.get(key)?.push(entry)
  }
  return [...runs.values()]
}

/** The messages of one run. */
export function messagesOfRun(entries: readonly SavedEntry[]): Message[] {
  const messages = entries.flatMap((entry) => entry.messages)
  return entries[0]?.runId === undefined ? messages : pairResults(messages)
}

/**
 * How many of the oldest runs a cap leaves out. What stays starts at a user's message, and holds the
 * call of every result, as providers demand. A last run that is longer than the cap stays whole.
 */
export function runsPastCap(runs: readonly Message[][], maxMessages: number): number {
  const resultsWithoutCall = new Set<string>()
  let cut = 0
  let length = 0
  for (let index = runs.length - 1; index >= 0; index--) {
    const run = runs[index] as Message[]
    length += run.length
    if (cut > 0 && length > maxMessages) return cut
    for (const part of run.flatMap(partsOf).reverse()) {
      if (part.type === 'tool-result') resultsWithoutCall.add(part.toolCallId)
      if (part.type === 'tool-call') resultsWithoutCall.delete(part.toolCallId)
    }
    if (run[0]?.role === 'user' && resultsWithoutCall.size === 0) cut = index
  }
  return 0
}
