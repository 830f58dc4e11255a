// Public replies have no labelled reading, so each value is checked against its reply's text.
import { Validator } from '@cfworker/json-schema'
import { parseStructuredOutput } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { isFaithful } from '../../tests/mending/faithful.mjs'
import { fieldReplies } from '../lib/field-replies.mjs'
import { printTable } from '../lib/report.mjs'
import { FULLEST_HELP } from './help.mjs'
import { PEERS } from './peers.mjs'
import { firstValid } from './score.mjs'

const SCHEMA = {
  type: 'object',
  properties: { reasoning: { type: 'string' }, answer: { type: 'string' } },
  required: ['reasoning', 'answer'],
}

/** An answer less what the set's own labels vary in: a leading `#`, quotes, spaces and commas. */
const plain = (answer) => answer.replace(/^#|[\s'",$]/g, '')

function readers() {
  const schema = jsonSchema(SCHEMA)
  const validator = new Validator(structuredClone(SCHEMA), '2020-12')
  const peers = Object.entries(PEERS).map(([name, readerFor]) => {
    const read = readerFor(SCHEMA)
    return [name, async (text) => (await firstValid(FULLEST_HELP(text), read, validator))?.value]
  })
  return [['trueshape', (text) => parseStructuredOutput(text, schema).data], ...peers]
}

async function rowOf(name, read, replies) {
  const accepted = []
  for (const reply of replies) {
    const value = await read(reply.text)
    if (!value) continue
    const { reasoning, answer } = value
    accepted.push({ ...reply, answer, isIntact: isFaithful(reply.text, { reasoning, answer }) })
  }
  const count = (test) => accepted.filter(test).length
  const recovered = count(({ malformed, isIntact }) => malformed && isIntact)
  const share = (100 * recovered) / replies.filter(({ malformed }) => malformed).length
  return [
    name,
    `${recovered} (${share.toFixed(1)}%)`,
    count(({ malformed, isIntact }) => malformed && !isIntact),
    count(({ malformed, isIntact }) => !malformed && !isIntact),
    replies.length - accepted.length,
    count(({ answer, gold }) => plain(answer) === plain(gold)),
  ]
}

/** Scores the replies of WildEval/ZeroEval, or says that they are absent. */
export async function printFieldScores() {
  const { replies, skip } = fieldReplies()
  if (skip) return console.log(`Field replies were skipped: ${skip}.`)
  const malformed = replies.filter((reply) => reply.malformed).length
  const rows = []
  for (const [name, read] of readers()) rows.push(await rowOf(name, read, replies))
  printTable(
    `Field replies from ZeroEval: ${malformed} malformed, ${replies.length - malformed} well-formed`,
    [
      'Library',
      'Malformed, recovered intact',
      'Malformed, corrupted',
      'Well-formed, corrupted',
      'Refused',
      'Answers equal to gold',
    ],
    rows,
  )
}
