import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseStructuredOutput } from 'trueshape'
import * as z from 'zod'

const Item = z
  .object({
    é: z.string(),
    n: z.number(),
    ok: z.boolean(),
    size: z.enum(['s']),
    myList: z.array(z.int()),
  })
  .partial()

// «» mark the span of each fix.
const FIXES = [
  ['trailing-comma', ['myList'], '{"myList": [1«,»]}'],
  ['missing-comma', [], '{"n": 1«» "ok": true}'],
  ['comment', [], '{«/* 🍜 */» "n": 1}'],
  ['single-quotes', ['é'], `{"é": «'茶'»}`],
  ['curly-quotes', ['é'], '{"é": «“茶”»}'],
  ['bare-key', ['é'], '{«é»: "x"}'],
  ['python-literal', ['ok'], '{"ok": «True»}'],
  ['control-character', ['é'], '{"é": "🍜«\n»b"}'],
  ['illegal-escape', ['é'], '{"é": "🍜«\\d»"}'],
  ['inner-quote', ['é'], '{"é": "6«"» nail"}'],
  ['doubled-braces', [], '{«{»"n": 1}«}»'],
  ['double-encoded', [], '«"{\\"n\\": 1}"»'],
  ['invisible-character', [], '{«\u00a0»"n": 1}'],
  ['full-width-punctuation', [], '{"n": 1«，»"ok": true}'],
  ['tex-command', ['é'], '{"é": "🍜 «\\times» 2"}'],
  ['backticks', ['é'], '{"é": «`茶`»}'],
  ['quote-token', ['é'], '{"é": «<|"|>茶<|"|>»}'],
  ['bare-word', ['size'], '{"size": «s»}'],
  ['number-in-string', ['myList', 1], '{"é": "🍜", "myList": [1, «"2"»]}'],
  ['boolean-in-string', ['ok'], '{"ok": «"true"»}'],
  ['json-in-string', ['myList'], '{"myList": «"[1]"»}'],
  ['enum-case', ['size'], '{"size": «"S"»}'],
  ['key-spelling', ['myList'], '{«"my_list"»: []}'],
  ['null-optional', ['n'], '{"ok": true, "n": «null»}'],
  ['wrapper', [], '«{"item": {"n": 1}}»'],
  ['single-item', ['myList'], '{"myList": «1»}'],
]

for (const [kind, path, json] of FIXES) {
  test(`${kind} has its path, and its span in string offsets`, () => {
    for (const marked of [json, `Voilà 🎉\n\`\`\`json\n${json}\n\`\`\``]) {
      const expected = [...marked.matchAll(/«([^»]*)»/g)].map(({ index, 1: inside }, place) => {
        const start = index - 2 * place
        return { kind, path, span: [start, start + inside.length] }
      })
      const { fixes } = parseStructuredOutput(marked.replace(/[«»]/g, ''), Item)
      assert.deepEqual(
        fixes?.map((fix) => ({ ...fix })),
        expected,
      )
    }
  })
}

test('the path of a fix is in the mended value', () => {
  const { fixes } = parseStructuredOutput('{"item": {"my_list": [1, 2,]}}', Item)
  assert.deepEqual(fixes.find(({ kind }) => kind === 'trailing-comma').path, ['myList'])
})

test('a long list of fixes reads, copies and compares like a short one', () => {
  const count = 500
  const result = parseStructuredOutput(`[${'"1",'.repeat(count - 1)}"1"]`, z.array(z.number()))
  const fixes = Array.from({ length: count }, (_, index) => ({
    kind: 'number-in-string',
    path: [index],
    span: [1 + index * 4, 4 + index * 4],
  }))
  const expected = { success: true, data: new Array(count).fill(1), fixes }
  assert.deepEqual(result, expected)
  assert.deepEqual(structuredClone(result), expected)
  assert.equal(result.fixes, result.fixes)
})

test('fixes stay right when they are first read after other replies, however large', () => {
  const Numbers = z.array(z.number())
  const quotedOnes = (count) => `[${'"1",'.repeat(count - 1)}"1"]`
  const results = [3, 300, 2000].map((count) => [
    count,
    parseStructuredOutput(quotedOnes(count), Numbers),
  ])
  parseStructuredOutput(`[${"'2', ".repeat(2000)}]`, Numbers)
  // The memory that this takes is given back by replacing the wasm instance.
  assert.ok(parseStructuredOutput(quotedOnes(1_000_000), Numbers).success)
  for (const [count, result] of results) {
    const expected = Array.from({ length: count }, (_, index) => ({
      kind: 'number-in-string',
      path: [index],
      span: [1 + index * 4, 4 + index * 4],
    }))
    assert.deepEqual(JSON.parse(JSON.stringify({ ...result })).fixes, expected)
  }
})

test('fixes of syntax and of alignment are listed together in the order of the text', () => {
  const { fixes } = parseStructuredOutput('{"n": "1", ok: true, "size": "S",}', Item)
  const kinds = fixes.map(({ kind }) => kind)
  assert.deepEqual(kinds, ['number-in-string', 'bare-key', 'enum-case', 'trailing-comma'])
})

test('valid JSON has no fixes amid prose of any script and length', () => {
  for (const prose of ['Here it is:', 'Voilà 🎉 茶\ud83c:', `${'🎉 '.repeat(12_000)}:`]) {
    for (const text of [`${prose}\n{"é": "🍜"}`, `{"é": "🍜"}\n\n${prose.slice(0, -1)}.`]) {
      const expected = { success: true, data: { é: '🍜' }, fixes: [] }
      assert.deepEqual(parseStructuredOutput(text, Item), expected)
    }
  }
})
