import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Agent, parseStructuredOutput, withJsonSchema } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { explain, speaking } from './dialects.mjs'

const openApi = (required) => ({
  type: 'object',
  properties: { note: { type: 'string', nullable: true }, n: { type: 'number' } },
  required,
})

async function strictAnswer(outputSchema, written) {
  const capabilities = speaking('openai-strict')
  const model = mockProvider([{ text: JSON.stringify(written) }], { capabilities })
  const agent = new Agent({ name: 'notes', model, outputSchema, maxOutputRetries: 0 })
  const { output, fixes } = await agent.run('Go.')
  assert.deepEqual(fixes, [])
  return output
}

test("a strict model can write the null that OpenAPI's nullable allows", async () => {
  const schema = withJsonSchema(z.object({ note: z.string().nullable() }), openApi(['note']))
  assert.deepEqual(explain(schema, 'openai-strict').schema.properties.note, {
    anyOf: [{ type: 'string' }, { type: 'null' }],
  })
  assert.deepEqual(await strictAnswer(schema, { note: null, n: null }), { note: null })
})

test('an optional null is kept if the validator takes it, and else stands for absence', async () => {
  const keeps = withJsonSchema(z.object({ note: z.string().nullish() }), openApi([]))
  const refuses = withJsonSchema(z.object({ note: z.string().optional() }), openApi([]))
  assert.deepEqual(await strictAnswer(keeps, { note: null, n: null }), { note: null })
  for (const note of [null, { $omit: true }]) {
    assert.deepEqual(await strictAnswer(refuses, { note, n: null }), {})
  }
  const { data, fixes } = parseStructuredOutput('{"note": null, "n": "1"}', refuses)
  assert.deepEqual(data, {})
  assert.deepEqual(
    fixes.map(({ kind }) => kind),
    ['null-optional', 'number-in-string'],
  )
})

test('jsonSchema() ignores nullable, so no null is offered that it would refuse', async () => {
  const { schema } = explain(jsonSchema(openApi(['note'])), 'openai-strict')
  assert.deepEqual(schema.properties.note, { type: 'string' })
  assert.deepEqual(await strictAnswer(jsonSchema(openApi([])), { note: null, n: 1 }), { n: 1 })
  assert.deepEqual(explain(jsonSchema(openApi([])), 'plain').schema, openApi([]))
})
