// A repair neither drops a field nor adds a row unnoticed.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { z } from 'zod'
import { repaired, SURFACES } from './models.mjs'

const Defaulted = z.object({ qty: z.number().default(1) })
const Optional = z.object({ qty: z.number().optional() })
const removals = ({ fixes }) =>
  fixes.filter(({ kind }) => kind === 'item-removed').map(({ path }) => path)
const says =
  (pattern) =>
  ({ issues }) =>
    pattern.test(issues[0].message)

for (const first of [
  '{"qty": "three"}',
  '{"qty": "12 lb"}',
  '{"qty": {"amount": 3, "unit": "lb"}}',
  '{"qty": 35',
  '{"Qty": 35',
  '{"qty": "three", "',
  '{"qty": 2 + 3}',
  '{"qty": 2, "qty": 3}',
  '{"qty": 2} {"qty": 3}',
  '{"qty": 2}\nCorrection: qty: 3',
]) {
  test(`the value of ${JSON.stringify(first)} is not lost unnoticed`, async () => {
    await assert.rejects(repaired(Defaulted, first, {}), says(/Write this field out/))
    assert.deepEqual((await repaired(Defaulted, first, { qty: 1 })).output, { qty: 1 })
    const result = await repaired(Optional, first, {})
    assert.deepEqual([result.output, removals(result)], [{}, [['qty']]])
    assert.deepEqual(removals(await repaired(Optional, first, { qty: 3 })), [])
  })
}

for (const surface of Object.keys(SURFACES)) {
  test(`${surface} notices a field that is dropped from a row`, async () => {
    const rowsOf = (Row) => z.object({ rows: z.array(Row.extend({ n: z.string() })) })
    const repair = { rows: [{ n: 'a', qty: 2 }, { n: 'b' }] }
    for (const end of ['"three"}]}', '35']) {
      const first = `{"rows": [{"n": "a", "qty": 2}, {"n": "b", "qty": ${end}`
      await assert.rejects(repaired(rowsOf(Defaulted), first, repair, surface), says(/Write this/))
      const result = await repaired(rowsOf(Optional), first, repair, surface)
      assert.deepEqual(removals(result), [['rows', 1, 'qty']])
    }
  })
}

test('a value that may say there is none can be left out', async () => {
  const texts = ['N/A', 'unknown', '-', 'Not stated', 'TBD', 'Es steht nicht da']
  for (const text of texts) {
    const result = await repaired(Defaulted, { qty: text }, {})
    assert.deepEqual([result.output, removals(result)], [{ qty: 1 }, [['qty']]], text)
  }
  for (const end of ['null}', '""}', 'nul', '"unkn', '}', '...}', '', 'NaN}']) {
    assert.deepEqual((await repaired(Defaulted, `{"qty": ${end}`, {})).output, { qty: 1 }, end)
  }
})

test('a value that moves to another field is not lost', async () => {
  const schema = Defaulted.extend({ note: z.string().optional() })
  const result = await repaired(schema, { qty: 'boxed' }, { note: 'boxed' })
  assert.deepEqual([result.output, removals(result)], [{ qty: 1, note: 'boxed' }, []])
})

const Rows = z.array(z.object({ n: z.number() }))
const [TWO, THREE] = [
  [1, 2],
  [1, 2, 99],
].map((some) => some.map((n) => ({ n })))

test('a list that was closed does not grow in a repair', async () => {
  const Sheet = z.object({ rows: Rows, sum: z.number() })
  for (const [schema, first, around = (rows) => rows] of [
    [Rows, '[{"n":1},{"n":}]'],
    [Rows, '```json\n[{"n":},{"n":2}]\n```'],
    [Rows, '[{"n":1},{"n":1 + 1}]'],
    [Sheet, '{"rows":[{"n":1},{"n":2}],"sum":}', (rows) => ({ rows, sum: 3 })],
    [Sheet, '{"Rows":[{"n":1},{"n":2}],"su', (rows) => ({ rows, sum: 3 })],
  ]) {
    assert.deepEqual((await repaired(schema, first, around(TWO))).output, around(TWO))
    await assert.rejects(repaired(schema, first, around(THREE)), says(/2/), first)
  }
})

test('a list may grow if its length was unsure, or if the schema needs that', async () => {
  for (const [first, schema = Rows] of [
    ['[{"n":1},{"n":2}'],
    ['[{"n":1},{"n":2},...]'],
    ['[{"n":1},{"n":},"..."]'],
    ['[{"n":1},{"n":} /* etc. */]'],
    ['[{"n":1},{"n":}] and so on'],
    ['[{"n":1},{"n":2}],{"n":99}]'],
    ['[{"n":1},{"n":2,"n":99}]'],
    ['[{"n":1},{"n":2}}'],
    ['[{"n":1},{"n":}]', Rows.min(3)],
  ]) {
    assert.deepEqual((await repaired(schema, first, THREE)).output, THREE, first)
  }
})
