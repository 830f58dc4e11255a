import type { Failure, FailureReason, Issue } from '../../data/issue.js'
import type { Step } from '../../data/step.js'
import { SchemaError } from '../../errors.js'
import { readAnswer } from '../../output/read-answer.js'
import { type Assembled, assemble, awaitsPart, type Outcome } from '../../repair/assemble.js'
import { anchorByData } from '../../repair/long/drift.js'
import type { Reading } from '../../repair/policy.js'
import type { StandardSchema } from '../../schema/standard.js'
import { argumentsOf, callFixes } from '../../turn/call.js'
import type { Undo } from '../../wasm/dialect.js'
import type { AnyOptions, OutputIssues } from '../config/options.js'
import type { OutputContract } from '../config/output-contract.js'
import type { ValidAnswer } from '../result.js'
import type { Run } from '../run.js'
import { lastStep, type Reply, type ReplyCall } from '../run-state.js'
import { stepText } from './read-part.js'

type Failed = Failure & { success: false }

/** Finds, mends and validates the answer in a reply, and then asks `validateOutput`. */
export async function readOutput(
  run: Run,
  { schema, answerTool }: OutputContract,
  reply: Reply | undefined,
): Promise<Reading<ValidAnswer>> {
  if (!reply) {
    return { outcome: failed('no-json'), rawText: lastStep(run.state).text, ending: 'out-of-turns' }
  }
  const { text, toolCalls, finishReason, undo } = reply
  const ending = reply.runaway ? 'runaway' : finishReason
  const calls = toolCalls.filter(({ toolName }) => toolName === answerTool)
  // Text beside a cut call, or before a pause, is not the answer that the model was heading for.
  const hasCutCall = finishReason === 'length' && calls.length < toolCalls.length
  const isAside = hasCutCall || (reply.paused && calls.length === 0)
  // Several answer calls are read as one text, so that two different answers are ambiguous.
  const rawText = calls.length > 0 && !isAside ? calls.map(argumentsOf).join('\n') : text
  const written = stepText(run, reply, isAside ? '' : rawText, calls[0])
  const unfit = isAside ? failed('truncated') : await unfitCalls(run, reply, calls, schema)

  // Each part had its rewrite undone by itself. The whole passes every guard that one reply does.
  const readWhole = async (json?: string): Promise<Outcome<ValidAnswer>> => {
    if (json !== undefined) return read(run, json, schema, undefined)
    if (calls.some(({ isCut }) => isCut)) return failed('truncated')
    const outcome = await read(run, rawText, schema, undo, finishReason)
    if (outcome.success && calls[0]) outcome.fixes = callFixes(calls[0], outcome.fixes)
    return outcome
  }
  const { state, settings } = run
  const mayContinue = ending === 'length' && settings.maxContinuations > 0
  let { outcome, assembly, anchored }: Assembled<ValidAnswer> = unfit
    ? {
        outcome: unfit,
        assembly: awaitsPart(state) ? { is: 'unread', kept: state.kept } : undefined,
      }
    : await assemble(state, written, mayContinue, readWhole)
  for (const validateOutput of new Set(run.agents.map((agent) => agent.validateOutput))) {
    if (!outcome.success || !validateOutput) continue
    const check = { validateOutput, context: settings.context }
    const issues = await furtherIssues(check, outcome.data, state.steps, run.scope.signal)
    reply.failedCheck = issues.length > 0
    if (reply.failedCheck) {
      anchored = anchorByData(issues, JSON.parse(outcome.text), outcome.data)
      outcome = failed('invalid', issues)
    }
  }
  return { outcome, rawText, ending, written, assembly, anchored, failedCheck: reply.failedCheck }
}

/** Why the calls of the answer tool are not to be read, if they are not. */
async function unfitCalls(
  run: Run,
  { undo, finishReason }: Reply,
  calls: ReplyCall[],
  schema: StandardSchema,
): Promise<Failed | undefined> {
  const notRun = calls.find((call) => call.notRun)?.notRun
  if (notRun) return failed('invalid', [{ path: [], message: notRun }])
  if (finishReason !== 'length' && calls.some(({ isCut }) => isCut)) return failed('truncated')
  if (!calls[0] || !calls[1]) return undefined
  // Two broken calls must not be spliced into an answer that neither holds.
  const first = await read(run, argumentsOf(calls[0]), schema, undo)
  return first.success ? undefined : first
}

async function read(
  { settings: { mend, limits } }: Run,
  text: string,
  schema: StandardSchema,
  undo: Undo | undefined,
  finishReason?: string,
): Promise<Outcome<ValidAnswer>> {
  return readAnswer(text, schema, { mend, limits, undo, finishReason })
}

function failed(reason: FailureReason, issues: Issue[] = []): Failed {
  return { success: false, reason, issues }
}

/** What `validateOutput` finds in a valid answer. */
export async function furtherIssues(
  { validateOutput, context }: Pick<AnyOptions, 'validateOutput' | 'context'>,
  output: unknown,
  steps: readonly Step[],
  signal: AbortSignal,
): Promise<Issue[]> {
  let found: unknown
  try {
    found = await validateOutput?.(output, { context, steps, signal })
  } catch (cause) {
    throw new SchemaError(
      'validator_threw',
      '`validateOutput` threw; see `cause`. To have the model correct its answer, return issues instead.',
      { cause },
    )
  }
  return [(found ?? []) as NonNullable<OutputIssues>].flat().map((issue) => {
    if (typeof issue === 'string') return { path: [], message: issue }
    const { path = [], message } = issue ?? {}
    if (typeof message === 'string' && Array.isArray(path)) return { path, message }
    // Reading `false` or a mistyped issue as a pass would let a wrong answer through.
    throw new SchemaError(
      'validator_threw',
      '`validateOutput` must return nothing, a string, or a list of strings or { path: [], message }.',
    )
  })
}
