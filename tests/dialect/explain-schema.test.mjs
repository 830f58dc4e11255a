import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Agent, ConfigError, explainSchema, SchemaError } from 'trueshape'
import { anthropic, google, ollama, openai, openaiCompatible } from 'trueshape/providers'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { DIALECTS, explain } from './dialects.mjs'

const Ticket = z.object({ severity: z.number().min(1), note: z.string().optional() })
const apiKey = 'unused'
const baseUrl = 'http://127.0.0.1:8080/v1'

test('shows the schema that is sent, and the rules left to the validator', () => {
  assert.deepEqual(explainSchema(Ticket, anthropic('claude-sonnet-4-6', { apiKey })), {
    via: 'native',
    dialect: 'anthropic-ordered',
    strict: true,
    schema: {
      type: 'object',
      properties: {
        severity: { type: 'number', description: '(minimum: 1)' },
        note: { type: 'string' },
      },
      required: ['severity'],
      additionalProperties: false,
    },
    unenforced: [{ path: '/properties/severity', keyword: 'minimum' }],
  })
})

test('follows the provider and the mode', () => {
  for (const [model, outputMode, expected] of [
    [openai('gpt-5', { apiKey }), undefined, ['native', 'object-root', false]],
    [openai('gpt-5', { apiKey }), 'strict', ['native', 'openai-strict', true]],
    [google('gemini-3-pro', { apiKey }), 'auto', ['native', 'gemini', false]],
    [ollama('llama3'), 'tool', ['tool', 'ollama-tool', false]],
    [ollama('llama3'), 'prompt', ['prompt', undefined, undefined]],
    [ollama('llama3'), 'auto', ['native', 'ollama-format', false]],
    [openaiCompatible('m', { baseUrl }), 'auto', ['native', 'llama-cpp', false]],
    [openaiCompatible('m', { baseUrl }), 'strict', ['native', 'llama-cpp-strict', true]],
    [openaiCompatible('gpt-5', { apiKey }), 'auto', ['native', 'object-root', false]],
    [{}, 'auto', ['prompt', undefined, undefined]],
  ]) {
    const { via, dialect, strict } = explainSchema(Ticket, model, { outputMode })
    assert.deepEqual([via, dialect, strict], expected)
  }
})

test('a schema with no form in the dialect travels in the prompt alone, and still works', async () => {
  const outputSchema = z.looseObject({ a: z.string() })
  const model = mockProvider([{ text: '{"a":"x","b":1}' }])
  assert.deepEqual(explainSchema(outputSchema, model, { outputMode: 'strict' }), {
    via: 'prompt',
    reason: 'an object has declared keys and also allows others (at #/additionalProperties)',
  })
  const agent = new Agent({ name: 'loose', model, outputSchema, outputMode: 'strict' })
  assert.deepEqual((await agent.run('Go.')).output, { a: 'x', b: 1 })
  assert.equal(model.calls[0].responseFormat, undefined)
})

test('no dialect shows our private keywords', () => {
  const schema = z.object({ when: z.date(), count: z.coerce.number() })
  for (const dialect of DIALECTS) {
    const text = JSON.stringify(explain(schema, dialect).schema)
    assert.match(text, /"format":"date-time"/)
    assert.doesNotMatch(text, /trueshape/)
  }
})

test('a reference bomb is neither expanded nor fatal', () => {
  const $defs = { d60: { type: 'string' } }
  for (let level = 0; level < 60; level++) {
    const next = { $ref: `#/$defs/d${level + 1}` }
    $defs[`d${level}`] = { type: 'object', properties: { a: next, b: next } }
  }
  const bomb = { $ref: '#/$defs/d0', $defs }
  for (const dialect of DIALECTS) {
    assert.ok(JSON.stringify(explain(bomb, dialect)).length < 2 * JSON.stringify(bomb).length)
  }
})

test('bad arguments get typed errors', () => {
  assert.throws(() => explainSchema({ type: 'object' }, {}), SchemaError)
  assert.throws(() => explainSchema(Ticket, 'gpt-5'), ConfigError)
  assert.throws(() => explainSchema(Ticket, {}, { outputMode: 'json' }), ConfigError)
})
