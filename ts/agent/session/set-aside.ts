// A chat stores a message whose reply failed. If a provider then refuses that message, every later run
// would fail too. A store only grows, so a note is added that takes the message out of the conversation.
// Its form is described in docs/chat.md and outlives releases.
import { partsOf } from '../../data/history.js'
import type { Message } from '../../data/message.js'

const PROVIDER = 'trueshape.set-aside'

/** The note that sets aside the messages with these ids. */
export function setAsideNote(ids: string[]): Message {
  const data = { version: 1, ids }
  return { role: 'assistant', content: [{ type: 'reasoning', provider: PROVIDER, data }] }
}

/** What a store gave, without such notes and the messages that they name. */
export function withoutSetAside(messages: readonly Message[]): Message[] {
  const ids = new Set(messages.flatMap((message) => idsIn(message) ?? []))
  return messages.filter((message) => !idsIn(message) && !ids.has(message.id as string))
}

function idsIn(message: Message): string[] | undefined {
  const [part] = partsOf(message)
  const isNote = part?.type === 'reasoning' && part.provider === PROVIDER
  return isNote ? Object(part.data).ids : undefined
}
