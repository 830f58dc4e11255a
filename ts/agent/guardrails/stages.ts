// What the guardrails of each stage are shown, and what a replacement or a rejection does there.
import { copyMessage, isToolFiles, partsOf } from '../../data/history.js'
import type { Message } from '../../data/message.js'
import { GuardrailError } from '../../errors.js'
import type { StandardSchema } from '../../schema/standard.js'
import { readArguments } from '../../turn/arguments.js'
import { noticeText } from '../../wasm/prompts.js'
import type { ValidAnswer } from '../result.js'
import type { Run } from '../run.js'
import { lastStep, type Reply, type ReplyCall } from '../run-state.js'
import { guardrailsOf, passGuardrails } from './ask.js'
import type { AnyGuardrail } from './guardrail.js'
import { asItIsShown, guarded, isAllShown, replaced } from './replacement.js'

/** Whether what the model writes must be held back until a guardrail has passed it. */
export function guardsOutput({ agents }: Run): boolean {
  return agents.some(({ outputGuardrails }) => outputGuardrails?.length)
}

/** The messages, with each of the user's as the guardrails leave it. */
export async function guardInput(
  run: Run,
  guardrails: readonly AnyGuardrail[],
  messages: readonly Message[],
): Promise<Message[]> {
  const passed = [...messages]
  if (guardrails.length === 0) return passed
  for (const [index, message] of messages.entries()) {
    if (message.role !== 'user' || isToolFiles(messages, index)) continue
    passed[index] = await passGuardrails(run, guardrails, message, {
      stage: 'input',
      ask: (check, each) => check(textIn(each), { message: copyMessage(each) }),
      replace: (text, each) => withText(each, replacedText(text, textIn(each))),
    })
  }
  return passed
}

/** The answer as the guardrails leave it. The reply, which a session keeps, is changed to match. */
export async function guardAnswer(
  run: Run,
  answer: ValidAnswer,
  reply: Reply | undefined,
): Promise<ValidAnswer> {
  // If the turns ran out, the answer is what the model said before its last calls, which has passed.
  const hasPassed = !reply && lastStep(run.state).toolCalls.length > 0
  const schema = run.output?.schema
  // A chat shows a stored answer even if its schema can no longer read it, so it stores no stripped key.
  if (hasPassed || !(guardsOutput(run) || (schema && run.chat))) return answer
  const passed = schema ? await guardValue(run, schema, answer) : await guardText(run, answer.text)
  const result = typeof passed === 'string' ? { data: passed, text: passed, fixes: [] } : passed
  // Signed reasoning is kept only beside the whole reply, which may hold more than the answer.
  if (reply && reply.text !== result.text) reply.reasoning = []
  return result
}

/**
 * Checks what the model says before it calls tools, since a page shows that too. A rejection only takes
 * it out, unless no turn is left and it will be the answer.
 */
export async function guardRemark(run: Run, reply: Reply, isLastTurn: boolean): Promise<void> {
  if (!guardsOutput(run)) return
  if (run.output) {
    // Guardrails that expect a valid value can check neither prose nor an answer that came too early.
    reply.text = ''
    for (const call of lastStep(run.state).toolCalls) {
      if (call.toolName === run.output.answerTool) call.input = {}
    }
  } else if (reply.text.trim() !== '') {
    const passed = guardText(run, reply.text, isLastTurn)
    reply.text = await (isLastTurn ? passed : passed.catch(ifBlocked(() => '')))
    run.relay?.settle({ data: reply.text, text: reply.text, fixes: [] })
  }
}

/** A call's valid input as the guardrails leave it, or what to tell the model if they block it. */
export async function guardCall(
  run: Run,
  { toolName, toolCallId }: ReplyCall,
  schema: StandardSchema,
  input: ValidAnswer,
): Promise<ValidAnswer | string> {
  const guardrails = guardrailsOf(run.agents, 'tool')
  if (guardrails.length === 0) return input
  return passGuardrails(run, guardrails, guarded(input), {
    stage: 'tool',
    toolCallId,
    ask: (check, { data }) => check({ toolName, toolCallId, input: data }),
    // What waited has been replaced once, and a person may have approved just that.
    replace: (replacement, value) => (run.resumed ? value : replaced(schema, value, replacement)),
  }).catch(ifBlocked(({ reason = '' }) => `${noticeText('blocked')}\n${reason}`.trim()))
}

/** What to tell the model if a call that waited is blocked now, as when a right has been taken away. */
export async function guardResumedCall(run: Run, call: ReplyCall, schema: StandardSchema) {
  if (guardrailsOf(run.agents, 'tool').length === 0) return undefined
  const { mend, limits } = run.settings
  // A reading of their own, so that they cannot change the input that runs.
  const read = await readArguments(call, schema, { mend, limits, undo: call.undo })
  const passed = read.success && (await guardCall(run, call, schema, read))
  return typeof passed === 'string' ? passed : undefined
}

function guardText(run: Run, text: string, isFinal = true): Promise<string> {
  return passGuardrails(run, guardrailsOf(run.agents, 'output'), text, {
    stage: 'output',
    ask: (check, each) => check(each, { text: each, isFinal }),
    replace: replacedText,
  })
}

async function guardValue(run: Run, schema: StandardSchema, answer: ValidAnswer) {
  const value = await asItIsShown(schema, guarded(answer))
  const passed = await passGuardrails(run, guardrailsOf(run.agents, 'output'), value, {
    stage: 'output',
    ask: (check, { data, text }) => check(data, { text, isFinal: true }),
    replace: (replacement, each) => replaced(schema, each, replacement),
  })
  return { ...passed, hasUnseenParts: guardsOutput(run) && !isAllShown(passed) }
}

function ifBlocked(instead: (error: GuardrailError) => string) {
  return (error: unknown) => {
    if (error instanceof GuardrailError) return instead(error)
    throw error
  }
}

function replacedText(replacement: unknown, text: string): string {
  if (replacement === undefined) return text
  if (typeof replacement === 'string') return replacement
  throw new TypeError('The replacement of a text must be a string.')
}

function textIn(message: Message): string {
  return partsOf(message)
    .flatMap((part) => (part.type === 'text' ? part.text : []))
    .join('\n')
}

function withText(message: Message, text: string): Message {
  if (text === textIn(message)) return message
  const others = partsOf(message).filter(({ type }) => type !== 'text')
  if (others.length === 0) return { ...message, content: text }
  return { ...message, content: text ? [{ type: 'text', text }, ...others] : others }
}
