import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { createOutputParser, parseStructuredOutput } from 'trueshape'
import * as z from 'zod'
import { sharedData } from '../support/shared.mjs'
import { isFaithful } from './faithful.mjs'

const Solution = z.object({ reasoning: z.string(), answer: z.string() })
const { path, skip } = sharedData('field/replies.jsonl')
const { raw } = String

const readAll = () =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map((reply) => ({ ...reply, result: parseStructuredOutput(reply.text, Solution) }))

test('the check of faithfulness sees each way to spoil a string', () => {
  const text = raw`{"a": "$2 \times \sqrt{3}$\n\begin{pmatrix} 1 \\ 2 \end{pmatrix}"}`
  const a = raw`$2 \times \sqrt{3}$${'\n'}\begin{pmatrix} 1 \\ 2 \end{pmatrix}`
  assert.ok(isFaithful(text, { a }))
  for (const spoilt of [
    a.replace('\\t', '\t'),
    a.replace('\\s', 's'),
    a.replace('\\\\', '\\'),
    a.replace('\n', '\\n'),
    a.slice(0, -1),
  ]) {
    assert.ok(!isFaithful(text, { a: spoilt }), spoilt)
  }
})

test("four in five of ZeroEval's malformed replies are recovered, and none is spoilt", {
  skip,
}, () => {
  const replies = readAll()
  const spoilt = replies.filter(
    ({ text, result }) => result.success && !isFaithful(text, result.data),
  )
  assert.deepEqual(
    spoilt.map(({ id }) => id),
    [],
  )
  const malformed = replies.filter((reply) => reply.malformed)
  const recovered = malformed.filter(({ result }) => result.success)
  assert.ok(recovered.length >= malformed.length * 0.8, `${recovered.length} were recovered`)
})

test("at least 1,040 of ZeroEval's answers equal the right one", { skip }, () => {
  const plain = (answer) => answer.replace(/^#|[\s'",$]/g, '')
  const right = readAll().filter(
    ({ result, gold }) => result.success && plain(result.data.answer) === plain(gold),
  )
  assert.ok(right.length >= 1040, `${right.length} were right`)
})

test('no draft of their reasoning differs from the end result', { skip }, () => {
  for (const { id, text, result } of readAll()) {
    // A reply may start over, and its drafts with it.
    if (!result.success || !text.includes('\\') || text.split('"reasoning"').length !== 2) continue
    const parser = createOutputParser(Solution)
    for (let at = 0; at < text.length; at += 7) {
      parser.push(text.slice(at, at + 7))
      assert.ok(result.data.reasoning.startsWith(parser.snapshot()?.reasoning ?? ''), id)
    }
  }
})
