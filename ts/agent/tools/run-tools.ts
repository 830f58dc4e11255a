import type { Message } from '../../data/message.js'
import type { ModelToolCall } from '../../data/provider.js'
import type { Step } from '../../data/step.js'
import type { Usage } from '../../data/usage.js'
import { ApprovalRequiredError, ToolError } from '../../errors.js'
import { readArguments } from '../../turn/arguments.js'
import { noticeText, toolArgumentsText } from '../../wasm/prompts.js'
import { approvalRequired, mustWait } from '../approval/pause.js'
import { errorResult, objectIn, replayOf } from '../replay.js'
import { sumUsage } from '../result.js'
import type { Run } from '../run.js'
import { lastStep, type Reply, type ReplyCall, type RunState, type Served } from '../run-state.js'
import { traceTool } from '../telemetry/tracing.js'
import type { Tool } from './tool.js'
import { toolOutput } from './tool-output.js'

type RecordedCall = Step['toolCalls'][number]

/** How a call ended, with what its tool threw, which a run's state cannot hold. */
type Ended = Served & { thrown?: { cause: unknown } }

/**
 * Serves a turn's calls side by side, and puts each result in its call and its step. A call that
 * has a result is left alone. If any must wait for approval, it throws once the others have ended.
 */
export async function runTools(run: Run, reply: Reply): Promise<void> {
  const step = lastStep(run.state)
  const waiting = new Map<ReplyCall, unknown>()
  // Every call ends before the run can fail, so that no side effect goes on unseen.
  const settled = await Promise.allSettled(
    reply.toolCalls.map(async (call, index) => {
      if (call.served) return
      const outcome = await serveCall(run, call, step.toolCalls[index] as RecordedCall)
      if ('waitsWith' in outcome) return void waiting.set(call, outcome.waitsWith)
      const { thrown, ...served } = outcome
      call.served = served
      step.toolResults = reply.toolCalls.flatMap((each) => each.served?.result ?? [])
      if (thrown) failIfFatal(run, call, thrown.cause)
    }),
  )
  for (const each of settled) if (each.status === 'rejected') throw each.reason
  if (waiting.size > 0) throw approvalRequired(run, reply.toolCalls, waiting)
}

/** The last step's calls and results as messages. Providers demand a result for every call. */
export function turnMessages(state: RunState, reply: Reply): Message[] {
  const results = reply.toolCalls.map(
    (call) => call.served?.result ?? errorResult(call, noticeText('unfinished')),
  )
  const messages = replayOf(reply, lastStep(state))
  messages.push({ role: 'tool', content: results })
  // Few APIs take a file inside a result, and all that take files take them from the user.
  const files = reply.toolCalls.flatMap(({ served }) => served?.files ?? [])
  if (files.length > 0) messages.push({ role: 'user', content: files })
  return messages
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

async function serveCall(
  run: Run,
  call: ReplyCall,
  recorded: RecordedCall,
): Promise<Ended | { waitsWith: unknown }> {
  const { toolCallId, toolName } = call
  const refuse = (message: string): Served => ({ result: errorResult(call, message), ran: false })
  if (toolName === run.output?.answerTool) return refuse(noticeText('answer-too-early'))

  const { tools, mend, limits } = run.settings
  const tool = call.notRun ? undefined : tools.find(({ name }) => name === toolName)
  const resumed = run.resumed?.get(call)
  const read =
    tool && !resumed
      ? await readArguments(call, tool.inputSchema, { mend, limits, undo: call.undo })
      : undefined
  if (run.scope.reason) throw run.scope.reason
  if (read?.success && read.fixes.length > 0) {
    recorded.fixes = read.fixes
    recorded.input = objectIn(call.arguments) ?? objectIn(read.text) ?? recorded.input
  }

  const valid = read?.success ? { input: read.data } : resumed
  let ended: Ended
  if (tool && valid) {
    const { input } = valid
    const { fixes = [] } = recorded
    const waits = resumed
      ? !resumed.approved
      : tool.needsApproval && (await mustWait(run, tool, call, input))
    if (waits) return { waitsWith: input }
    const reported = resumed ? resumed.inputToReport : input
    run.emit({ type: 'tool.start', toolName, toolCallId, input: reported, fixes })
    ended = await traceTool(run, call, fixes.length, () => execute(run, tool, call, input))
  } else {
    const { input } = recorded
    run.emit({ type: 'tool.start', toolName, toolCallId, input, fixes: [], notRun: true })
    ended =
      read && !read.success
        ? await traceTool(run, call, 0, () => refuse(toolArgumentsText(read, toolName)))
        : refuse(call.notRun as string)
  }
  const { output, isError = false } = ended.result
  run.emit({ type: 'tool.end', toolName, toolCallId, output, isError })
  return ended
}

async function execute(run: Run, tool: Tool, call: ModelToolCall, input: unknown): Promise<Ended> {
  const { toolCallId, toolName } = call
  const { context } = run.settings
  const { signal } = run.scope
  const step = lastStep(run.state)
  const addUsage = (usage: Partial<Usage>) => {
    step.toolUsage = sumUsage([step.toolUsage, usage])
    run.onUsage?.(usage)
  }
  try {
    signal.throwIfAborted()
    const value = await tool.execute(input as never, { context, signal, toolCallId, addUsage })
    const { output, files } = toolOutput(value)
    return { result: { type: 'tool-result', toolCallId, toolName, output }, files, ran: true }
  } catch (cause) {
    const { message = cause } = Object(cause)
    return { result: errorResult(call, String(message)), ran: true, thrown: { cause } }
  }
}
