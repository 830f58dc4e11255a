import { ApprovalRequiredError } from '../../errors.js'
import { newCallId, newRunId } from '../../turn/call.js'
import { callHook } from '../hooks.js'
import type { Run } from '../run.js'
import type { ReplyCall } from '../run-state.js'
import { takenCallIds } from '../session/call-ids.js'
import type { ValidCall } from '../tools/check-call.js'
import type { Tool } from '../tools/tool.js'
import { reserveId, savePause } from './claim.js'
import { shownJson, suspend } from './suspension.js'

/** Asks the tool whether a valid call must wait. If so, notes in the call what is to be shown. */
export function mustWait(run: Run, tool: Tool, call: ReplyCall, input: unknown): Promise<boolean> {
  const { needsApproval } = tool
  const options = { context: run.settings.context, signal: run.scope.signal }
  return callHook(`\`needsApproval\` of tool "${tool.name}"`, async () => {
    const needed =
      typeof needsApproval === 'function' ? await needsApproval(input as never, options) : true
    // A function that forgets to answer must not let a call through.
    if (needed !== false) call.shown = shownJson(input)
    return needed !== false
  })
}

/** Some servers give every call one id, and an approval must not fit a call that nobody saw. */
export async function renameWaiting(run: Run, waiting: ReadonlySet<ValidCall>) {
  const { state, settings } = run
  // Once the turn is saved, its ids have been shown.
  if (waiting.size === 0 || state.saved?.results) return
  const { session, sessionId } = settings
  const taken = takenCallIds(run).add('')
  for (const { call, recorded } of waiting) {
    const isFree =
      !taken.has(call.toolCallId) &&
      (sessionId === undefined || (await reserveId(session, sessionId, call.toolCallId)))
    if (!isFree) call.toolCallId = recorded.toolCallId = newCallId()
  }
}

/** Records the pause in the agent's store, and gives the error that ends the run. */
export async function pause(run: Run, waiting: ValidCall[]): Promise<ApprovalRequiredError> {
  const { session, sessionId } = run.settings
  const id = newRunId()
  const suspension = suspend(run, id)
  const stored = sessionId === undefined ? { id } : { id, suspension }
  await savePause(session, sessionId ?? id, stored)
  const pending = waiting
    .filter(({ approved }) => !approved)
    .map(({ call: { toolCallId, toolName }, input }) => ({ toolCallId, toolName, input }))
  return new ApprovalRequiredError(
    'The run is paused: the calls in `pending` need approval. Pass the decision to resumeApproval(), with `{ sessionId }` or with `suspension`.',
    { pending, suspension },
  )
}
