import { partsOf } from '../../data/history.js'
import { keepsRunsApart } from '../../data/session.js'
import { isRandomId, newCallId } from '../../turn/call.js'
import type { Run } from '../run.js'
import type { CheckedCall } from '../tools/check-call.js'

/** The ids of the calls that a run has loaded or made in earlier turns. */
export function takenCallIds({ state }: Run): Set<string> {
  const past = [...state.earlier, ...state.messages].flatMap(partsOf)
  return new Set(past.flatMap((part) => (part.type === 'tool-call' ? part.toolCallId : [])))
}

/**
 * In a store of the user's own, only its id ties a result to its call. So a call gets a new id if
 * another run may use the same one. The id of a call that needs approval is reserved in the store.
 */
export function renameReusable(run: Run, checked: readonly CheckedCall[]): void {
  const { state, journal, settings } = run
  if (!journal || state.saved?.results || keepsRunsApart(settings.session)) return
  const taken = takenCallIds(run)
  for (const { call, recorded } of checked) {
    const isOwn = isRandomId(call.toolCallId, call.toolName) && !taken.has(call.toolCallId)
    if (!isOwn && call.shown === undefined) call.toolCallId = recorded.toolCallId = newCallId()
  }
}
