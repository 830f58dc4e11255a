// One call's way to its result, with its events and its span.
import { withoutSecrets } from '../../data/secrets.js'
import type { Usage } from '../../data/usage.js'
import { AgentError } from '../../errors.js'
import { errorResult, innerCallsText, unservedResult } from '../replay.js'
import { sumUsage } from '../result.js'
import type { Run } from '../run.js'
import { lastStep, type Served } from '../run-state.js'
import { traceTool } from '../telemetry/tracing.js'
import type { CheckedCall, ValidCall } from './check-call.js'
import { toolOutput } from './tool-output.js'

/** How a call ended, with what its tool threw, which a run's state cannot hold. */
type Ended = Served & { thrown?: { cause: unknown } }

/** Runs a valid call, or gives the refusal of another. */
export async function serveCall(run: Run, checked: CheckedCall): Promise<Ended> {
  const { call, recorded } = checked
  const { toolCallId, toolName } = call
  let ended: Ended
  if ('refusal' in checked) {
    const refuse = (): Served => ({ result: errorResult(call, checked.refusal), ran: false })
    if (toolName === run.output?.answerTool) return refuse()
    const { input } = recorded
    run.emit({ type: 'tool.start', toolName, toolCallId, input, fixes: [], notRun: true })
    ended = checked.hasInvalidArguments ? await traceTool(run, call, 0, refuse) : refuse()
  } else {
    const { fixes = [] } = recorded
    run.emit({ type: 'tool.start', toolName, toolCallId, input: checked.inputToReport, fixes })
    ended = await traceTool(run, call, fixes.length, () => execute(run, checked))
  }
  const { output, isError = false } = ended.result
  run.emit({ type: 'tool.end', toolName, toolCallId, output, isError })
  return ended
}

async function execute(run: Run, { call, tool, input }: ValidCall): Promise<Ended> {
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
    call.hasStarted = true
    const value = await tool.execute(input as never, { context, signal, toolCallId, addUsage })
    const { output, files } = toolOutput(value)
    return { result: { type: 'tool-result', toolCallId, toolName, output }, files, ran: true }
  } catch (cause) {
    // A request that was aborted on its way may still have arrived.
    const result = signal.aborted ? unservedResult(call) : errorResult(call, errorText(cause))
    return { result, ran: true, thrown: { cause } }
  }
}

/** What the model is told of a tool's error. It goes to the provider, so it must hold no password. */
function errorText(cause: unknown): string {
  const { message = cause } = Object(cause)
  const innerCalls = cause instanceof AgentError ? innerCallsText(cause.messages) : ''
  return withoutSecrets(String(message)) + innerCalls
}
