import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Agent } from 'trueshape'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { compile, speaking } from './dialects.mjs'

const Key = z.enum(['a', 'b'])

for (const [name, outputSchema, written, expected] of [
  ['every key required', z.record(Key, z.number()), { a: 1, b: 2 }, { a: 1, b: 2 }],
  ['some keys', z.partialRecord(Key, z.number()), { value: [{ key: 'b', value: 2 }] }, { b: 2 }],
]) {
  test(`a record of listed keys comes back from a strict dialect: ${name}`, async () => {
    const capabilities = speaking('openai-strict')
    const model = mockProvider([{ text: JSON.stringify(written) }], { capabilities })
    const { output, fixes } = await new Agent({ name: 'records', model, outputSchema }).run('Go.')
    assert.ok(compile(model.calls[0].responseFormat.schema)(written))
    assert.deepEqual({ output, fixes }, { output: expected, fixes: [] })
  })
}
