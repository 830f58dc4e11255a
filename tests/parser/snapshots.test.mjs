import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ConfigError, createOutputParser } from 'trueshape'
import * as z from 'zod'

/** Each step is a chunk and the snapshot after it. */
function shows(schema, steps, options) {
  const parser = createOutputParser(schema, options)
  for (const [chunk, expected] of steps) {
    parser.push(chunk)
    assert.deepEqual(
      parser.snapshot(),
      expected,
      `after ${chunk}: ${JSON.stringify(parser.snapshot())}`,
    )
  }
  return parser
}

test('strings grow by whole characters', () => {
  shows(z.object({ a: z.string() }), [
    ['{"a": "x', { a: 'x' }],
    ['\ud83c', { a: 'x' }],
    ['\udf5c\\', { a: 'x🍜' }],
    ['n1\\ud83c', { a: 'x🍜\n1' }],
    ['\\udf5c.', { a: 'x🍜\n1🍜.' }],
  ])
})

test('numbers, booleans and enum values appear only when complete', () => {
  shows(z.object({ n: z.number(), ok: z.boolean(), size: z.enum(['s', 'small']) }), [
    ['{"n": 1', {}],
    ['25, "ok": "fal', { n: 125 }],
    ['se", "size": "S', { n: 125, ok: false }],
    ['mall"}', { n: 125, ok: false, size: 'small' }],
  ])
})

test('a value waits while its branch is undecided', () => {
  const Shape = z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('code'), size: z.string() }),
    z.object({ kind: z.literal('box'), size: z.number(), label: z.string() }),
  ])
  shows(z.object({ shape: Shape }), [
    ['{"shape": {"size": "3", "kind": "b', {}],
    ['ox", "label": "x', { shape: { size: 3, kind: 'box', label: 'x' } }],
  ])
})

test('a key of one branch does not decide how a shared key is read', () => {
  const Code = z.union([
    z.object({ code: z.string(), city: z.string() }),
    z.object({ code: z.number(), unit: z.string() }),
  ])
  const parser = shows(z.array(Code), [
    ['[{"unit": "n/a", "code": "12345", ', []],
    ['"city": "Ely"}, ', [{ unit: 'n/a', code: '12345', city: 'Ely' }]],
    [
      '{"code": 7, "unit": "k',
      [
        { unit: 'n/a', code: '12345', city: 'Ely' },
        { code: 7, unit: 'k' },
      ],
    ],
  ])
  assert.equal(parser.attempt, 0)
})

test('branches that read their shared keys alike are told apart by the others', () => {
  const Part = z.union([
    z.object({ id: z.number(), text: z.string() }),
    z.object({ id: z.number(), url: z.string() }),
  ])
  shows(z.array(Part), [
    ['[{"id": 1, ', []],
    ['"note": 2, "text": "he', [{ id: 1, note: 2, text: 'he' }]],
  ])
})

test('a value that was held back for long is shown once it is decided', () => {
  const text = 'long '.repeat(2000)
  const Note = z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('a'), text: z.string() }),
    z.object({ kind: z.literal('b'), text: z.string() }),
  ])
  const note = { text, kind: 'b' }
  for (const [schema, reply, expected] of [
    [Note, JSON.stringify(note), note],
    [z.array(Note), `[${JSON.stringify(note)},${' '.repeat(text.length / 16 + 16)}`, [note]],
  ]) {
    const parser = createOutputParser(schema)
    for (const chunk of reply.match(/.{1,8}/g)) {
      parser.push(chunk)
      parser.snapshot()
    }
    assert.deepEqual(parser.snapshot(), expected)
  }
})

test('after a failed end, the snapshot has all that was pushed', () => {
  const parser = shows(z.array(z.number()), [['[1, 2,', [1, 2]]])
  parser.push(' 3, 4')
  assert.equal(parser.end().reason, 'truncated')
  assert.deepEqual([parser.snapshot(), parser.attempt], [[1, 2, 3], 0])
})

test('a value of the wrong type, or a placeholder, is never shown', () => {
  for (const value of ['"many"', '<number>', 'number', '[]']) {
    shows(z.object({ ok: z.boolean(), n: z.number() }), [
      ['{"ok": true, ', { ok: true }],
      [`"n": ${value}, `, { ok: true }],
    ])
  }
})

test('reasoning, prose and a wrapper are never shown', () => {
  shows(z.object({ myText: z.string() }), [
    ['<think>{"myText": "draft"}', undefined],
    ['</think>For {"id": 4}:\n```json\n{"result": ', undefined],
    ["{my_text: 'he", { myText: 'he' }],
  ])
})

test('snapshots share what is unchanged', () => {
  const parser = createOutputParser(z.array(z.object({ n: z.number() })))
  parser.push('[{"n": 1}, {"n": 2')
  const first = parser.snapshot()
  parser.push('0')
  assert.equal(parser.snapshot(), first)
  parser.push('}, ')
  assert.equal(parser.snapshot()[0], first[0])
  assert.deepEqual(first, [{ n: 1 }, {}])
})

test('a value that only closes leaves the snapshot as it is', () => {
  const parser = createOutputParser(z.array(z.object({ tags: z.array(z.string()) })))
  parser.push('[{"tags": ["a')
  const first = parser.snapshot()
  parser.push('"]}, ')
  assert.equal(parser.snapshot(), first)
  parser.push('{"tags": []}')
  assert.equal(parser.snapshot()[0], first[0])
  assert.deepEqual(first, [{ tags: ['a'] }])
})

test('numbers are shown as JSON.parse reads them', () => {
  const text = '[0, -0, 7, -7, 999999999, 4294967296, 0.5, 1e3, 9007199254740991]'
  const parser = shows(z.array(z.number()), [['[', undefined]])
  parser.push(`${text.slice(1, -1)},`)
  assert.deepEqual(parser.snapshot(), JSON.parse(text))
})

for (const width of [1, 300]) {
  test(`an open map of ${width} keys and __proto__ is a plain object`, () => {
    const keys = ['__proto__', ...Array.from({ length: width }, (_, at) => `clé ${at} 🍜`)]
    const map = Object.fromEntries(keys.map((key) => [key, { key }]))
    const parser = createOutputParser(z.record(z.string(), z.object({ key: z.string() })))
    for (const chunk of JSON.stringify(map)
      .slice(0, -1)
      .match(/.{1,7}/g)) {
      parser.push(chunk)
      parser.snapshot()
    }
    assert.deepEqual(parser.snapshot(), map)
    assert.deepEqual(Object.keys(structuredClone(parser.snapshot())), keys)
  })
}

test('members that waited for a late tag keep their text', () => {
  const Note = z.discriminatedUnion('kind', [
    z.looseObject({ kind: z.literal('a'), text: z.string() }),
    z.looseObject({ kind: z.literal('b'), text: z.string() }),
  ])
  shows(z.object({ title: z.string(), note: Note }), [
    ['{"title": "Café 🍜", "note": {"配', { title: 'Café 🍜' }],
    ['達": "🚚 до", "n": [1.5, "é"], "ki', { title: 'Café 🍜' }],
    [
      'nd": "b", "text": "ñ',
      { title: 'Café 🍜', note: { 配達: '🚚 до', n: [1.5, 'é'], kind: 'b', text: 'ñ' } },
    ],
  ])
})

test('a re-reading gives undefined once and raises the attempt', () => {
  const parser = shows(z.object({ n: z.number() }), [
    ['Maybe {"n": 1}, or not.', { n: 1 }],
    ['\n</think>\n{"n": 2}\n', undefined],
    ['', { n: 2 }],
  ])
  assert.equal(parser.attempt, 1)
  assert.deepEqual(parser.end().data, { n: 2 })
})

test('options and limits hold', () => {
  const cut = shows(z.number(), [['12', undefined]])
  assert.equal(cut.end({ finishReason: 'length' }).reason, 'truncated')
  const long = shows(z.array(z.number()), [['[1, 2, 3]', undefined]], { limits: { maxBytes: 4 } })
  assert.equal(long.end().reason, 'too-large')
})

test('bytes, and text after the end, are a ConfigError', () => {
  const parser = createOutputParser(z.number())
  assert.throws(() => parser.push(new Uint8Array(1)), ConfigError)
  parser.end()
  assert.throws(() => parser.push('1'), ConfigError)
})

test('interleaved parsers each get their own result', () => {
  const List = z.array(z.number())
  const parsers = Array.from({ length: 1000 }, () => createOutputParser(List))
  for (const chunk of ['[#', ', #', ']\n']) {
    for (const [n, parser] of parsers.entries()) {
      parser.push(chunk.replace('#', n))
      parser.snapshot()
    }
  }
  for (const [n, parser] of parsers.entries()) {
    assert.deepEqual(
      [parser.snapshot(), parser.end().data],
      [
        [n, n],
        [n, n],
      ],
    )
  }
})
