import type { Step } from '../../data/step.js'
import { readArguments } from '../../turn/arguments.js'
import { noticeText, toolArgumentsText } from '../../wasm/prompts.js'
import { mustWait } from '../approval/pause.js'
import { guardCall, guardResumedCall } from '../guardrails/stages.js'
import { objectIn } from '../replay.js'
import type { ResumedCall, Run } from '../run.js'
import type { ReplyCall } from '../run-state.js'
import type { Tool } from './tool.js'

type RecordedCall = Step['toolCalls'][number]

/** A call that may run, once it is `approved`. One that needs no approval counts as approved. */
export interface ValidCall extends ResumedCall {
  call: ReplyCall
  recorded: RecordedCall
  tool: Tool
}

/** A call that must not run. */
interface RefusedCall {
  call: ReplyCall
  recorded: RecordedCall
  /** What the model is told. */
  refusal: string
  hasInvalidArguments?: boolean
}

export type CheckedCall = ValidCall | RefusedCall

/** Validates a call's arguments, notes their fixes in its step, and asks guardrails and `needsApproval`. */
export async function checkCall(
  run: Run,
  call: ReplyCall,
  recorded: RecordedCall,
): Promise<CheckedCall> {
  const { tools, mend, limits } = run.settings
  if (call.toolName === run.output?.answerTool) {
    return { call, recorded, refusal: noticeText('answer-too-early') }
  }
  if (call.notRun) return { call, recorded, refusal: call.notRun }
  const tool = tools.find(({ name }) => name === call.toolName) as Tool
  const blocked = run.resumed && (await guardResumedCall(run, call, tool.inputSchema))
  if (blocked) return { call, recorded, refusal: blocked }
  const resumed = run.resumed?.get(call)
  if (resumed) return { call, recorded, tool, ...resumed }

  const read = await readArguments(call, tool.inputSchema, { mend, limits, undo: call.undo })
  if (run.scope.reason) throw run.scope.reason
  if (!read.success) {
    const refusal = toolArgumentsText(read, tool.name)
    return { call, recorded, refusal, hasInvalidArguments: true }
  }
  if (read.fixes.length > 0) {
    recorded.fixes = read.fixes
    recorded.input = objectIn(call.arguments) ?? objectIn(read.text) ?? recorded.input
  }
  const passed = run.resumed ? read : await guardCall(run, call, tool.inputSchema, read)
  if (typeof passed === 'string') return { call, recorded, refusal: passed }
  if (passed.text !== read.text) {
    // The model must see what really ran, and a resumed run must read the same.
    Object.assign(call, { arguments: passed.text, undo: undefined, inText: undefined })
    recorded.writtenInput = objectIn(read.text)
    recorded.input = objectIn(passed.text) ?? recorded.input
  }
  const input = passed.data
  const approved = !(tool.needsApproval && (await mustWait(run, tool, call, input)))
  return { call, recorded, tool, input, inputToReport: input, approved }
}
