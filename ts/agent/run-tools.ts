import { noticeText, toolArgumentsText, unknownToolText } from '../core/prompts.js'
import { ToolError } from '../errors.js'
import type { FilePart, ToolResultPart } from '../model/message.js'
import type { ModelToolCall } from '../model/provider.js'
import type { Step } from '../model/step.js'
import { readArguments } from './read-reply.js'
import { errorResult, objectIn } from './replay.js'
import type { Run } from './run.js'
import type { Reply, ReplyCall } from './run-state.js'
import type { Tool } from './tool.js'
import { toolOutput } from './tool-output.js'
import { traceTool } from './tracing.js'

type RecordedCall = Step['toolCalls'][number]

/** How one call ended. */
interface Served {
  result: ToolResultPart
  files?: FilePart[]
  /** Whether `execute` was called. */
  ran: boolean
  thrown?: { cause: unknown }
}

/** What a turn's calls gave besides their results. */
interface ServedTurn {
  /** The names of the tools that ran. */
  ran: string[]
  files: FilePart[]
}

/** Runs a turn's calls side by side, and puts the results in its step. */
export async function runTools(run: Run, reply: Reply, step: Step): Promise<ServedTurn> {
  // Every call ends before the run can fail, so that no side effect goes on unseen.
  const settled = await Promise.allSettled(
    reply.toolCalls.map((call, index) =>
      serveCall(run, reply, call, step.toolCalls[index] as RecordedCall),
    ),
  )
  const calls = settled.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : []))
  step.toolResults = calls.map(({ result }) => result)
  for (const each of settled) if (each.status === 'rejected') throw each.reason

  const failed = run.settings.onToolError === 'throw' && calls.find(({ thrown }) => thrown)
  if (failed) {
    const { toolName, toolCallId } = failed.result
    throw new ToolError(
      `Tool "${toolName}" failed; see \`cause\`. To let the model handle it, set onToolError to 'return'.`,
      { toolName, toolCallId, ...failed.thrown },
    )
  }
  return {
    ran: calls.filter(({ ran }) => ran).map(({ result }) => result.toolName),
    files: calls.flatMap(({ files = [] }) => files),
  }
}

async function serveCall(
  run: Run,
  reply: Reply,
  call: ReplyCall,
  recorded: RecordedCall,
): Promise<Served> {
  const { toolCallId, toolName } = call
  const refuse = (message: string): Served => ({ result: errorResult(call, message), ran: false })
  if (toolName === run.output?.answerTool) return refuse(noticeText('answer-too-early'))

  const { tools } = run.settings
  const tool = call.notRun ? undefined : tools.find(({ name }) => name === toolName)
  const input = tool && (await readArguments(run, reply, call, tool.inputSchema))
  if (run.scope.reason) throw run.scope.reason

  let served: Served
  if (tool && input?.success) {
    if (input.fixes.length > 0) {
      recorded.fixes = input.fixes
      recorded.input = objectIn(call.arguments) ?? objectIn(input.text) ?? recorded.input
    }
    run.emit({ type: 'tool.start', toolName, toolCallId, input: input.data, fixes: input.fixes })
    served = await traceTool(run, call, input.fixes.length, () =>
      execute(run, tool, call, input.data),
    )
  } else {
    run.emit({ type: 'tool.start', toolName, toolCallId, input: recorded.input, fixes: [] })
    served =
      input && !input.success
        ? await traceTool(run, call, 0, () => refuse(toolArgumentsText(input, toolName)))
        : refuse(call.notRun ?? unknownToolText(tools.map(({ name }) => name)))
  }
  const { output, isError = false } = served.result
  run.emit({ type: 'tool.end', toolName, toolCallId, output, isError })
  return served
}

async function execute(run: Run, tool: Tool, call: ModelToolCall, input: unknown): Promise<Served> {
  const { toolCallId, toolName } = call
  const { context } = run.settings
  const { signal } = run.scope
  try {
    signal.throwIfAborted()
    const value = await tool.execute(input as never, { context, signal, toolCallId })
    const { output, files } = toolOutput(value)
    return { result: { type: 'tool-result', toolCallId, toolName, output }, files, ran: true }
  } catch (cause) {
    const { message = cause } = Object(cause)
    return { result: errorResult(call, String(message)), ran: true, thrown: { cause } }
  }
}
