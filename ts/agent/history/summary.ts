// The summary of the messages that `history` leaves out: how it is made, sent and stored.
//
// It is stored in its conversation, as a note. So it goes when the conversation is cleared, and reads the
// same in every process, which keeps prompt caches useful.
import { extendDigest } from '../../data/digest.js'
import { copyMessage, partsOf } from '../../data/history.js'
import type { Message, Part } from '../../data/message.js'
import { noticeText } from '../../wasm/prompts.js'
import type { HistoryOptions } from '../config/options.js'
import { prepareStep } from '../hooks.js'
import type { Run } from '../run.js'
import { NOTE_VERSION, note, noteIn } from '../session/notes.js'
import { askStore } from '../session/store.js'

/** A summary of the first `count` messages of the conversation. */
export interface Summary {
  text: string
  count: number
}

export function isStoredSummary(message: Message): boolean {
  return noteIn(message, 'summary') !== undefined
}

/** The newest summary among what a store gave. `history` is the rest of that. */
export function findSummary(loaded: readonly Message[], history: Message[]): Summary | undefined {
  const stored = loaded.flatMap((message) => noteIn(message, 'summary') ?? []).at(-1)
  const { version, text, count, digest } = Object(stored)
  // If the store's owner has changed or removed messages, it no longer stands for them.
  const holds = version === NOTE_VERSION && digestOfFirst(history, count) === digest
  return holds ? { text, count } : undefined
}

export async function saveSummary({ settings, state }: Run, { text, count }: Summary) {
  const { session, sessionId } = settings
  // The run's own input is not in the store yet, and never will be if the run fails.
  if (sessionId === undefined || count > state.earlier.length) return
  const content = [note('summary', { text, count, digest: digestOfFirst(state.earlier, count) })]
  await askStore('save the summary', async () => {
    // A summary takes a while, and must not bring back a conversation that was cleared meanwhile.
    if ((await session.load(sessionId)).length === 0) return
    await session.append(sessionId, [{ role: 'assistant', content }])
  })
}

/** Asks the user's `summarize` for a text that stands for an earlier summary and these messages. */
export async function summarize(
  run: Run,
  history: HistoryOptions,
  earlier: Summary | undefined,
  messages: readonly Message[],
): Promise<string> {
  const { model, tools, context } = run.settings
  // What `prepareStep` keeps from one model must be kept from the one that summarises.
  const plan = { model, tools, toolChoice: undefined, messages: withSummary(earlier, messages) }
  const given = (await prepareStep(run, 'summary', plan)).messages.map(copyMessage)
  const text = await history.summarize?.(given, { context, signal: run.scope.signal })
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

function digestOfFirst(history: readonly Message[], count: number): number {
  const parts = history.slice(0, count).flatMap(partsOf)
  const markOf = (part: Part) =>
    'text' in part ? part.text : 'toolCallId' in part && part.toolCallId
  return extendDigest(0, parts.map(markOf))
}
