// A list's reply is damaged in any way, and then repaired by models that obey and that do not.
import assert from 'node:assert/strict'
import { test } from 'node:test'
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
