// Runs the bank statement of docs/extraction.md, as it stands there.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { extract } from 'trueshape/extract'
import { z } from 'zod'
import { kindsOf, reader } from './scripted-reader.mjs'

const page = readFileSync(new URL('../../docs/extraction.md', import.meta.url), 'utf8')
const [source, code] = ['text', 'ts'].map(
  (language) => page.split(`\`\`\`${language}\n`)[1].split('```')[0],
)
const AsyncFunction = (async () => {}).constructor
const body = `${code.replace(/^import .*/gm, '')}\nreturn { output, doubts }`
const run = (model) =>
  new AsyncFunction('extract', 'z', 'model', 'source', body)(extract, z, model, source)

const rows = [
  ['03', 'Tesco', -42.1, 457.9],
  ['03', 'TFL', -2.8, 455.1],
  ['03', 'TFL', -2.8, 452.3],
  ['07', 'Salary', 1800, 2252.3],
  ['12', 'Rent', -950, 1302.3],
].map(([day, payee, amount, balance]) => ({ date: `2025-03-${day}`, payee, amount, balance }))
const RIGHT = { openingBalance: 500, closingBalance: 1302.3, rows }
const UNSIGNED = { ...RIGHT, rows: rows.with(4, { ...rows[4], amount: 950 }) }

test("the manual's statement takes one call, and has no doubt", async () => {
  const model = reader(() => RIGHT)
  assert.deepEqual([await run(model), model.calls.length], [{ output: RIGHT, doubts: [] }, 1])
})

for (const [what, first] of Object.entries({
  'a wrong sign': UNSIGNED,
  'a missing row': { ...RIGHT, rows: rows.toSpliced(1, 1) },
})) {
  test(`the manual's statement is put right after ${what}`, async () => {
    const model = reader(() => (model.calls.length === 1 ? first : RIGHT))
    assert.deepEqual(await run(model), { output: RIGHT, doubts: [] })
  })
}

test("the manual's statement is refused, with its result, if it does not reconcile", async () => {
  const { reason, result } = await run(reader(() => UNSIGNED)).catch((error) => error)
  assert.deepEqual(
    [reason, result.output, kindsOf(result)],
    [
      'doubtful',
      UNSIGNED,
      [
        ['sign', 'rows', 4, 'amount'],
        ['failed-check', 'rows', 4],
      ],
    ],
  )
})
