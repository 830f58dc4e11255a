// The summary of the messages that `history` leaves out: how it is made, sent and stored.
//
// It is stored in its conversation, as a message that only trueshape reads. So it works with any store,
// goes when the conversation is cleared, and reads the same in every process, which keeps prompt caches
// useful. That form is described in docs/history.md and outlives releases.
import { extendDigest } from '../../data/digest.js'
import { copyMessage, mapParts, partsOf } from '../../data/history.js'
import { toDisplayJson } from '../../data/json.js'
import type { Message, Part } from '../../data/message.js'
import { noticeText } from '../../wasm/prompts.js'
import type { HistoryOptions } from '../config/options.js'
import type { Run } from '../run.js'
import { askStore } from '../session/conversation.js'

const PROVIDER = 'trueshape.summary'
const VERSION = 1

/** How many of the last summarised messages identify where a summary ends. */
const ANCHOR_LENGTH = 4

/** A summary of the first `count` messages of the conversation. */
export interface Summary {
  text: string
  count: number
}

export function isStoredSummary(message: Message): boolean {
  const [part] = partsOf(message)
  return part?.type === 'reasoning' && part.provider === PROVIDER
}

/** The newest summary among what a store gave. `history` is the rest of that. */
export function findSummary(loaded: readonly Message[], history: Message[]): Summary | undefined {
  const stored = loaded.filter(isStoredSummary).flatMap(partsOf).at(-1)
  const { version, text, count, anchor } = Object(stored?.type === 'reasoning' && stored.data)
  if (version !== VERSION || typeof text !== 'string') return undefined
  if (count <= history.length && anchorAt(history, count) === anchor) return { text, count }
  // A store with a cap has moved the messages. If in doubt, some are summarised twice, and none skipped.
  const end = history.findIndex((_, index) => anchorAt(history, index + 1) === anchor)
  return { text, count: end + 1 }
}

export async function saveSummary({ settings, state }: Run, { text, count }: Summary) {
  const { session, sessionId } = settings
  // The run's own input is not in the store yet, and never will be if the run fails.
  if (sessionId === undefined || count > state.earlier.length) return
  const data = { version: VERSION, text, count, anchor: anchorAt(state.earlier, count) }
  const content: Part[] = [{ type: 'reasoning', provider: PROVIDER, data }]
  await askStore('save the summary', () =>
    session.append(sessionId, [{ role: 'assistant', content }]),
  )
}

/** Asks the user's `summarize` for a text that stands for an earlier summary and these messages. */
export async function summarize(
  { settings: { context }, scope: { signal } }: Run,
  history: HistoryOptions,
  earlier: Summary | undefined,
  messages: readonly Message[],
): Promise<string> {
  const given = withSummary(earlier, messages).map(copyMessage)
  const text = await history.summarize?.(given, { context, signal })
  if (typeof text === 'string' && text.trim() !== '') return text
  throw new TypeError('`history.summarize` must return a text.')
}

/**
 * The messages, with the summary at the start of the first. It is made of what users and tools wrote,
 * so it is quoted, and kept out of the system prompt.
 */
export function withSummary(summary: Summary | undefined, messages: readonly Message[]): Message[] {
  if (!summary) return [...messages]
  const text = `${noticeText('summary')}\n${JSON.stringify(summary.text)}\n\n`
  const [first, ...rest] = messages
  // Some chat templates refuse two user's messages in a row.
  if (first?.role !== 'user') return [{ role: 'user', content: text }, ...messages]
  return [{ ...first, content: [{ type: 'text', text }, ...partsOf(first)] }, ...rest]
}

/** An exchange with its long parts cut, or else one huge result would fail every later summary. */
export function shortened(messages: readonly Message[], maxTokens: number): Message[] {
  const length = Math.floor(maxTokens / messages.flatMap(partsOf).length)
  const cut = (text: string) =>
    text.length > length ? `${text.slice(0, length).replace(/\p{Surrogate}$/u, '')}…` : text
  const cutJson = (value: unknown) => {
    const json = toDisplayJson(value)
    return json.length > length ? { start: cut(json) } : value
  }
  return messages.map((message) =>
    mapParts({ ...message, content: partsOf(message) }, (part) => {
      if (part.type === 'text') return { ...part, text: cut(part.text) }
      if (part.type === 'tool-call') return { ...part, input: cutJson(part.input) }
      if (part.type === 'tool-result') return { ...part, output: cutJson(part.output) }
      return part.type === 'file'
        ? { type: 'text', text: `[${part.filename ?? part.mediaType}]` }
        : part
    }),
  )
}

function anchorAt(history: readonly Message[], count: number): number {
  const parts = history.slice(Math.max(0, count - ANCHOR_LENGTH), count).flatMap(partsOf)
  const markOf = (part: Part) =>
    'text' in part ? part.text : 'toolCallId' in part && part.toolCallId
  return extendDigest(0, parts.map(markOf))
}
