import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import {
  Agent,
  ConfigError,
  explainSchema,
  InvalidOutputError,
  SchemaError,
  withJsonSchema,
} from 'trueshape'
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
    dialect: 'anthropic-strict',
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

describe('explainSchema equals what the agent sends', () => {
  const Tree = z.object({
    name: z.string(),
    get children() {
      return z.array(Tree)
    },
  })
  const optional = (count) => Array.from({ length: count }, (_, n) => [`k${n}`, z.int().optional()])
  const SCHEMAS = {
    'an object': Ticket,
    'a recursive object': Tree,
    'a list': z.array(Ticket),
    'a string with a pattern': z.string().regex(/^\d+$/),
    'a union': z.union([Ticket, z.array(z.string()), z.null()]),
    'a map of tuples': z.record(z.string(), z.tuple([z.date(), z.unknown()])),
    'a loose object': z.looseObject({ a: z.string() }),
    'too many optional keys for Claude': z.object(Object.fromEntries(optional(25))),
    'an object as a constant': withJsonSchema(z.any(), { const: { a: 1 } }),
    'a list whose references keep it at the root': withJsonSchema(z.any(), {
      type: 'array',
      items: { $dynamicRef: '#item' },
      $defs: { item: { $dynamicAnchor: 'item', type: 'string' } },
    }),
  }
  const CAPABILITIES = [
    {},
    { format: 'object-root', formatCarriesSchema: false },
    ...DIALECTS.flatMap((dialect) => [
      { format: dialect, tool: dialect },
      { strictFormat: dialect, strictTool: dialect },
      { format: 'gemini', strictFormat: dialect, tool: 'ollama-tool', strictTool: dialect },
    ]),
  ]

  async function sentBy(outputSchema, capabilities, outputMode) {
    const model = mockProvider([{ text: '' }], { capabilities })
    const agent = new Agent({ name: 'a', model, outputSchema, outputMode, maxOutputRetries: 0 })
    await assert.rejects(agent.run('Go.'), InvalidOutputError)
    const [{ responseFormat: format, tools }] = model.calls
    if (tools[0]) return { via: 'tool', schema: tools[0].inputSchema, strict: tools[0].strict }
    if (!format || capabilities.formatCarriesSchema === false) return { via: 'prompt' }
    return { via: 'native', schema: format.schema, strict: format.strict }
  }

  for (const [name, schema] of Object.entries(SCHEMAS)) {
    test(name, async () => {
      for (const capabilities of CAPABILITIES) {
        for (const outputMode of ['auto', 'strict', 'tool', 'prompt']) {
          const explained = explainSchema(schema, { capabilities }, { outputMode })
          const { dialect, unenforced: _unenforced, reason: _reason, ...shown } = explained
          const where = JSON.stringify([outputMode, capabilities])
          assert.deepEqual(shown, await sentBy(schema, capabilities, outputMode), where)
          if (dialect) assert.deepEqual(explain(schema, dialect).schema, shown.schema, where)
        }
      }
    })
  }

  test('and changing an explanation changes no request', async () => {
    const capabilities = { format: 'plain' }
    explainSchema(Ticket, { capabilities }).schema.type = 'string'
    assert.equal((await sentBy(Ticket, capabilities, 'auto')).schema.type, 'object')
  })
})

test('an unknown dialect is a ConfigError wherever a model is given, before any call', async () => {
  const good = mockProvider([{ text: 'Hi' }])
  for (const key of ['format', 'strictFormat', 'tool', 'strictTool']) {
    for (const dialect of ['anthropic-ordered', 'inlined']) {
      const model = mockProvider([{ text: 'Hi' }], { capabilities: { [key]: dialect } })
      const expected = {
        name: 'ConfigError',
        message: `A model's \`capabilities.${key}\` is "${dialect}", which is no dialect. The dialects are: ${DIALECTS.join(', ')}.`,
      }
      assert.throws(() => explainSchema(Ticket, model), expected)
      const agent = new Agent({ name: 'a', model: good })
      for (const options of [{ model }, { repairModel: model }, { fallbacks: [model] }]) {
        assert.throws(() => new Agent({ name: 'a', model: good, ...options }), expected)
        await assert.rejects(agent.run('Go.', options), expected)
      }
      await assert.rejects(agent.run('Go.', { prepareStep: () => ({ model }) }), expected)
      assert.deepEqual([model.calls, good.calls], [[], []])
    }
  }
})
