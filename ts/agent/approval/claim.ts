// A pause ends once: by the resume that claims it first, or by a new message in its conversation.
import { type PendingCall, type Suspension, UNRECORDED } from '../../data/approval.js'
import { extendDigest } from '../../data/digest.js'
import { partsOf } from '../../data/history.js'
import type { Message, Part } from '../../data/message.js'
import type { Claim, Pause, PauseStore, SessionStore } from '../../data/session.js'
import { SuspensionError } from '../../errors.js'
import { noticeText } from '../../wasm/prompts.js'
import { errorResult } from '../replay.js'
import type { Run } from '../run.js'
import { loadConversation } from '../session/conversation.js'
import { Journal } from '../session/journal.js'
import { askStore, keepsPauses } from '../session/store.js'
import { mismatch, type PausedRun, readSuspension } from './suspension.js'

/** How the pauses of `reserveId` begin. */
const RESERVED = `${UNRECORDED}call-`

/** A conversation's waiting pauses, oldest first. It has several only if runs paused side by side. */
export async function loadPauses(session: SessionStore, id: string): Promise<readonly Pause[]> {
  return keepsPauses(session) ? askStore('load the pauses', () => session.loadPauses(id)) : []
}

/** The suspension that waits at the end of a conversation. */
export async function waitingSuspension(
  session: SessionStore,
  sessionId: string,
): Promise<Suspension | undefined> {
  const suspensions = (await loadPauses(session, sessionId)).flatMap(
    (each) => each.suspension ?? [],
  )
  if (suspensions.length === 0) return undefined
  const history = await loadConversation(session, sessionId, [])
  return suspensions.filter((each) => placeIn(history, readSuspension(each)) !== 'overtaken').at(-1)
}

/** A message that came before the run had paused did not close its calls, but overtakes them too. */
function placeIn(
  history: readonly Message[],
  { state }: PausedRun,
): 'last' | 'overtaken' | 'absent' {
  const waiting = state.phase.reply.toolCalls.find(({ served }) => !served)
  const isWaiting = (part: Part) =>
    part.type === 'tool-call' && part.toolCallId === waiting?.toolCallId
  const turn = history.map((message) => partsOf(message).some(isWaiting)).lastIndexOf(true)
  if (turn < 0) return 'absent'
  return history.slice(turn).some(({ role }) => role === 'user') ? 'overtaken' : 'last'
}

/** The calls of a suspension that wait for a decision. */
export function pendingIn(suspension: Suspension): PendingCall[] {
  const calls = readSuspension(suspension).state.phase.reply.toolCalls
  return calls.flatMap(({ toolCallId, toolName, shown, served }) =>
    shown === undefined || served ? [] : { toolCallId, toolName, input: JSON.parse(shown) },
  )
}

/** Makes this run the only one that carries on from its pause, or throws a `SuspensionError`. */
export async function claimPause(
  { settings, state, scope }: Run,
  paused: PausedRun,
): Promise<void> {
  const { session, sessionId = paused.id } = settings
  if (!keepsPauses(session)) throw mismatch('The `session` store cannot claim a pause.')
  const place = state.saved && placeIn(await loadConversation(session, sessionId, []), paused)
  if (place === 'overtaken') throw alreadyUsed()
  if (paused.id.startsWith(UNRECORDED)) await savePause(session, sessionId, { id: paused.id })
  if (scope.reason) throw scope.reason
  const claim = await claimIn(session, sessionId, paused.id)
  if (claim === 'used') throw alreadyUsed()
  if (claim !== 'claimed') {
    throw mismatch(
      "The agent's `session` store never saw this pause, or it was cleared or has expired. To resume in another process, give the agents of both one store, such as postgresSession().",
    )
  }
  // As when the run paused on another agent's default store. It is then saved from its start.
  if (place === 'absent') state.saved = undefined
}

/** Records a pause as waiting. */
export async function savePause(session: SessionStore, sessionId: string, pause: Pause) {
  await askStore('save the pause', () => (session as PauseStore).savePause(sessionId, pause))
}

/**
 * Whether this is the first use of an id in the conversation, such as that of a call that waits. The
 * history cannot tell, since it may be capped or cleared, and another run may be using the id now.
 */
export async function reserveId(session: SessionStore, sessionId: string, usedId: string) {
  const id = `${RESERVED}${extendDigest(0, sessionId)}-${extendDigest(0, [usedId, sessionId])}`
  await savePause(session, sessionId, { id })
  return (await claimIn(session as PauseStore, sessionId, id)) === 'claimed'
}

/** Ends pauses that the conversation has moved past, and saves their waiting calls as not run. */
export async function closePauses(
  session: SessionStore,
  sessionId: string,
  pauses: readonly Pause[],
): Promise<void> {
  for (const { id, suspension } of pauses) {
    // Claimed here, the id would be lost to the run that is reserving it, or to a retry of that run.
    if (id.startsWith(RESERVED)) continue
    const claim = await claimIn(session as PauseStore, sessionId, id)
    if (claim !== 'claimed' || !suspension) continue
    const journal = new Journal(session, sessionId, readSuspension(suspension).state)
    await journal.closeTurn((call) => errorResult(call, noticeText('overtaken')))
  }
}

/** The error for a decision that comes too late. */
export function alreadyUsed(): SuspensionError {
  return new SuspensionError(
    'suspension_used',
    'No such call waits. Its run may have been resumed already, or its conversation may have gone on or been cleared. Nothing has run this time.',
  )
}

function claimIn(session: PauseStore, sessionId: string, pauseId: string): Promise<Claim> {
  return askStore('claim the pause', () => session.claimPause(sessionId, pauseId))
}
