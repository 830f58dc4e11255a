// Reads a session store, which may be the user's own, and so may throw or give anything.
import { isMessageList } from '../../data/check-message.js'
import { pairResults, partsOf } from '../../data/history.js'
import type { Message } from '../../data/message.js'
import type { PauseStore, SessionStore } from '../../data/session.js'
import { AgentError, SessionError } from '../../errors.js'
import { hasMethods } from '../../options/check-options.js'
import { noticeText } from '../../wasm/prompts.js'
import { errorResult } from '../replay.js'

/** Whether a store has what an agent with approvals needs. */
export function keepsPauses(session: SessionStore): session is SessionStore & PauseStore {
  return hasMethods(session, 'savePause', 'loadPauses', 'claimPause')
}

/** Makes one call of a store. `action` completes "The session store could not …". */
export async function askStore<Result>(
  action: string,
  call: () => Result,
): Promise<Awaited<Result>> {
  try {
    return await call()
  } catch (cause) {
    if (cause instanceof AgentError) throw cause
    throw new SessionError(
      'session_unavailable',
      `The session store could not ${action}. Check that it is reachable; \`cause\` has its own error.`,
      { cause },
    )
  }
}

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
  return pairResults(messages, (call) =>
    answered.has(call.toolCallId) ? undefined : errorResult(call, noticeText('outcome-unknown')),
  )
}
