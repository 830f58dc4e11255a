import assert from 'node:assert/strict'
import { test } from 'node:test'
import { jsonSchema, loadJsonSchema } from 'trueshape/json-schema'
import { serve } from './serve.mjs'

test('a schema that would accept other values once written as JSON is refused', () => {
  const lossy = [{ enum: ['a', undefined] }, { const: Number.NaN }, { properties: new Map() }]
  for (const schema of lossy) {
    assert.throws(() => jsonSchema(schema), { code: 'invalid_schema', message: /cannot hold/ })
  }
  const { validate } = jsonSchema({ type: 'string', description: undefined })['~standard']
  assert.deepEqual(validate('a'), { value: 'a' })
})

test('a misspelt option is refused before anything is fetched', async (t) => {
  const server = await serve({ '/a.json': {} })
  t.after(server.close)
  assert.throws(() => jsonSchema({}, { checkFormat: false }), { code: 'invalid_config' })
  for (const options of [{ timeout: 100 }, { signal: new AbortController() }]) {
    await assert.rejects(loadJsonSchema(`${server.origin}/a.json`, options), {
      code: 'invalid_config',
    })
  }
  assert.equal(server.requests.length, 0)
})
