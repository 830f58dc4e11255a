import { parseStructuredOutput } from '../dist/esm/index.js'
import { jsonSchema } from '../dist/esm/json-schema.js'

const CLOSING_TAG = /<\/[\w:]+>|\[\/\w+\]|◁\/\w+▷/
const OPENING_TAG = /<[\w:|]+>|\[\w+\]|◁\w+▷/
const anything = jsonSchema(true)

/** Asks the package, which alone knows the tags: outside reasoning, two answers are ambiguous. */
const closesReasoning = (tag) =>
  parseStructuredOutput(`${tag.replace('/', '')}{"a":1}${tag}{"a":2}`, anything).data?.a === 2

/** Whether an answer after this text would be taken for reasoning. */
const endsInReasoning = (text) =>
  parseStructuredOutput(`${text}\n{"a":1}`, anything).reason === 'no-json'

/** The title and words for a reply without an answer, if reasoning is the cause. */
export function onlyReasoning(reply) {
  const [opening] = OPENING_TAG.exec(reply) ?? []
  if (opening && endsInReasoning(opening) && endsInReasoning(reply)) {
    const why = `${opening} is never closed, so all that follows is reasoning. JSON in there is never the answer.`
    return ['The reply ends inside its reasoning', why]
  }
  const [closing] = CLOSING_TAG.exec(reply) ?? []
  if (!closing || !closesReasoning(closing)) return undefined
  const why = `No JSON follows ${closing}. JSON in the reasoning is never the answer.`
  return ['The reply has no answer after its reasoning', why]
}

function isJson(text) {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

/**
 * What an accepted reply holds besides its answer, in words, or undefined. A result does not say
 * where its answer stood, so reasoning counts as skipped if `read` gives the same value without it.
 */
export function skippedText(reply, result, read) {
  if (isJson(reply)) return undefined
  const closing = CLOSING_TAG.exec(reply)
  if (closing && closesReasoning(closing[0])) {
    const rest = read(reply.slice(closing.index + closing[0].length))
    if (JSON.stringify(rest.data) === JSON.stringify(result.data)) {
      return `The reasoning up to ${closing[0]} was skipped. JSON in there is never the answer.`
    }
  }
  return result.fixes.length === 0 ? 'The text around the JSON was passed over.' : undefined
}
