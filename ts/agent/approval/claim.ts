// A pause ends once: by the resume that claims it first, or by a new message in its conversation.
import { type PendingCall, type Suspension, UNRECORDED } from '../../data/approval.js'
import type { Claim, Pause, PauseStore, SessionStore } from '../../data/session.js'
import { SuspensionError } from '../../errors.js'
import { noticeText } from '../../wasm/prompts.js'
import { errorResult } from '../replay.js'
import type { Run } from '../run.js'
import { askStore, keepsPauses } from '../session/conversation.js'
import { Journal } from '../session/journal.js'
import { mismatch, type PausedRun, readSuspension } from './suspension.js'

/** A conversation's waiting pauses, oldest first. It has several only if runs paused side by side. */
export async function loadPauses(session: SessionStore, id: string): Promise<readonly Pause[]> {
  return keepsPauses(session) ? askStore('load the pauses', () => session.loadPauses(id)) : []
}

/** The suspension of a conversation's newest pause. */
export async function waitingSuspension(
  session: SessionStore,
  sessionId: string,
): Promise<Suspension | undefined> {
  return (await loadPauses(session, sessionId)).filter((each) => each.suspension).at(-1)?.suspension
}

/** The calls of a suspension that wait for a decision. */
export function pendingIn(suspension: Suspension): PendingCall[] {
  const calls = readSuspension(suspension).state.phase.reply.toolCalls
  return calls.flatMap(({ toolCallId, toolName, shown, served }) =>
    shown === undefined || served ? [] : { toolCallId, toolName, input: JSON.parse(shown) },
  )
}

/** Makes this run the only one that carries on from its pause, or throws a `SuspensionError`. */
export async function claimPause({ settings, state }: Run, paused: PausedRun): Promise<void> {
  const { session, sessionId = paused.id } = settings
  if (!keepsPauses(session)) throw mismatch('The `session` store cannot claim a pause.')
  const waiting = await loadPauses(session, sessionId)
  const place = waiting.findIndex(({ id }) => id === paused.id)
  // Otherwise an older pause would become the newest, and a second click would approve it too.
  await closePauses(session, sessionId, waiting.slice(0, Math.max(place, 0)))
  if (paused.id.startsWith(UNRECORDED)) {
    await askStore('save the pause', () => session.savePause(sessionId, { id: paused.id }))
  }
  const claim = await claimIn(session, sessionId, paused.id)
  if (claim === 'used') throw alreadyUsed()
  if (claim !== 'claimed') {
    throw mismatch(
      "The agent's `session` store never saw this pause, or it was cleared or has expired. To resume in another process, give the agents of both one store, such as postgresSession().",
    )
  }
  // The run paused on another agent's default store, so this one has none of its messages.
  if (place < 0) state.saved = undefined
}

/** Ends pauses that the conversation has moved past, and saves their waiting calls as not run. */
export async function closePauses(
  session: SessionStore,
  sessionId: string,
  pauses: readonly Pause[],
): Promise<void> {
  for (const { id, suspension } of pauses) {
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
    'These calls no longer wait: the run has been resumed, or the conversation has gone on. Nothing has run this time.',
  )
}

function claimIn(session: PauseStore, sessionId: string, pauseId: string): Promise<Claim> {
  return askStore('claim the pause', () => session.claimPause(sessionId, pauseId))
}
