import { LlmJson } from '@typia/utils'
import { jsonrepair } from 'jsonrepair'
import { parseStructuredOutput } from 'trueshape'
import { z } from 'zod'
import { fieldReplies } from '../lib/field-replies.mjs'
import { checkSame, compare } from '../lib/measure.mjs'
import { Orders, orders, received, STYLES } from '../lib/records.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS, size } from '../lib/report.mjs'

/** Slips that all three mend. Many trailing commas are left out: each makes jsonrepair copy its output. */
const DAMAGE = {
  'one trailing comma': (text) => text.replace(/\s*}$/, ',$&'),
  'bare keys throughout': (text) => text.replace(/"(\w+)":/g, '$1:'),
}

/** What only a reader that finds the answer, or knows the schema, can undo. Each has its limit. */
const SETTINGS = {
  'with prose around it': [
    1.8,
    (text) => `Here are the orders:\n\n${text}\n\nLet me know if you need more.`,
  ],
  'with a quoted number in each record': [3.5, (text) => text.replace(/("id": ?)(\d+)/g, '$1"$2"')],
}

const Reasoned = z.object({ reasoning: z.string(), answer: z.string() })

const readersOf = (schema) => ({
  trueshape: (reply) => parseStructuredOutput(reply, schema),
  jsonrepair: (reply) => schema.safeParse(JSON.parse(jsonrepair(reply))),
  typia: (reply) => schema.safeParse(LlmJson.parse(reply).data),
})

const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, map(value)]))

const PEER_COLUMNS = ['Reply', 'trueshape', 'jsonrepair', 'typia', ...RATIO_COLUMNS]

const besidePeers = (times, limit) => [
  ...Object.values(times).map(duration),
  ...atMost(times.trueshape / Math.min(times.jsonrepair, times.typia), limit),
]

export async function run() {
  await printFieldReplies()
  await printDamagedReplies()
  await printBesideCleanJson()
}

function accepts(read, reply) {
  try {
    return read(reply).success
  } catch {
    return false
  }
}

/** The mean time for one reply. They have no labelled reading: `recovery` scores the values. */
async function printFieldReplies() {
  const { replies, skip } = fieldReplies()
  if (skip) return console.log(`Field replies were skipped: ${skip}.\n`)
  const readers = readersOf(Reasoned)
  const texts = replies
    .filter(({ malformed }) => malformed)
    .map(({ text }) => received(text))
    .filter((text) => Object.values(readers).every((read) => accepts(read, text)))
  // The peers build strings in pieces. Reading a character joins those, as any use would. Keeping
  // the values would instead have the collector copy every piece, and treble typia's time.
  // Our fixes are read too, since a long list of them is made only then.
  const readAll = (read) => () => {
    for (const text of texts) {
      const { data, fixes } = read(text)
      data.reasoning.charCodeAt(0)
      fixes?.at(-1)
    }
  }
  const totals = await compare(mapValues(readers, readAll), { warmUpMs: 500 })
  const times = mapValues(totals, (total) => total / texts.length)
  const row = [`Each of the ${texts.length} that all three read`, ...besidePeers(times, 1 / 1.5)]
  printTable('Malformed field replies from ZeroEval, beside the faster peer', PEER_COLUMNS, [row])
}

async function printBesideCleanJson() {
  const rows = []
  for (const [setting, [limit, write]] of Object.entries(SETTINGS)) {
    for (const style of STYLES) {
      const { value, text } = orders(1e4, style)
      const reply = received(write(text))
      const contenders = {
        ours: () => parseStructuredOutput(reply, Orders),
        theirs: () => Orders.safeParse(JSON.parse(text)),
      }
      for (const [name, work] of Object.entries(contenders)) checkSame(name, work().data, value)
      const { ours, theirs } = await compare(contenders)
      const name = `${size(1e4)}, ${style.name}, ${setting}`
      rows.push([name, duration(ours), duration(theirs), ...atMost(ours / theirs, limit)])
    }
  }
  const columns = ['Reply', 'trueshape', '`JSON.parse`', ...RATIO_COLUMNS]
  printTable('Replies to find or align, beside `JSON.parse` on the clean JSON', columns, rows)
}

async function printDamagedReplies() {
  const cases = [
    ...[1e4, 1e5, 1e6].map((bytes) => [bytes, STYLES[0]]),
    ...STYLES.slice(1).map((style) => [1e4, style]),
  ]
  const rows = []
  for (const [slips, damage] of Object.entries(DAMAGE)) {
    for (const [bytes, style] of cases) {
      const { value, text } = orders(bytes, style)
      const reply = received(damage(text))
      const contenders = mapValues(readersOf(Orders), (read) => () => read(reply))
      for (const [name, work] of Object.entries(contenders)) checkSame(name, work().data, value)
      const times = await compare(contenders, { minRounds: bytes < 1e6 ? 9 : 3 })
      rows.push([`${size(bytes)}, ${style.name}, ${slips}`, ...besidePeers(times, 1 / 3)])
    }
  }
  printTable('Replies that need mending, beside the faster peer', PEER_COLUMNS, rows)
}
