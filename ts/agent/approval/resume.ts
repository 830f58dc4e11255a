// All that is checked before a paused run goes on. Nothing here runs a tool.

import type { Approvals } from '../../data/approval.js'
import { partsOf } from '../../data/history.js'
import { field } from '../../options/check-options.js'
import { isSameValue } from '../../output/values.js'
import { readArguments } from '../../turn/arguments.js'
import { noticeText } from '../../wasm/prompts.js'
import type { AnyOptions } from '../config/options.js'
import type { ResumedCall, Run } from '../run.js'
import type { ReplyCall } from '../run-state.js'
import type { Tool } from '../tools/tool.js'
import { alreadyUsed } from './claim.js'
import { answerFormOf, mismatch, type PausedRun, shownJson } from './suspension.js'

/** The options of a resumed run: those given now, over those that it was paused with. */
export function resumedOptions({ options, omitted }: PausedRun, given: AnyOptions): AnyOptions {
  // Falling back on the agent's could skip a check, or offer tools that this run was not to have.
  const missing = omitted.filter((key) => field(given, key) === undefined)
  if (missing.length > 0) {
    throw mismatch(`The run had its own \`${missing.join('`, `')}\`: pass that again.`)
  }
  if (given.sessionId !== undefined && given.sessionId !== options.sessionId) {
    throw mismatch('It belongs to another conversation than `sessionId`.')
  }
  const defined = Object.entries(given).filter(([, value]) => value !== undefined)
  return { ...options, ...Object.fromEntries(defined) }
}

/** Marks the denied calls, and validates the arguments of the other waiting ones again. */
export async function applyApprovals(
  run: Run,
  { state, answerForm }: PausedRun,
  approvals: Approvals,
): Promise<Map<ReplyCall, ResumedCall>> {
  if (answerForm !== answerFormOf(run.output)) {
    throw mismatch('It asked for another form of answer: keep its `outputSchema` and `outputMode`.')
  }
  const { reply } = state.phase
  const waiting = reply.toolCalls.filter(({ served }) => !served)
  const given = new Map(Object.entries(approvals))
  const pending = new Set(waiting.map(({ toolCallId, shown }) => shown && toolCallId))
  const stray = [...given.keys()].find((id) => !pending.has(id))
  if (stray !== undefined) {
    // A second click may come after the first has led to another pause.
    const past = [...state.earlier, ...state.messages].flatMap(partsOf)
    const results = [...past, ...reply.toolCalls.map(({ served }) => served?.result)]
    const isDecided = results.some(
      (part) => part?.type === 'tool-result' && part.toolCallId === stray,
    )
    throw isDecided
      ? alreadyUsed()
      : mismatch('`approvals` names a call that is not waiting in it: use the ids of `pending`.')
  }

  const resumed = new Map<ReplyCall, ResumedCall>()
  for (const call of waiting) {
    const tool = run.settings.tools.find(({ name }) => name === call.toolName)
    if (!tool) throw mismatch(`It waits on the tool "${call.toolName}", which is not in \`tools\`.`)
    if (call.shown === undefined) continue
    const approval = given.get(call.toolCallId)
    if (approval === true || approval === undefined) {
      const read = () => shownInput(run, call, tool)
      resumed.set(call, { input: await read(), inputToReport: await read(), approved: !!approval })
    } else {
      call.notRun = `${noticeText('denied')}\n${approval ? approval.denied : ''}`.trim()
    }
  }
  return resumed
}

/** The input that was shown for approval, as today's schema gives it. No other input may run. */
async function shownInput(run: Run, call: ReplyCall, tool: Tool): Promise<unknown> {
  const { mend, limits } = run.settings
  const shown = call.shown as string
  // A default such as `Date.now` differs each time, but what was shown has it filled in.
  for (const each of [call, { ...call, arguments: shown, inText: undefined, undo: undefined }]) {
    const input = await readArguments(each, tool.inputSchema, { mend, limits, undo: each.undo })
    if (input.success && isSameValue(JSON.parse(shownJson(input.data)), JSON.parse(shown))) {
      return input.data
    }
  }
  throw mismatch(
    `The \`inputSchema\` of tool "${tool.name}" no longer gives the input that was shown. Deny the call, and the model can make it anew.`,
  )
}
