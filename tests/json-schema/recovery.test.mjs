import assert from 'node:assert/strict'
import { once } from 'node:events'
import { test } from 'node:test'
import { jsonSchema, loadJsonSchema } from 'trueshape/json-schema'
import { serve } from './serve.mjs'

// The package gives no way to its instance, so the test notes each one that is made, and can have
// the next judgement trap.
const memories = []
let trapNext = false
const { Instance } = WebAssembly
WebAssembly.Instance = class extends Instance {
  get exports() {
    const { exports } = Object.getOwnPropertyDescriptors(Instance.prototype)
    const real = exports.get.call(this)
    if (!memories.includes(real.memory)) memories.push(real.memory)
    const judgeValue = (...args) => {
      if (!trapNext) return real.judgeValue(...args)
      trapNext = false
      throw new WebAssembly.RuntimeError('unreachable')
    }
    return { ...real, judgeValue }
  }
}

const Texts = jsonSchema({ items: { type: 'string' } })['~standard']
const huge = () => new Array(400).fill('x'.repeat(100_000))

function trap() {
  trapNext = true
  assert.throws(() => Texts.validate([]), { name: 'WasmError', code: 'wasm_trap' })
}

/** Starts a load, and waits until the server holds its request. */
async function heldLoad(t) {
  const arrivals = new EventTarget()
  let held
  const server = await serve({
    '/a.json'(response) {
      held = response
      arrivals.dispatchEvent(new Event('request'))
    },
  })
  t.after(server.close)
  const loading = loadJsonSchema(`${server.origin}/a.json`)
  await once(arrivals, 'request')
  return { loading, held }
}

test('after a trap, each schema still judges by its own rules', () => {
  const Numbers = jsonSchema({ items: { type: 'number' } })['~standard']
  trap()
  assert.equal(Numbers.validate([1]).issues, undefined)
  assert.equal(Texts.validate(['a']).issues, undefined)
  assert.ok(Texts.validate([1]).issues)
})

test('the instance that a huge value has swollen is replaced', () => {
  const before = memories.length
  assert.equal(Texts.validate(huge()).issues, undefined)
  assert.ok(Texts.validate([1]).issues)
  assert.equal(memories.length, before + 1)
})

test('a replacement waits for a load', async (t) => {
  const { loading, held } = await heldLoad(t)
  const before = memories.length
  Texts.validate(huge())
  assert.equal(memories.length, before)
  held.end('{"type":"string"}')
  assert.ok((await loading)['~standard'].validate(1).issues)
  assert.equal(memories.length, before + 1)
})

test('a trap rejects a load, and the next one works', async (t) => {
  const { loading, held } = await heldLoad(t)
  trap()
  await assert.rejects(loading, { code: 'wasm_trap' })
  await once(held, 'close')
  const next = await heldLoad(t)
  next.held.end('{"type":"string"}')
  assert.ok((await next.loading)['~standard'].validate(1).issues)
})
