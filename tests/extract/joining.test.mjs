import assert from 'node:assert/strict'
import { test } from 'node:test'
import { extract } from 'trueshape/extract'
import { jsonSchema } from 'trueshape/json-schema'
import { z } from 'zod'
import { invoice, ROWS, rowsIn } from './invoice.mjs'
import { kindsOf, partOf, passagesOf, reader } from './scripted-reader.mjs'

const Row = z.object({ item: z.string(), amount: z.number() })
const Rows = z.object({ rows: z.array(Row) })
const anyList = z.array(z.unknown())
const run = (source, outputSchema, read, options) =>
  extract({ model: reader(read), source, outputSchema, ...options })
/** One part for each page. */
const byPage = (pages) => ({ partSize: Math.max(...pages.map(({ length }) => length)) + 2 })

const TFL = { date: '2024-03-08', payee: 'TFL', amount: 2.8 }
for (const [what, source, answer] of [
  ['a blank date', '2024-03-08 TFL 2.80\n           TFL 2.80', [TFL, TFL]],
  ['ditto marks', '2024-03-08 TFL 2.80\n    "      TFL 2.80\n    "       "   "', [TFL, TFL, TFL]],
  ['ratings in words', 'Out of 5, two gave full marks, one gave three and one five.', [5, 5, 3, 5]],
  ['verdicts', 'One found it good, as did the next. The third did not.', ['good', 'good', 'bad']],
]) {
  test(`a source of one part with ${what} gives exactly the model's answer`, async () => {
    const { output } = await run(source, anyList, (request) =>
      passagesOf(request)[0].kind === 'document' ? answer : [],
    )
    assert.deepEqual(output, answer)
  })
}

test('equal rows on two pages stay two, though the opening has their date', async () => {
  const pages = [
    'Period 01/03/2025 to 31/03/2025\n01 Mar TFL 2.80',
    'Page two of this statement\n01 Mar TFL 2.80',
  ]
  const row = { ...TFL, date: '2025-03-01' }
  for (const shown of [(request) => partOf(request), (request) => request.messages[0].content]) {
    const read = (request) =>
      shown(request)
        .match(/TFL/g)
        .map(() => row)
    const { output, doubts } = await run(pages, anyList, read, byPage(pages))
    assert.deepEqual([output, doubts], [[row, row], []])
  }
})

test('records whose only copied value is in the opening are all kept, in order', async () => {
  const clauses = Array.from(
    { length: 40 },
    (_, n) => `Clause C${n}: the seller shall do a thing.\n`,
  )
  const dutiesIn = (text) =>
    [...text.matchAll(/C(\d+)/g)].map(([, n]) => ({ party: 'Acme', duty: `duty ${n}` }))
  const source = `The seller is Acme.\n\n${clauses.join('')}`
  const result = await run(source, anyList, (request) => dutiesIn(partOf(request)), {
    partSize: 250,
  })
  assert.deepEqual([result.output, kindsOf(result)], [dutiesIn(source), [['unplaced']]])
})

test('two names that a model swaps cost no other name its place', async () => {
  const pages = ['Hal Ida Joe Kim Kim Joe', 'Hal Joe Joe Kim']
  for (const gap of [' ', '\n']) {
    const source = pages.map((page) => page.replaceAll(' ', gap))
    const read = (request) =>
      partOf(request)
        .replace(/Hal\sIda/, 'Ida Hal')
        .split(gap === ' ' ? ' ' : /\s/)
    const { output, doubts } = await run(source, anyList, read, byPage(pages))
    assert.deepEqual([output.join(' '), doubts], ['Ida Hal Joe Kim Kim Joe Hal Joe Joe Kim', []])
  }
})

const PAGES = [
  '## Bo Ek\n- Tea 4\n## Ann Lee\n- Rice 5',
  '## Ann Lee (continued)\n- Soap 6\n## Cy Orr\n- Oil 7',
]
const sectionsIn = (request) =>
  partOf(request)
    .split('## ')
    .slice(1)
    .map((text) => ({
      name: /\w+ \w+/.exec(text)[0],
      bought: [...text.matchAll(/- (\w+)/g)].map(([, item]) => item),
    }))

test('a section that is continued at the top of a part is one', async () => {
  const { output, doubts } = await run(PAGES, anyList, sectionsIn, byPage(PAGES))
  assert.deepEqual(
    [output.length, output[1], doubts],
    [3, { name: 'Ann Lee', bought: ['Rice', 'Soap'] }, []],
  )
})

test('a continued record whose halves cannot be joined has a doubt', async () => {
  const read = (request) =>
    sectionsIn(request).map(({ name, bought }) => ({ name, item: bought[0] }))
  assert.deepEqual(kindsOf(await run(PAGES, anyList, read, byPage(PAGES))), [['doubled', 2]])
})

test('sections that a table of contents names keep their order', async () => {
  const titles = ['North', 'South', 'West']
  const groups = titles.map((title, at) => ({ title, rows: ROWS.slice(at * 40, at * 40 + 40) }))
  const write = ({ item, amount }) => `| ${item} | ${amount} | of the usual kind |\n`
  const source = `${titles.join('\n')}\n\n${groups.map(({ title, rows }) => `# ${title}\n${rows.map(write).join('')}`).join('\n')}`
  const read = (request) =>
    groups
      .map(({ title, rows }) => ({
        title,
        rows: rows.filter(({ item }) => partOf(request).includes(`${item} `)),
      }))
      .filter(({ rows }) => rows.length > 0)
  assert.deepEqual((await run(source, anyList, read, { partSize: 500 })).output, groups)
})

test('a record that runs past its context is read again, whole', async () => {
  const filler = 'Nothing was heard of it that week.\n'
  const claims = [2, 2, 40, 2].map((weeks, at) => ({ id: `K-${at}00`, paid: 250 + at, weeks }))
  const source = claims
    .map(({ id, paid, weeks }) => `Claim ${id}\n${filler.repeat(weeks)}Paid ${paid}\n`)
    .join('')
  const read = (request) => {
    const shown = request.messages[0].content
    return claims
      .filter(({ id }) => partOf(request).includes(id))
      .map(({ id, paid }) => ({ id, paid: shown.includes(paid) ? paid : null }))
  }
  const whole = await run(source, anyList, read, { partSize: 400 })
  assert.deepEqual([whole.output, whole.doubts], [claims.map(({ id, paid }) => ({ id, paid })), []])

  const failsWhenLong = (request) => (partOf(request).length > 400 ? 'no answer' : read(request))
  const half = await run(
    source,
    z.array(z.object({ id: z.string(), paid: z.number().nullable() })),
    failsWhenLong,
    { partSize: 400 },
  )
  assert.deepEqual(kindsOf(half), [['cut', 2, 'paid']])
})

test('ids that each part numbers from 1 have a doubt', async () => {
  const read = (request) => rowsIn(partOf(request)).map((row, at) => ({ id: `n${at + 1}`, ...row }))
  const { output, doubts } = await run(invoice, anyList, read, { partSize: 2600 })
  const again = output.findLastIndex(({ id }) => id === 'n1')
  assert.deepEqual([output.length, kindsOf({ doubts })], [120, [['disputed', again, 'id']]])
})

test('a list under uniqueItems is joined without its equal items', async () => {
  const pages = ['red\nblue\nochre', 'blue\ngreen\nred']
  const schema = jsonSchema({ type: 'array', items: { type: 'string' }, uniqueItems: true })
  const { output, doubts } = await run(
    pages,
    schema,
    (request) => partOf(request).split('\n'),
    byPage(pages),
  )
  assert.deepEqual([output, doubts], [['red', 'blue', 'ochre', 'green'], []])
})

test("a distant part's record that a part repeats has a doubt", async () => {
  const read = (request) => [
    ...rowsIn(partOf(request)),
    ...(partOf(request).includes('Part 119') ? [ROWS[50]] : []),
  ]
  assert.deepEqual(kindsOf(await run(invoice, anyList, read, { partSize: 900 })), [
    ['doubled', 120],
  ])
})

test('parts that give true and false are both in view when the field is settled', async () => {
  const filler = 'The parties go on at length about other things.\n'.repeat(60)
  const source = `${filler}It renews by itself.\n${filler}${filler}The renewal is struck out.\n${filler}`
  const read = (request, passages) => {
    const text = partOf(request) ?? passages.map(({ text }) => text).join()
    return { renews: text.includes('struck') ? false : text.includes('renews') || null }
  }
  const model = reader(read)
  const { output } = await extract({
    model,
    source,
    outputSchema: z.object({ renews: z.boolean() }),
    partSize: 1000,
  })
  assert.deepEqual(output, { renews: false })
  assert.match(model.calls.at(-1).messages[0].content, /renews by itself[\s\S]*struck out/)
})

test('[] is the answer of a part with no records, and costs no repair', async () => {
  const source = `${invoice}\n${'Terms apply to all of the above.\n'.repeat(60)}`
  const model = reader((request) =>
    rowsIn(partOf(request)).length > 0 ? { rows: rowsIn(partOf(request)) } : [],
  )
  const { output, parts } = await extract({ model, source, outputSchema: Rows, partSize: 900 })
  assert.deepEqual([output.rows, model.calls.length], [ROWS, parts.length])
})

test('the joined answer is mended once, and its fixes have their paths in it', async () => {
  const read = (request) => {
    const rows = passagesOf(request).flatMap(({ text }) => rowsIn(text))
    const text = JSON.stringify({ rows })
      .replace('1420', '"1420"')
      .replace('"Part 7"', '"Part 7","note":"2 \\u0009imes 3"')
    return { text, finishReason: 'stop' }
  }
  const outputSchema = z.object({ rows: z.array(Row.extend({ note: z.string().optional() })) })
  const { output, fixes } = await run(invoice, outputSchema, read, { partSize: 900 })
  assert.equal(output.rows[7].note, '2 \times 3')
  assert.deepEqual(
    fixes.map(({ kind, path }) => [kind, ...path]),
    [['number-in-string', 'rows', 60, 'amount']],
  )
})

test('a schema that uses one object twice on each of 40 levels is read in no time', async () => {
  const level = (at) => ({ $ref: `#/$defs/level${at}` })
  const $defs = Object.fromEntries(
    Array.from({ length: 40 }, (_, at) => [
      `level${at}`,
      { type: 'object', properties: at < 39 ? { a: level(at + 1), b: level(at + 1) } : {} },
    ]),
  )
  const outputSchema = jsonSchema({
    type: 'object',
    properties: { tree: level(0), rows: { type: 'array' } },
    $defs,
  })
  const model = reader((request) => ({ rows: rowsIn(partOf(request)) }))
  assert.deepEqual(
    (await extract({ model, source: invoice, outputSchema, partSize: 2600 })).output,
    { rows: ROWS },
  )
  assert.ok(JSON.stringify(model.calls[0]).length < 40_000)
})

test('an answer may be larger than a value for findEvidence', async () => {
  const flags = Object.fromEntries(Array.from({ length: 500 }, (_, at) => [`f${at}`, true]))
  const source = Array.from({ length: 2010 }, (_, at) => `K${at}\n`).join('')
  const read = (request) =>
    partOf(request)
      .split('\n')
      .map((id) => ({ id, ...flags }))
  assert.equal((await run(source, anyList, read, { partSize: 4000 })).output.length, 2010)
})

test('a million blank lines make no large request', async () => {
  const model = reader((request) => partOf(request).match(/Ann|Bob/g) ?? [])
  const { output } = await extract({
    model,
    source: `Ann${'\n'.repeat(1_000_000)}Bob`,
    outputSchema: anyList,
  })
  assert.deepEqual(output, ['Ann', 'Bob'])
  assert.ok(model.calls.every(({ messages }) => messages[0].content.length < 8000))
})
