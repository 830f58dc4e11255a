import assert from 'node:assert/strict'
import { test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import { extract } from 'trueshape/extract'
import { chance, documentOf, LAYOUTS, modelOf } from './documents.mjs'

const { PROPERTY_SEED = 24, PROPERTY_RUNS = 12 } = process.env
const SEEDS = Array.from({ length: Number(PROPERTY_RUNS) }, (_, run) => Number(PROPERTY_SEED) + run)

/** Each spoils the record `target` in a model's rows. `other` is a record from elsewhere. */
const FAULTS = {
  skips: (rows, at) => rows.toSpliced(at, 1),
  'stops early': (rows, at) => rows.slice(0, at),
  repeats: (rows, at) => rows.toSpliced(at, 0, rows[at]),
  'takes a value from another row': (rows, at, key, other) =>
    rows.with(at, { value: { ...rows[at].value, [key]: other.value[key] ?? rows[at].value[key] } }),
}

/** The seeds for which `check` fails, each with its message. */
async function failuresOf(layout, check) {
  const failures = []
  for (const seed of SEEDS) {
    const random = chance(seed)
    const document = documentOf(layout, random)
    const partSize = random.pick([300, 700, 1500, 8000])
    const run = (model, options) =>
      extract({
        model,
        source: document.source,
        outputSchema: document.schema,
        partSize,
        ...options,
      })
    await check(document, run, random).catch((error) =>
      failures.push(`${seed}: ${error.message.replace(/\s+/g, ' ').slice(0, 200)}`),
    )
  }
  return failures
}

for (const layout of Object.keys(LAYOUTS)) {
  for (const givesContext of [false, true]) {
    const kind = givesContext ? 'a model that also gives its context' : 'a perfect model'
    test(`${layout}: the result of ${kind} is exact`, async () => {
      const failures = await failuresOf(layout, async (document, run) => {
        const model = modelOf(document, { givesContext })
        const { output, doubts, parts } = await run(model)
        assert.deepEqual(output, document.answer)
        const isCopied = layout !== 'records with no copied value'
        assert.deepEqual(
          doubts.map(({ kind, path }) => [kind, ...path]),
          isCopied ? [] : [['unplaced', 'rows']],
        )
        if (isCopied) assert.equal(model.calls.length, parts.length)
      })
      assert.deepEqual(failures, [])
    })
  }

  for (const [fault, spoilAt] of Object.entries(FAULTS)) {
    test(`${layout}: if a model ${fault}, the result is exact or has a doubt`, async () => {
      const failures = await failuresOf(layout, async (document, run, { pick }) => {
        const [target, other] = [pick(document.records.slice(3)), pick(document.records)]
        const key = pick(Object.keys(target.value))
        // One model learns from a second look, and the other never does.
        for (let times of [1, Infinity]) {
          const spoil = (rows) =>
            rows.includes(target) && times-- > 0
              ? spoilAt(rows, rows.indexOf(target), key, other)
              : rows
          const { output, doubts } = await run(modelOf(document, { spoil }), { onDoubt: 'return' })
          assert.ok(
            doubts.length > 0 || isDeepStrictEqual(output, document.answer),
            `${key} ${times}`,
          )
        }
      })
      assert.deepEqual(failures, [])
    })
  }
}
