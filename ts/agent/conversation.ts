import { AbortScope } from '../abort-scope.js'
import { isMessageList } from '../data/check-message.js'
import type { Message } from '../data/message.js'
import { AgentError, SessionError } from '../errors.js'
import type { Settings } from './config/settings.js'
import type { RunResult } from './result.js'

/** How long a save may go on once its run is aborted or out of time. */
const SAVE_GRACE_MS = 2000

/** The messages before this run. */
export async function loadConversation({
  session,
  sessionId,
}: Settings): Promise<readonly Message[]> {
  if (sessionId === undefined) return []
  let messages: readonly Message[]
  try {
    messages = await session.load(sessionId)
  } catch (cause) {
    if (cause instanceof AgentError) throw cause
    throw new SessionError(
      'session_unavailable',
      'The session store could not load the conversation. Check that it is reachable; `cause` has its own error.',
      { cause },
    )
  }
  if (isMessageList(messages)) return messages
  throw new SessionError(
    'session_corrupt',
    "The session store's load() did not give a list of messages. For an unknown id it must give [].",
  )
}

/**
 * Adds a finished run. The answer has been paid for, so the error of a failed save carries it.
 * A run that reports an abort must not turn up in the store later. So an abort waits briefly for
 * the save, and if the store stays silent the run fails with a `SessionError` instead.
 */
export async function saveConversation(
  { session, sessionId }: Settings,
  result: RunResult<unknown>,
  scope: AbortScope,
): Promise<void> {
  if (sessionId === undefined) return
  const saving = new AbortScope()
  scope.onAbort((reason) => saving.abortAfter(SAVE_GRACE_MS, () => reason))
  try {
    await saving.race(() => session.append(sessionId, result.messages))
  } catch (cause) {
    throw new SessionError(
      cause instanceof SessionError ? cause.code : 'session_unavailable',
      'The run succeeded, but the session store failed to save it, or did not answer. `result` has the answer, and `cause` says why.',
      { cause, result },
    )
  } finally {
    saving.close()
  }
}
