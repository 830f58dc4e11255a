// Reads generated documents twice, with faults planted in either model.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { extract } from 'trueshape/extract'
import { chance, documentOf, LAYOUTS, modelOf } from './documents.mjs'

const SEEDS = Number(process.env.SEEDS ?? 4)

const FAULTS = {
  drop: () => [],
  double: (record) => [record, record],
  typo: (record) => [withValue(record, (value) => (value.toFixed ? value + 0.07 : `${value}q`))],
  borrow: (record, other) => [withValue(record, (value, key) => other.value[key] ?? value)],
}

/** The record with another amount or, if it has none, another duty. */
function withValue({ value, start }, change) {
  const key = 'amount' in value ? 'amount' : 'duty'
  return { start, value: { ...value, [key]: change(value[key], key) } }
}

/** A model with a fault in one record of `spacing`. It makes the same faults whenever it is asked. */
function faulty(document, random, kinds, spacing) {
  const { records } = document
  const spoilt = records.flatMap((record) =>
    random.below(spacing) > 0 ? record : FAULTS[random.pick(kinds)](record, random.pick(records)),
  )
  return modelOf({ ...document, records: spoilt })
}

const isRow = (value) => 'amount' in Object(value) || 'duty' in Object(value)
const rowsIn = (value) =>
  isRow(value) ? [value] : typeof value === 'object' ? Object.values(value).flatMap(rowsIn) : []
const sorted = (answer) =>
  rowsIn(answer)
    .map((row) => JSON.stringify(row, Object.keys(row).sort()))
    .sort()

/** The answer of a clerk who takes the second model's side in every dispute. */
function withOthers({ output, doubts }) {
  const answer = structuredClone(output)
  const at = (path) => path.reduce((value, key) => value[key], answer)
  const disputes = doubts.filter(({ message }) => message.startsWith('The second model'))
  const edits = disputes.map(({ path, value }) => [
    at(path.slice(0, -1)),
    path.at(-1),
    at(path),
    value,
  ])
  for (const [holder, key, kept, value] of edits) {
    if (Array.isArray(kept)) kept.push(value)
    else if (value === undefined) delete holder[key]
    else holder[key] = value
  }
  return answer
}

function forEachDocument(name, check) {
  for (const layout of Object.keys(LAYOUTS)) {
    test(`${name}, with ${layout}`, async () => {
      for (let seed = 0; seed < SEEDS; seed++) {
        const random = chance(seed)
        const document = documentOf(layout, random)
        const { source, schema: outputSchema } = document
        const options = { source, outputSchema, partSize: random.pick([400, 1500, 100_000]) }
        const read = (model, secondModel, more) =>
          extract({ model, secondModel, ...options, ...more })
        await check(document, random, read).catch((error) => {
          error.message = `Seed ${seed}: ${error.message}`
          throw error
        })
      }
    })
  }
}

forEachDocument('two right models agree on every value', async (document, _, read) => {
  const { doubts, agreement } = await read(
    modelOf(document),
    modelOf(document, { givesContext: true }),
  )
  assert.deepEqual(
    doubts.filter(({ kind }) => kind === 'disputed'),
    [],
  )
  assert.ok(agreement.agreed >= 2 * document.records.length)
  assert.equal(agreement.settled + agreement.disputed + agreement.unchecked, 0)
})

forEachDocument(
  'a poor second model neither changes nor refuses a right answer',
  async (document, random, read) => {
    const poor = faulty(document, random, Object.keys(FAULTS), 2)
    const { output, doubts, agreement } = await read(modelOf(document), poor)
    assert.deepEqual(output, document.answer)
    assert.ok(agreement.settled + agreement.disputed > 0)
    for (const { path, spans } of doubts.filter(({ kind }) => kind === 'disputed')) {
      assert.notEqual(
        path.reduce((value, key) => value[key], output),
        undefined,
      )
      assert.ok(spans.length > 0)
    }
  },
)

forEachDocument(
  "a right second model's disputes lead to the right rows",
  async (document, random, read) => {
    const first = faulty(document, random, Object.keys(FAULTS), 8)
    const result = await read(first, modelOf(document), { onDoubt: 'return' })
    assert.deepEqual(sorted(withOthers(result)), sorted(document.answer))
  },
)
