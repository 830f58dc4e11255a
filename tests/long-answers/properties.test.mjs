// Generated answers, cut anywhere, and carried on by models that obey and by models that do not.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { InvalidOutputError } from 'trueshape'
import { z } from 'zod'
import { agentOf, limitedModel, quoted, randomOf, streamed } from './models.mjs'

const SEEDS = Number(process.env.LONG_ANSWER_SEEDS ?? 150)

const Row = z.object({ id: z.number(), text: z.string(), tags: z.array(z.string()) })
const Rows = z.array(Row)
const Account = z.object({ name: z.string(), rows: Rows })
const FORMS = [
  { schema: Rows, path: [], around: (rows) => rows },
  {
    schema: z.object({ bank: z.string(), rows: Rows, total: z.number() }),
    path: ['rows'],
    around: (rows, bank = 'Oban') => ({ bank, rows, total: 7 }),
  },
  {
    schema: z.array(Account),
    path: [1, 'rows'],
    around: (rows, name = 'Oban') => [
      { name: 'first', rows: [] },
      { name, rows },
      { name: 'last', rows: [] },
    ],
  },
]

/** About one row in five equals the one before it. */
function rowsOf(random) {
  const texts = ['plain', 'a "quote", and ] }', 'é 😀\nline', '', 'C:\\dir']
  const rows = []
  for (let id = 0, count = 8 + random(20); id < count; id++) {
    const fresh = { id, text: texts[random(5)], tags: ['x', 'x', 'y'].slice(random(4)) }
    rows.push(id > 0 && random(5) === 0 ? rows.at(-1) : fresh)
  }
  return rows
}

/** Each gives the rows of a continuation that is asked to start at `from` and has `done` rows. */
const MODELS = {
  obeys: (rows, from) => rows.slice(from),
  'starts at the last finished row': (rows, _, done) => rows.slice(Math.max(done - 1, 0)),
  'starts further back': (rows, from) => rows.slice(Math.max(from - 2, 0)),
  restarts: (rows) => rows,
  skips: (rows, _, done) => rows.filter(({ id }) => id > (rows[done]?.id ?? Infinity)),
  loops: (rows, from, done) => [...rows.slice(from, done + 1), ...rows],
  'is empty': () => [],
  'changes a row': (rows, from, done) =>
    rows.slice(from).map((row, at) => (from + at < done ? { ...row, text: 'changed' } : row)),
  'changes a field': (rows, from) => rows.slice(from),
}

function caseOf(seed, behaviour) {
  const random = randomOf(seed)
  const { schema, path, around } = FORMS[seed % FORMS.length]
  const rows = rowsOf(random)
  const indent = random(2)
  const textOf = (...args) => JSON.stringify(around(...args), null, indent)
  // Where the last of some rows ends in their reply.
  const endOf = (some) => {
    const marked = textOf([...some, 'END'])
    return marked.lastIndexOf(',', marked.indexOf('"END"'))
  }
  // A model that goes astray before four rows are known cannot be told from one that does not.
  const first =
    behaviour === 'obeys'
      ? endOf(rows.slice(0, 1))
      : endOf(rows.filter(({ id }) => id <= [...new Set(rows)][3]?.id))
  const limits = [first + random(endOf(rows) - first + 1)]
  let done = 0
  function write(request, call) {
    let some = rows
    if (call > 0) {
      const asked = Number(/"id":(\d+)/.exec(quoted(request))[1])
      const from = Math.max(
        rows.findIndex(({ id }) => id === asked),
        0,
      )
      some = MODELS[behaviour](rows, from, done)
      limits[call] = random(3) ? endOf(rows.slice(from, done + 2)) + 2 + random(600) : Infinity
      // A cut after the list is an error, whatever the model does.
      if (limits[call] > endOf(some)) limits[call] = Infinity
    }
    const written = some.filter((_, at) => endOf(some.slice(0, at + 1)) <= limits[call]).length
    if (
      some.at(-1) === rows.at(-1) &&
      some.length <= rows.length &&
      (call === 0 || !/skips|changes/.test(behaviour))
    ) {
      done = Math.max(done, rows.length - some.length + written)
    }
    return textOf(some, call > 0 && behaviour === 'changes a field' ? 'Wick' : undefined)
  }
  const model = limitedModel(write, (call) => limits[call], { chunk: 1 + random(40) })
  const outputMode = ['auto', 'prompt'][random(2)]
  return { agent: agentOf(model, schema, { outputMode }), whole: around(rows), rows, path }
}

for (const behaviour of Object.keys(MODELS)) {
  test(`a model that ${behaviour} gives the whole answer or a refusal`, async (t) => {
    let [wholes, unanchored] = [0, 0]
    for (let seed = 0; seed < SEEDS; seed++) {
      const { agent, whole, rows, path } = caseOf(seed, behaviour)
      const { result, error, resets, elements, partial } = await streamed(agent, path, Row)
      const where = `seed ${seed}`
      if (error) {
        assert.ok(error instanceof InvalidOutputError, error.cause ?? error)
        // Where a list starts with equal rows, there is no row before them to tell the place by.
        const mayRefuse = behaviour !== 'obeys' || rows[0] === rows[1]
        assert.ok(mayRefuse, `${where}: ${JSON.stringify(error.issues)} ${error.message}`)
        unanchored += rows[0] === rows[1]
        const kept = path.reduce((value, key) => value[key], error.draft)
        if (behaviour !== 'loops') assert.deepEqual(kept, rows.slice(0, kept.length), where)
        continue
      }
      wholes++
      assert.deepEqual([result.output, partial], [whole, whole], where)
      if (behaviour !== 'obeys') continue
      assert.deepEqual([elements.map(({ value }) => value), resets], [rows, 0], where)
    }
    t.diagnostic(`${wholes} of ${SEEDS} whole`)
    if (behaviour === 'obeys') assert.equal(wholes, SEEDS - unanchored)
  })
}
