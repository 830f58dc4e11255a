// Reads a conversation from a store, which may be the user's own, and so may give anything.
import { isMessageList } from '../../data/check-message.js'
import { pairResults, partsOf } from '../../data/history.js'
import type { Message } from '../../data/message.js'
import type { SessionStore } from '../../data/session.js'
import { SessionError } from '../../errors.js'
import { noticeText } from '../../wasm/prompts.js'
import { errorResult } from '../replay.js'
import { withoutSetAside } from './notes.js'
import { askStore } from './store.js'

/** The messages before a run with this input, with a result for every call. */
export async function loadConversation(
  session: SessionStore,
  sessionId: string,
  input: readonly Message[],
): Promise<readonly Message[]> {
  const messages = await askStore('load the conversation', () => session.load(sessionId))
  if (!isMessageList(messages)) {
    throw new SessionError(
      'session_corrupt',
      "The session store's load() did not give a list of messages. For an unknown id it must give [].",
    )
  }
  // An input may begin with the results of calls that the caller stored and ran.
  const firstOwnTurn = input.findIndex(({ role }) => role === 'assistant')
  const given = input.slice(0, firstOwnTurn < 0 ? undefined : firstOwnTurn).flatMap(partsOf)
  const answered = new Set(given.map((part) => part.type === 'tool-result' && part.toolCallId))
  return pairResults(withoutSetAside(messages), (call) =>
    answered.has(call.toolCallId) ? undefined : errorResult(call, noticeText('outcome-unknown')),
  )
}
