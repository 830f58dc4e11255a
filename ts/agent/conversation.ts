import { AgentError, SessionError } from '../errors.js'
import type { Message } from '../model/message.js'
import { isMessage } from './check-options.js'
import type { RunResult } from './result.js'
import type { Settings } from './settings.js'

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
  if (Array.isArray(messages) && messages.every(isMessage)) return messages
  throw new SessionError(
    'session_corrupt',
    "The session store's load() did not give a list of messages. For an unknown id it must give [].",
  )
}

/** Adds a finished run. The answer has been paid for, so a failure carries it. */
export async function saveConversation(
  { session, sessionId }: Settings,
  result: RunResult<unknown>,
): Promise<void> {
  if (sessionId === undefined) return
  try {
    await session.append(sessionId, result.messages)
  } catch (cause) {
    throw new SessionError(
      cause instanceof SessionError ? cause.code : 'session_unavailable',
      "The run succeeded, but the session store could not save it. `result` has the answer, and `cause` the store's own error.",
      { cause, result },
    )
  }
}
