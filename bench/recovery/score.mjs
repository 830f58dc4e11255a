import { isDeepStrictEqual } from 'node:util'
import { Validator } from '@cfworker/json-schema'
import { parseStructuredOutput } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { HELP } from './help.mjs'
import { PEERS } from './peers.mjs'
import { declaredOnly } from './schema-walk.mjs'

/** `answer` is `{ value }`, or undefined for a refusal. */
function outcomeOf(answer, { schema, expect }) {
  if (!answer) return 'value' in expect ? 'missed' : 'rightly refused'
  if (!('value' in expect)) return 'wrong'
  const [actual, expected] = [answer, expect].map(({ value }) => declaredOnly(value, schema))
  return isDeepStrictEqual(actual, expected) ? 'recovered' : 'wrong'
}

function scoreOurs(cases) {
  return cases.map((each) => {
    const { text, schema, finishReason } = each
    const result = parseStructuredOutput(text, jsonSchema(schema), { finishReason })
    return outcomeOf(result.success ? { value: result.data } : undefined, each)
  })
}

/** `{ value }` for the first text that `read` turns into a valid one. */
export async function firstValid(texts, read, validator) {
  for (const text of texts) {
    try {
      const value = await read(text)
      if (validator.validate(value).valid) return { value }
    } catch {
      // A throw is the peer's refusal of this text.
    }
  }
  return undefined
}

/** The peer with the help that gets it the most replies right, and then the fewest wrong. */
async function scorePeer(readerFor, cases) {
  const trials = HELP.map(({ name, texts }) => ({ help: name, texts, outcomes: [] }))
  for (const each of cases) {
    const read = readerFor(each.schema)
    const validator = new Validator(structuredClone(each.schema), '2020-12')
    for (const { texts, outcomes } of trials) {
      outcomes.push(outcomeOf(await firstValid(texts(each), read, validator), each))
    }
  }
  const count = ({ outcomes }, ...kinds) => outcomes.filter((kind) => kinds.includes(kind)).length
  const faults = (trial) => count(trial, 'missed', 'wrong')
  return trials.sort((a, b) => faults(a) - faults(b) || count(a, 'wrong') - count(b, 'wrong'))[0]
}

/** For each library: its outcome for each case, and the help that it had. */
export async function score(cases) {
  const scores = [{ name: 'trueshape', help: 'none', outcomes: scoreOurs(cases) }]
  for (const [name, readerFor] of Object.entries(PEERS)) {
    scores.push({ name, ...(await scorePeer(readerFor, cases)) })
  }
  return scores
}
