// A reply is damaged in any way, and then repaired by models that obey and that do not.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import { InvalidOutputError, parseStructuredOutput } from 'trueshape'
import { z } from 'zod'
import { isContinuation, limitedModel, quoted, randomOf, SURFACES } from './models.mjs'

const SEEDS = Number(process.env.LONG_ANSWER_SEEDS ?? 150)
const PLAIN = { capabilities: { format: 'plain' } }

const Row = z.object({
  id: z.number(),
  payee: z.string(),
  tags: z.array(z.string()),
  n: z.number(),
})
const PAYEES = ['Shop', 'a "quote", and ] }', 'é 😀', 'Ann: rent']
const record = (id, random) => ({
  id: 100 + id,
  payee: `${PAYEES[random(4)]} ${id}`,
  tags: ['x', 'y'].slice(random(3)),
  n: random(3),
})
const FORMS = [
  { schema: z.array(Row), item: record, around: (rows) => rows },
  {
    schema: z.object({ bank: z.string(), rows: z.array(Row), total: z.number() }),
    item: record,
    around: (rows) => ({ bank: 'Oban', rows, total: 7 }),
  },
  {
    schema: z.object({ sums: z.array(z.number()) }),
    item: (id) => 100 + id,
    around: (sums) => ({ sums }),
  },
]

/** Each gives a damaged text. `row` is the place of an item, and `at` an offset in that item. */
const DAMAGES = {
  'a lost character': ({ text, at }) => text.slice(0, at) + text.slice(at + 1),
  'a stray character': ({ text, at, random }) =>
    text.slice(0, at) + '{}[]",:\\@'[random(9)] + text.slice(at),
  'a wrong value': (the) => the.withNumber('"n/a"'),
  'two wrong values': (the) => the.withNumber('"n/a"', the.withNumber('null'), the.next),
  'a number of 20 digits': (the) => the.withNumber('12345678901234567891'),
  'a repeated key': (the) => the.rows[0].id && the.withNumber('1,"id":2'),
  'a missing last bracket': ({ text }) => text.slice(0, -1),
  'an ellipsis': ({ text, ends }) => `${text.slice(0, ends.at(-1))}, ...${text.slice(ends.at(-1))}`,
  'a leftover item': ({ textOf, rows }) =>
    `${textOf(rows.slice(0, -1))}\n${JSON.stringify(rows.at(-1))}`,
  'an early end': ({ text, at }) => text.slice(0, at),
  'the token limit': ({ text }) => text,
}

const changed = (item) => (item.id ? { ...item, payee: 'Other' } : item + 500)
const swapped = (list, a, b) => list.with(a, list[b]).with(b, list[a])

/** Each gives a reply's items, from those that are asked for. `other` is a finished, sound row. */
const MODELS = {
  obeys: ({ asked }) => asked,
  'sends the whole answer': ({ rows }) => rows,
  'sends one row': ({ rows, row, other, isCut }) => [rows[isCut ? other : row]],
  'sends the rows up to the damage': ({ rows, row }) => rows.slice(0, row),
  'drops the damaged row': ({ rows, row }) => rows.toSpliced(row, 1),
  'drops another row': ({ rows, other }) => rows.toSpliced(other, 1),
  'changes a row': ({ rows, other }) => rows.with(other, changed(rows[other])),
  'swaps two rows': ({ rows, row, other, asked }) =>
    asked.length === 2 ? asked.toReversed() : swapped(rows, row, other),
  'skips to the next row': ({ rows, row, asked }) => rows.slice(row + 1).slice(0, asked.length),
}

function caseOf(seed, damage, behaviour) {
  const random = randomOf(seed)
  const { schema, item, around } = FORMS[seed % FORMS.length]
  const rows = Array.from({ length: 6 + random(20) }, (_, id) => item(id, random))
  const indent = random(2)
  const textOf = (some) => JSON.stringify(around(some), null, indent)
  const text = textOf(rows)
  const ends = rows.map((_, at) => {
    const marked = textOf([...rows.slice(0, at + 1), 'END'])
    return marked.lastIndexOf(',', marked.indexOf('"END"'))
  })
  const isCut = damage === 'an early end' || damage === 'the token limit'
  const row = isCut ? 3 + random(rows.length - 3) : random(rows.length)
  const start = ends[row - 1] ?? 0
  const end = row === rows.length - 1 && !isCut ? text.length : ends[row]
  const at = start + random(end - start)
  const sound = [...rows.keys()].filter((one) => (isCut ? one < row - 2 : Math.abs(one - row) > 1))
  const other = sound[random(sound.length)]
  const withNumber = (value, whole = text, place = row) =>
    rows[0].id && value.startsWith('"')
      ? whole.replace(new RegExp(`(${100 + place},[^]*?"n": ?)\\d`), `$1${value}`)
      : whole.replace(`${100 + place}`, value)
  const the = {
    text,
    textOf,
    rows,
    row,
    other,
    next: row === 0 ? 1 : row - 1,
    at,
    ends,
    isCut,
    random,
    withNumber,
  }
  const first = DAMAGES[damage](the) ?? text

  function write(request, call) {
    if (call === 0) return first
    const message = request.messages.at(-1).content
    let asked = rows
    if (isContinuation(request)) {
      asked = rows.slice(Number(/1\d\d/.exec(quoted(request))) - 100)
    } else if (/other items are saved/.test(message)) {
      const places = [...message.matchAll(/^• \w*\[(\d+)\]/gm)].map(([, place]) => Number(place))
      asked = rows.filter((_, place) => places.includes(place))
    }
    return textOf(MODELS[behaviour]({ ...the, asked }))
  }
  const limit = (call) => (call === 0 && damage === 'the token limit' ? at : Infinity)
  // Damage inside a string or a number may leave a valid reply, which no repair follows.
  const isRefused = damage === 'the token limit' || !parseStructuredOutput(first, schema).success
  // Nothing is known of an item that the reply did not reach.
  const isShown = isRefused && !(isCut && /drops the damaged|up to the damage/.test(behaviour))
  return isShown && { model: limitedModel(write, limit, PLAIN), schema, first, whole: around(rows) }
}

for (const behaviour of Object.keys(MODELS)) {
  const obeys = /obeys|whole answer/.test(behaviour)
  const ending = obeys ? 'always gives the whole list' : 'gives the whole list or a refusal'
  test(`after any damage, a model that ${behaviour} ${ending}`, async (t) => {
    const surfaces = Object.entries(SURFACES)
    const faults = []
    let [runs, wholes] = [0, 0]
    for (const damage of Object.keys(DAMAGES)) {
      const seeds = /character/.test(damage) ? SEEDS : SEEDS / 5
      for (let seed = 0; seed < seeds; seed++) {
        const [surface, run] = surfaces[seed % surfaces.length]
        const { model, schema, first, whole } = caseOf(seed, damage, behaviour)
        // The middleware does not continue a cut reply.
        if (!model || (damage === 'the token limit' && /middleware/.test(surface))) continue
        runs++
        const { output, error } = await run(model, schema).catch((error) => ({ error }))
        if (error && !(error instanceof InvalidOutputError)) throw error
        const isWhole = JSON.stringify(output) === JSON.stringify(whole)
        wholes += isWhole
        if (isWhole || (error && !obeys)) continue
        faults.push({ damage, seed, surface, first, issues: error?.issues })
      }
    }
    t.diagnostic(`${wholes} of ${runs} whole`)
    assert.deepEqual(faults, [])
    assert.ok(runs > 2 * SEEDS, `only ${runs} replies were refused`)
    if (obeys) assert.equal(wholes, runs)
  })
}

test('a character lost or added at any offset costs no row, and refuses no honest repair', async () => {
  const faults = []
  for (const [seed, { schema, item, around }] of FORMS.entries()) {
    const random = randomOf(seed)
    const rows = [0, 1, 2].map((id) => item(id, random))
    const text = JSON.stringify(around(rows))
    for (let at = 0; at < text.length; at++) {
      for (const stray of ['', '{}[]",:'[at % 7], ...(SEEDS > 150 ? '{}[]",:' : '')]) {
        const first = text.slice(0, at) + stray + text.slice(stray ? at : at + 1)
        if (parseStructuredOutput(first, schema).success) continue
        for (const some of [rows, rows.toSpliced(at % 3, 1)]) {
          const write = (_, call) => (call ? JSON.stringify(around(some)) : first)
          const { text: answer, issues } = await SURFACES['the agent'](
            limitedModel(write, Infinity, PLAIN),
            schema,
          ).catch((error) => error)
          if (answer !== text && (some === rows || !issues)) faults.push({ first, answer, issues })
        }
      }
    }
  }
  assert.deepEqual(faults, [])
})

const Party = z.object({
  id: z.number(),
  name: z.string(),
  note: z.string().optional(),
  isPaid: z.boolean().optional(),
})
const Nested = Party.extend({
  to: Party.extend({ by: Party.optional() }).optional(),
  rows: z.array(Party).optional(),
  tags: z.array(z.string()).optional(),
  stock: z.record(z.string(), z.number()).optional(),
  count: z.number().default(1),
})
const TEXTS = [
  ...PAYEES,
  'C:\\temp',
  'a 5", b',
  "it's {a: 1}, ok",
  'two\nlines',
  'http://a.b/c',
  '12',
]

/** An object with its keys in any order. The same keys stand at every level. */
function partyOf(random, more = {}) {
  const text = () => TEXTS[random(TEXTS.length)]
  const optional = Object.entries({ note: text(), isPaid: !random(2), ...more })
  const entries = [
    ['id', [7, 1250, -3.5, 100][random(4)] + random(9)],
    ['name', text()],
    ...optional.filter(() => random(4)),
  ]
  const ranked = entries.map((entry) => [random(99), entry]).sort(([a], [b]) => a - b)
  return Object.fromEntries(ranked.map(([, entry]) => entry))
}

const nestedOf = (random) =>
  partyOf(random, {
    to: partyOf(random, { by: partyOf(random) }),
    rows: [partyOf(random), partyOf(random)],
    tags: ['x', 'y'],
    stock: { a: 10, b: 20 },
  })

/** The text with one of the pattern's matches replaced. */
function withOne(text, random, pattern, replace) {
  const matches = [...text.matchAll(pattern)]
  const { index = 0, 0: match = '' } = matches[random(matches.length)] ?? {}
  return text.slice(0, index) + replace(match) + text.slice(index + match.length)
}

function isJson(text) {
  try {
    return !!JSON.parse(text)
  } catch {
    return false
  }
}

const NUMBER = /(?<="id": ?)[-\d.]+/g
const SLIPS = [
  '',
  '...',
  '2 + 3',
  '1,000',
  '1.2.3',
  'NaN',
  '<id>',
  '$5',
  '1, "id": 2',
  '9'.repeat(20),
]
const OBJECT_DAMAGES = {
  'a lost character': DAMAGES['a lost character'],
  'a stray character': DAMAGES['a stray character'],
  'an early end': DAMAGES['an early end'],
  'a lost sign': ({ text, random }) => withOne(text, random, /[{}[\]":]/g, () => ''),
  'a bad number': ({ text, random }) => withOne(text, random, NUMBER, () => SLIPS[random(10)]),
  'a wrong value and an early end': ({ text, random, at }) =>
    withOne(text, random, NUMBER, () => '"lots"').slice(0, at),
  'quoted numbers and respelt keys': ({ text, at }) =>
    text.replace(NUMBER, '"$&"').replaceAll('"name"', '"Name"').slice(0, at),
  'no escapes': ({ text, at }) => text.replace(/\\(["\\])/g, '$1').slice(0, 2 * at),
  'a wrong quote': ({ text, random }) => withOne(text, random, /"/g, () => "'"),
  'an earlier answer': ({ text, random }) => `${withOne(text, random, NUMBER, () => 55)}\n${text}`,
  'a new start': ({ text, at }) => `${text.slice(0, at).replace(NUMBER, 55)}\nAgain:\n${text}`,
}

test('after any damage to an object, an honest repair is taken and a changed field is not', async (t) => {
  const surfaces = Object.values(SURFACES)
  const faults = []
  for (const [damage, spoil] of Object.entries(OBJECT_DAMAGES)) {
    let [runs, changed] = [0, 0]
    for (let seed = 0; seed < SEEDS; seed++) {
      const random = randomOf(seed)
      const [schema, whole] = random(3) ? [Nested, nestedOf(random)] : [Party, partyOf(random)]
      const text = JSON.stringify(whole, null, random(2))
      const first = spoil({ text, random, at: random(text.length) })
      // What can be read whole says something else than the repair, and is held to that.
      if (isJson(first) || parseStructuredOutput(first, schema).success) continue
      const repair = (value) => {
        const write = (_, call) => (call ? JSON.stringify(value) : first)
        const run = surfaces[seed % surfaces.length]
        return run(limitedModel(write, Infinity, PLAIN), schema).catch((error) => error)
      }
      runs++
      const { output, issues } = await repair(whole)
      if (!isDeepStrictEqual(schema.safeParse(output).data, schema.parse(whole))) {
        faults.push({ damage, seed, first, issues, output })
      }
      // The first field is before the fault if the text up to the third is whole.
      const [key, , third] = Object.keys(whole)
      const end = text.lastIndexOf(`"${third}"`)
      if (key !== 'id' || !third || !first.startsWith(text.slice(0, end))) continue
      changed++
      if ((await repair({ ...whole, id: 999 })).output) faults.push({ damage, seed, first })
    }
    t.diagnostic(`${damage}: ${runs} honest repairs, and ${changed} with a change`)
    assert.ok(runs > SEEDS / 10, `only ${runs} replies with ${damage} were unreadable`)
  }
  assert.deepEqual(faults, [])
})
