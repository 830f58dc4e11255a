import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { createOutputParser, parseStructuredOutput } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { z } from 'zod'
import { memories } from './wasm-instances.mjs'

setFlagsFromString('--expose-gc')
const gc = runInNewContext('gc')

test('nothing holds the memory that a large reply took, even after a streamed read', async () => {
  const Rows = z.array(z.object({ n: z.number() }))
  const parser = createOutputParser(Rows)
  parser.push('[{"n": 1}]')
  parser.end()
  const buffer = (() => {
    assert.ok(parseStructuredOutput(`[${"{n:'1'},".repeat(500_000)}]`, Rows).success)
    assert.ok(memories[0].buffer.byteLength > 40e6)
    return new WeakRef(memories.shift().buffer)
  })()
  await nextTurn()
  gc()
  assert.ok(buffer.deref() === undefined, 'the old memory is still held')
})

test('a new jsonSchema() for each call holds no more memory, though the loop never yields', () => {
  const lasting = jsonSchema({ type: 'string' })['~standard']
  const unused = jsonSchema({ type: 'null' })['~standard']
  function heldAfter(calls) {
    for (let call = 0; call < calls; call++) {
      const { validate } = jsonSchema({ properties: { n: { const: call } } })['~standard']
      assert.ok(!validate({ n: call }).issues && !lasting.validate('a').issues)
    }
    gc()
    return process.memoryUsage().heapUsed + memories.at(-1).buffer.byteLength
  }
  const early = heldAfter(1000)
  const growth = heldAfter(10_000) - early
  assert.ok(growth < 500_000, `${growth} bytes more are held`)
  assert.deepEqual([!unused.validate(null).issues, !unused.validate(1).issues], [true, false])
})
