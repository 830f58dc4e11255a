import type { PendingCall } from '../../data/approval.js'
import { partsOf } from '../../data/history.js'
import { ApprovalRequiredError } from '../../errors.js'
import { newCallId } from '../../turn/call.js'
import { callHook } from '../hooks.js'
import type { Run } from '../run.js'
import { lastStep, type ReplyCall } from '../run-state.js'
import type { Tool } from '../tools/tool.js'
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

/** The error that ends a run whose calls wait, given the input of each of those. */
export function approvalRequired(
  run: Run,
  calls: ReplyCall[],
  inputs: ReadonlyMap<ReplyCall, unknown>,
): ApprovalRequiredError {
  const { earlier, messages } = run.state
  const recorded = lastStep(run.state).toolCalls
  const past = [...earlier, ...messages].flatMap(partsOf)
  const others = [...past.filter((part) => part.type === 'tool-call'), ...calls.filter(isServed)]
  const taken = new Set(['', ...others.map(({ toolCallId }) => toolCallId)])
  const pending = calls.flatMap((call, index): PendingCall[] => {
    if (isServed(call)) return []
    // Some servers give every call one id, and an approval must not fit a call that nobody saw.
    if (taken.has(call.toolCallId)) call.toolCallId = newCallId()
    const { toolCallId, toolName } = call
    taken.add(toolCallId)
    Object.assign(recorded[index] as object, { toolCallId })
    return [{ toolCallId, toolName, input: inputs.get(call) }]
  })
  return new ApprovalRequiredError(
    'The run is paused: the calls in `pending` need approval. Store `suspension`, and pass it to resumeApproval().',
    { pending, suspension: suspend(run) },
  )
}

function isServed({ served }: ReplyCall): boolean {
  return served !== undefined
}
