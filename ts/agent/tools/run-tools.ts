// When each of a turn's calls runs: after it is saved, and after the calls that it depends on.
import type { ModelToolCall } from '../../data/provider.js'
import { ApprovalRequiredError, ToolError } from '../../errors.js'
import { noticeText } from '../../wasm/prompts.js'
import { pause, renameWaiting } from '../approval/pause.js'
import { admitHandoff } from '../handoffs/hand-over.js'
import { errorResult } from '../replay.js'
import type { Run } from '../run.js'
import { lastStep, type Reply, type ReplyCall } from '../run-state.js'
import { renameReusable } from '../session/call-ids.js'
import { type CheckedCall, checkCall, type ValidCall } from './check-call.js'
import { serveCall } from './serve-call.js'
import type { Tool } from './tool.js'

/**
 * Serves a turn's calls, and puts each result in its call and its step. A call that has a result is
 * left alone. If any must wait for approval, it throws once the others have ended.
 */
export async function runTools(run: Run, reply: Reply): Promise<void> {
  const recorded = lastStep(run.state).toolCalls
  let checked = await Promise.all(
    recorded.flatMap((each, index) => {
      const call = reply.toolCalls[index] as ReplyCall
      return call.served ? [] : checkCall(run, call, each)
    }),
  )
  if (!run.resumed) checked = await admitHandoff(run, checked)
  const waiting = waitingAmong(checked)
  renameReusable(run, checked)
  await renameWaiting(run, waiting)
  if (run.scope.reason) throw run.scope.reason

  // A turn of nothing but refused calls does nothing that a later run must know of.
  if (run.journal && (run.state.saved?.results || checked.some((each) => 'tool' in each))) {
    const standIns = checked.map((each) => {
      if ('refusal' in each) return errorResult(each.call, each.refusal)
      return errorResult(each.call, noticeText(waiting.has(each) ? 'waiting' : 'outcome-unknown'))
    })
    await run.journal.openTurn(reply, standIns)
  }
  const ready = checked.filter((each) => 'refusal' in each || !waiting.has(each))
  await serveInOrder(run, reply, new Map(ready.map((each) => [each.call, each])))
  if (waiting.size > 0) throw await pause(run, [...waiting])
}

/** The calls that lack approval, and those behind them: a receipt must not go before its payment. */
function waitingAmong(checked: CheckedCall[]): Set<ValidCall> {
  const waiting = new Set<ValidCall>()
  for (const each of checked) {
    if ('refusal' in each) continue
    const isBehind = waiting.size > 0 && each.call.shown === undefined
    if (!each.approved || isBehind) waiting.add(each)
  }
  return waiting
}

/** Calls run side by side, but for those behind an approval and those of a tool that is not concurrent. */
async function serveInOrder(run: Run, reply: Reply, ready: Map<ReplyCall, CheckedCall>) {
  const step = lastStep(run.state)
  const failures: unknown[] = []

  async function serve(checked: CheckedCall, after: Promise<boolean>[]): Promise<void> {
    const { call, recorded } = checked
    const mayRun = after.length === 0 || !(await Promise.all(after)).includes(false)
    if (run.scope.reason || (after.length > 0 && failures.length > 0)) return
    const { thrown, ...served } = await serveCall(
      run,
      mayRun ? checked : { call, recorded, refusal: noticeText('earlier-call-failed') },
    )
    call.served = served
    step.toolResults = reply.toolCalls.flatMap((each) => each.served?.result ?? [])
    await run.journal?.saveResult(reply, call)
    if (thrown) failIfFatal(run, call, thrown.cause)
  }

  const ends: Promise<unknown>[] = []
  const lastOfTool = new Map<Tool, Promise<boolean>>()
  /** Whether all the calls so far that needed approval got it, and succeeded. */
  let approvalsHeld: Promise<boolean> | undefined
  for (const call of reply.toolCalls) {
    const checked = ready.get(call)
    const tool = checked && 'tool' in checked ? checked.tool : undefined
    const after = tool ? [lastOfTool.get(tool), call.shown === undefined && approvalsHeld] : []
    const end = Promise.resolve(
      checked &&
        serve(
          checked,
          after.filter((each) => !!each),
        ),
    )
      .catch((error) => failures.push(error))
      .then(() => true)
    ends.push(end)
    if (tool?.concurrent === false) lastOfTool.set(tool, end)
    if (call.shown !== undefined) {
      approvalsHeld = Promise.all([approvalsHeld, end]).then(
        ([held = true]) => held && !!call.served && !call.served.result.isError,
      )
    }
  }
  // Every call ends before the run can fail, so that no side effect goes on unseen.
  await Promise.all(ends)
  if (failures.length > 0) throw failures[0]
  if (run.scope.reason) throw run.scope.reason
}

function failIfFatal({ settings }: Run, { toolName, toolCallId }: ModelToolCall, cause: unknown) {
  const fail = (why: string) =>
    new ToolError(`Tool "${toolName}" ${why}`, { toolName, toolCallId, cause })
  // Told of it, the model would only start the inner run again, and nobody would ever be asked.
  if (cause instanceof ApprovalRequiredError) {
    throw fail('ran an agent that paused for approval. Give `needsApproval` to this tool instead.')
  }
  if (settings.onToolError === 'throw') {
    throw fail("failed; see `cause`. To let the model handle it, set onToolError to 'return'.")
  }
}
