import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createOutputParser, parseStructuredOutput } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { z } from 'zod'
import { memories } from './wasm-instances.mjs'

const Rows = z.array(z.object({ id: z.number() }))
const HUGE = `[${`{id: "1", note: '${'x'.repeat(120)}'}, `.repeat(100_000)}]`
const MIB = 1024 * 1024

/** Checks that `work` grew an instance's memory, and that a small instance has taken its place. */
function assertGivesBack(work) {
  const before = Math.max(memories.length - 1, 0)
  work()
  const sizes = memories.slice(before).map(({ buffer }) => buffer.byteLength / MIB)
  assert.ok(Math.max(...sizes) > 32 && sizes.at(-1) < 8, `the instances hold ${sizes} MiB`)
}

test('small replies keep one instance', () => {
  for (let id = 0; id < 1000; id++) assert.ok(parseStructuredOutput(`[{id: ${id}}]`, Rows).success)
  assert.equal(memories.length, 1)
})

test('the memory of one huge reply is given back, and an open parser carries on', () => {
  const parser = createOutputParser(Rows)
  parser.push('[{id: 1}, {i')
  // Only a snapshot makes the parser read, and so gives it a state to lose.
  assert.deepEqual(parser.snapshot()[0], { id: 1 })
  assertGivesBack(() => assert.equal(parseStructuredOutput(HUGE, Rows).data.length, 100_000))
  parser.push('d: "2"}]')
  assert.deepEqual(parser.snapshot(), [{ id: 1 }, { id: 2 }])
  assert.ok(parser.end().success)
})

test('the memory of one huge streamed reply is given back at its end', () => {
  assertGivesBack(() => {
    const parser = createOutputParser(Rows)
    for (let at = 0; at < HUGE.length; at += 100_000) parser.push(HUGE.slice(at, at + 100_000))
    assert.ok(parser.end().success)
  })
})

test('the memory of one huge validation is given back, and the schema still works', () => {
  const { validate } = jsonSchema({ type: 'array', items: { required: ['id'] } })['~standard']
  assert.equal(validate([]).issues, undefined)
  assertGivesBack(() => assert.ok(validate(Array(1_400_000).fill({ id: 'abcdefgh' })).value))
  assert.equal(validate([{}]).issues.length, 1)
})
