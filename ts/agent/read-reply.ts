import type { Undo } from '../core/dialect.js'
import { SchemaError } from '../errors.js'
import type { FailureReason, Issue } from '../model/issue.js'
import type { ModelToolCall } from '../model/provider.js'
import { type Answer, readAnswer } from '../output/read-answer.js'
import type { StandardSchema } from '../schema/standard.js'
import type { OutputIssues } from './options.js'
import type { OutputContract, Reply, Run } from './run-state.js'

/** A valid value, with its JSON and what was mended. */
export type Accepted = Extract<Answer<unknown>, { success: true }>

/** Why a text gave no value. */
export interface Refused {
  success: false
  reason: FailureReason
  issues: Issue[]
  rawText: string
}

/** Finds, mends and validates the answer in a reply, and then asks `validateOutput`. */
export async function readOutput(
  run: Run,
  { schema, answerTool }: OutputContract,
  reply: Reply,
): Promise<Accepted | Refused> {
  // Several answer calls are read as one text, so that two different answers are ambiguous.
  const calls = reply.toolCalls.filter(({ toolName }) => toolName === answerTool)
  const rawText = calls.length > 0 ? calls.map(argumentsOf).join('\n') : reply.text
  if (calls.some((call) => wasCut(reply, call))) return cutOff(rawText)
  if (calls[0] && calls[1]) {
    // Two broken calls must not be spliced into an answer that neither holds.
    const first = await read(run, argumentsOf(calls[0]), schema, reply.undo)
    if (!first.success) return { ...first, rawText }
  }

  const answer = await read(run, rawText, schema, reply.undo, reply.finishReason)
  // Reasoning can use up the token limit before any JSON is written.
  const isAbsent = !answer.success && answer.reason === 'no-json'
  if (isAbsent && reply.finishReason === 'length') return cutOff(rawText)
  if (!answer.success || !run.settings.validateOutput) return answer
  const issues = await furtherIssues(run, answer.data)
  return issues.length > 0 ? { success: false, reason: 'invalid', issues, rawText } : answer
}

/** Mends and validates a tool call's arguments. */
export async function readArguments(
  run: Run,
  reply: Reply,
  call: ModelToolCall,
  schema: StandardSchema,
): Promise<Accepted | Refused> {
  if (wasCut(reply, call)) return cutOff(call.arguments)
  return read(run, argumentsOf(call), schema, reply.toolUndo.get(call.toolName))
}

async function read(
  { settings: { mend, limits } }: Run,
  rawText: string,
  schema: StandardSchema,
  undo: Undo | undefined,
  finishReason?: string,
): Promise<Accepted | Refused> {
  const answer = await readAnswer(rawText, schema, { mend, limits, undo, finishReason })
  if (answer.success) return answer
  return { success: false, reason: answer.reason, issues: answer.issues, rawText }
}

/** Servers write nothing for a call without arguments. */
function argumentsOf(call: ModelToolCall): string {
  return call.arguments.trim() === '' ? '{}' : call.arguments
}

/**
 * A server may close the brackets of a call that the token limit cut, so its looks prove nothing.
 * A reply that stopped for an unknown reason may have stopped before the arguments began.
 */
function wasCut({ finishReason, toolCalls }: Reply, call: ModelToolCall): boolean {
  const mayBeCut = finishReason === 'length' || (finishReason === 'other' && !call.arguments.trim())
  return mayBeCut && call === toolCalls.at(-1)
}

/** The verdict on a reply that the token limit cut. */
export function cutOff(rawText: string): Refused {
  return { success: false, reason: 'truncated', issues: [], rawText }
}

async function furtherIssues({ settings, steps, scope }: Run, output: unknown): Promise<Issue[]> {
  const { validateOutput, context } = settings
  let found: unknown
  try {
    found = await validateOutput?.(output, { context, steps, signal: scope.signal })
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
