// The engine is told to refuse wasm memory past 16 MiB, so a larger input makes Rust's allocation
// fail: a real trap in the shipped binaries, with no hook for tests.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setFlagsFromString } from 'node:v8'
import { Agent, createOutputParser, parseStructuredOutput, WasmError } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'

setFlagsFromString('--wasm-max-mem-pages=256')

const Note = z.object({ title: z.string(), stars: z.number() })
const NOTE = { title: 'Tea', stars: 4 }
const SLOPPY = `{Title: 'Tea', stars: "4"}`
const HUGE = `{title: '${'x'.repeat(20_000_000)}', stars: 1}`
const limits = { maxBytes: 64_000_000 }

function isTrap(error) {
  assert.ok(error instanceof WasmError, error)
  assert.equal(error.code, 'wasm_trap')
  assert.ok(error.cause instanceof WebAssembly.RuntimeError, error.cause)
  return true
}

const trapTheCore = () => assert.throws(() => parseStructuredOutput(HUGE, Note, { limits }), isTrap)

test('a trap is a typed error, and a schema compiled before it still aligns', () => {
  for (let round = 0; round < 3; round++) {
    assert.deepEqual(parseStructuredOutput(SLOPPY, Note).data, NOTE)
    trapTheCore()
  }
})

test('schemas are not mixed up when they are compiled again in another order', () => {
  const Label = z.object({ label: z.boolean() })
  const label = () => parseStructuredOutput('{LABEL: "true"}', Label).data
  const note = () => parseStructuredOutput(SLOPPY, Note).data
  assert.deepEqual([note(), label()], [NOTE, { label: true }])
  trapTheCore()
  assert.deepEqual([label(), note()], [{ label: true }, NOTE])
})

// A parser reads only when it is asked for a snapshot, so each takes one before the trap.
test('an open parser carries on, wherever in its text the trap comes', () => {
  for (let cut = 0; cut <= SLOPPY.length; cut++) {
    const parser = createOutputParser(Note)
    parser.push(SLOPPY.slice(0, cut))
    parser.snapshot()
    trapTheCore()
    parser.push(SLOPPY.slice(cut))
    assert.deepEqual(parser.snapshot(), NOTE, `cut at ${cut}`)
    assert.equal(parser.attempt, 0)
    assert.deepEqual(parser.end().data, NOTE)
  }
})

test('a parser whose own chunk traps fails alone', () => {
  const [sound, doomed] = [createOutputParser(Note), createOutputParser(Note, { limits })]
  sound.push(SLOPPY.slice(0, 11))
  assert.deepEqual(sound.snapshot(), { title: 'Te' })
  assert.throws(() => {
    doomed.push(HUGE)
    doomed.snapshot()
  }, isTrap)
  sound.push(SLOPPY.slice(11))
  assert.deepEqual(sound.snapshot(), NOTE)
})

test("an agent's stream carries on through a trap at each of its deltas", async () => {
  const model = mockProvider([{ textChunks: SLOPPY.match(/.{1,3}/g) }])
  const agent = new Agent({ name: 'notes', model, outputSchema: Note })
  const stream = agent.stream('Rate it.', { partials: true })
  const drafts = []
  for await (const draft of stream.partials()) {
    drafts.push(draft)
    trapTheCore()
  }
  assert.ok(drafts.length > 1 && !drafts.includes(undefined))
  assert.deepEqual(drafts.at(-1), NOTE)
  assert.deepEqual((await stream).output, NOTE)
})

test('the validator recovers too, with the schemas compiled before its trap', () => {
  const { validate } = jsonSchema({ type: 'string', minLength: 2 })['~standard']
  for (let round = 0; round < 3; round++) {
    assert.deepEqual(validate('ok'), { value: 'ok' })
    assert.equal(validate('x').issues.length, 1)
    assert.throws(() => validate(HUGE), isTrap)
  }
})
