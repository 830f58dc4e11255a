// An answer is stored as the JSON that its schema takes, and a page is shown what the schema makes of that.
import { noteIn } from '../../agent/session/notes.js'
import { messageText, partsOf } from '../../data/history.js'
import type { Message } from '../../data/message.js'
import { SchemaError } from '../../errors.js'
import { type Answer, readAnswer, readAnswerNow } from '../../output/read-answer.js'
import { tryParse } from '../../providers/common/json.js'
import type { StandardSchema } from '../../schema/standard.js'

const readAhead = /* @__PURE__ */ new WeakMap<
  Message,
  [StandardSchema, Answer<unknown> | undefined]
>()

/** Reads the answers among these messages, so that `answerIn` need not wait for an asynchronous schema. */
export async function readAnswersAhead(messages: readonly Message[], schema: StandardSchema) {
  for (const message of messages.filter(needsReading)) {
    const answer = await readAnswer(messageText(message), schema, optionsFor(message)).catch(
      unlessSchemaError,
    )
    readAhead.set(message, [schema, answer])
  }
}

/** A stored answer as its guardrails saw it, or as the schema reads it, or else its JSON. */
export function answerIn(
  message: Message,
  schema: StandardSchema | undefined,
): { data: unknown } | undefined {
  const checked = noteIn(message, 'checked')
  if (checked) return { data: checked.output }
  if (!schema || !needsReading(message)) return undefined
  const [readBy, known] = readAhead.get(message) ?? []
  const answer = readBy === schema ? known : readNow(message, schema)
  if (answer?.success) return answer
  const data = tryParse(messageText(message))
  return data === undefined ? undefined : { data }
}

function readNow(message: Message, schema: StandardSchema) {
  try {
    return readAnswerNow(messageText(message), schema, optionsFor(message))
  } catch (error) {
    if (Object(error).code !== 'async_schema') return unlessSchemaError(error)
    throw new SchemaError(
      'async_schema',
      'toUIMessages() cannot wait for a schema. Give it one without the asynchronous checks, or use serveChat().',
    )
  }
}

function needsReading(message: Message): boolean {
  const { role, content } = message
  if (role !== 'assistant' || noteIn(message, 'checked')) return false
  if (typeof content === 'string') return tryParse(content) !== undefined
  return !partsOf(message).some(({ type }) => type === 'tool-call')
}

/** Only beside signed reasoning is an answer kept as the model wrote it. */
function optionsFor({ content }: Message) {
  return typeof content === 'string' ? { mend: 'none' as const } : {}
}

function unlessSchemaError(error: unknown): undefined {
  if (!(error instanceof SchemaError)) throw error
}
