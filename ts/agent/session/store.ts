// A session store may be the user's own, and so may lack methods or throw.
import type { PauseStore, SessionStore } from '../../data/session.js'
import { AgentError, SessionError } from '../../errors.js'
import { hasMethods } from '../../options/check-options.js'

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
