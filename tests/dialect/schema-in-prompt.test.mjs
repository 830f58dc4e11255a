import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import fc from 'fast-check'
import { Agent, ConfigError, outputInstructions, parseStructuredOutput, tool } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { openaiCompatible } from 'trueshape/providers'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { schemaWithSamples } from './generated.mjs'

const standard = (schema) => ('~standard' in schema ? schema : jsonSchema(schema))
const asTypes = (schema) => outputInstructions(standard(schema), { schemaInPrompt: 'typescript' })
const types = (schema) => asTypes(schema).split('\n\n')[1]
const shown = (schema) => JSON.parse(outputInstructions(standard(schema)).split('\n\n')[1])

describe('as JSON Schema', () => {
  test('a pattern is left out only where it spells out its format', () => {
    for (const [schema, pattern] of [
      [z.email(), undefined],
      [z.iso.date(), undefined],
      [z.iso.datetime({ offset: true }), undefined],
      [z.iso.datetime(), 'Z$'],
      [{ format: 'email', pattern: '@example\\.com$' }, '@example\\.com$'],
    ]) {
      assert.equal(shown(schema).pattern, pattern)
      assert.ok(shown(schema).format)
    }
    for (const schema of [z.iso.datetime({ precision: 6 }), z.uuidv4(), z.iso.time(), z.ulid()]) {
      assert.equal(shown(schema).pattern, z.toJSONSchema(schema).pattern)
    }
  })

  test("a long pattern of the user's own is kept beside its format", () => {
    const teams = '(?:sales|support|engineering|marketing|finance|legal)'
    const email = `^[a-z]{2,20}\\.[a-z]{2,20}@${teams}\\.(?:emea|apac)\\.example\\.com$`
    const payday =
      '^(?:2025|2026)-(?:01|04|07|10)-01$|^(?:2027|2028|2029)-(?:01|02|03|04|05|06|07|08|09|10)-(?:01|15)$'
    for (const [schema, pattern] of [
      [z.email({ pattern: new RegExp(email) }), email],
      [{ type: 'string', format: 'date', pattern: payday }, payday],
    ]) {
      assert.equal(shown(schema).pattern, pattern)
      assert.ok(types(schema).includes(JSON.stringify(pattern)))
    }
    for (const schema of [z.iso.duration(), z.ipv4(), z.ipv6(), z.uuid()]) {
      assert.equal(shown(schema).pattern, undefined)
    }
  })

  test('an echo of what is shown is no answer', () => {
    for (const schema of [
      z.object({ at: z.iso.datetime().optional(), count: z.int().optional() }),
      z.record(z.string(), z.unknown()),
      z.record(z.email(), z.unknown()),
      z.array(z.int()),
      z.email(),
    ]) {
      const echo = JSON.stringify(shown(schema))
      assert.equal(parseStructuredOutput(echo, schema).success, false, echo)
    }
  })

  test('the range of safe integers is left out, and data is never touched', () => {
    assert.deepEqual(shown(z.array(z.int().min(1))).items, { type: 'integer', minimum: 1 })
    const fixed = { const: { maximum: Number.MAX_SAFE_INTEGER } }
    assert.deepEqual(shown({ properties: { maximum: fixed } }), { properties: { maximum: fixed } })
  })
})

describe('as TypeScript', () => {
  test('descriptions, bounds, formats, defaults and unions are kept', () => {
    const Order = z.object({
      email: z.email().describe('Who pays'),
      'line items': z.array(z.object({ qty: z.int().min(1).default(1) })).max(9),
      pay: z.discriminatedUnion('by', [
        z.object({ by: z.literal('card') }).describe('At once'),
        z.object({ by: z.enum(['cash', 'cheque']) }),
      ]),
      note: z.string().nullish(),
      sums: z.record(z.string(), z.number().lt(5)),
      span: z.tuple([z.boolean(), z.unknown()], z.null()),
    })
    assert.equal(
      types(Order.describe('An order')),
      `type Answer = { // An order
 email: string // Who pays (format: "email")
 "line items": Array<{ // (maxItems: 9)
   qty?: integer // (minimum: 1) (default: 1)
  }>
 pay: {
   by: "card"
  } /* At once */ | {
   by: "cash" | "cheque"
  }
 note?: string | null
 sums: Record<string, number /* (exclusiveMaximum: 5) */>
 span: [boolean, unknown, ...Array<null>] // (minItems: 2)
}
type integer = number`,
    )
  })

  test('what recurs or is used twice has a name', () => {
    const ref = (name) => ({ $ref: `#/$defs/${name}` })
    const properties = {
      kids: { type: 'array', items: { $ref: '#' } },
      a: ref('array'),
      b: ref('array'),
    }
    assert.equal(
      types({ type: 'object', properties, $defs: { array: { enum: [1, 2], description: 'Few' } } }),
      'type Answer = {\n kids?: Array<Answer>\n a?: Array_1\n b?: Array_1\n}\ntype Array_1 = 1 | 2 // Few',
    )
  })

  test('a reference that is described at each use, as by Pydantic, is written once', () => {
    const ref = (name, beside) => ({ $ref: `#/$defs/${name}`, ...beside })
    const $defs = {
      Place: {
        type: 'object',
        properties: { lines: { type: 'array' }, within: ref('Place', { description: 'Larger' }) },
      },
      Zone: { enum: ['EU', 'US'], description: 'A market' },
    }
    const properties = {
      from: ref('Place', { description: 'Sender' }),
      to: { allOf: [ref('Place')], description: 'Receiver', minProperties: 1 },
      via: ref('Place', { required: ['within'] }),
      home: ref('Zone'),
      away: ref('Zone', { default: 'US' }),
    }
    assert.equal(
      types({ type: 'object', properties, $defs }),
      `type Answer = {
 from?: Place // Sender
 to?: Place // Receiver (minProperties: 1)
 via?: {
  lines?: Part
  within: Place // Larger
 }
 home?: Zone // A market
 away?: Zone // A market (default: "US")
}
type Place = {
 lines?: Part
 within?: Place // Larger
}
type Part = Array<unknown>
type Zone = "EU" | "US"`,
    )
  })

  test("users' text stays text", () => {
    const text = 'a */ b\r\ntype X = 1\u2028c'
    assert.equal(
      types(z.object({ [text]: z.array(z.string().describe(text)).describe(text) })).split('\n')[1],
      ' "a */ b\\r\\ntype X = 1\u2028c": Array<string /* a *\\/ b \\ntype X = 1 c */> // a */ b \\ntype X = 1 c',
    )
  })

  test('a schema that types cannot say is shown as JSON Schema', () => {
    for (const schema of [
      { patternProperties: { '^a': { type: 'string' } } },
      { not: { $ref: '#/$defs/a' }, $defs: { a: { type: 'null' } } },
    ]) {
      assert.equal(asTypes(schema), outputInstructions(jsonSchema(schema)))
    }
  })

  test('references are never multiplied out', () => {
    const $defs = { d60: { type: 'string' } }
    for (let level = 0; level < 60; level++) {
      const next = { $ref: `#/$defs/d${level + 1}` }
      $defs[`d${level}`] = { type: 'object', properties: { a: next, b: next } }
    }
    const text = types({ $ref: '#/$defs/d0', $defs })
    assert.ok(text.endsWith('type D60 = string') && text.length < 3000)
  })

  const echoes = (schema) => [asTypes(schema), types(schema), `\`\`\`ts\n${types(schema)}\n\`\`\``]

  test('an echo is no answer', () => {
    for (const schema of [
      z.object({ name: z.string() }),
      z.object({ name: z.string().describe('The name'), town: z.string().optional() }),
      z.object({ tags: z.array(z.string()).default([]), more: z.object({}).default({}) }),
      z.object({ mood: z.enum(['happy', 'angry']) }),
      z.object({ mood: z.literal('happy').or(z.string()) }),
      z.object({ n: z.number().optional() }).describe('Such as {"n": 1}'),
      z.array(z.string()),
      z.array(z.string()).default([]),
      z.array(z.string()).describe('Such as ["steel"]'),
      z.array(z.object({ name: z.string() })),
      z.array(z.object({ kind: z.literal('a') })),
      z.record(z.string(), z.string()),
      z.tuple([z.string(), z.string()]),
      z.enum(['yes', 'no']),
      z.number().min(3),
    ]) {
      for (const echo of echoes(schema)) {
        assert.equal(parseStructuredOutput(echo, schema).success, false, echo)
      }
    }
  })

  const layouts = {
    'with no-break spaces': (text) => text.replaceAll(' ', '\u00A0'),
    exported: (text) => `export ${text}`,
    'in a sentence': (text) => `Here it is: ${text}`,
    quoted: (text) => text.replace(/^/gm, '> '),
    'after a byte order mark': (text) => `\uFEFF${text}`,
    'without spaces': (text) => text.replace('Answer = ', 'Answer='),
    'as an interface': (text) => text.replace('type Answer = {', 'interface Answer {'),
    'with brackets': (text) => text.replace(/Array<(\w+)>/g, '$1[]'),
    'with semicolons': (text) => text.replace(/([\w>"])( \/\/.*)?$/gm, '$1;$2'),
  }
  const withExamples = [
    [z.array(z.string()).describe('Such as ["steel"]'), ['oak']],
    [z.array(z.string()).default([]), ['oak']],
    [z.object({ name: z.string().describe('As in {"name": "Ann"}') }), { name: 'Bo' }],
    [z.object({ tags: z.array(z.string()) }), { tags: ['oak'] }],
  ]

  test('an echo in another layout is no answer, and hides none', () => {
    for (const [schema, value] of withExamples) {
      for (const [name, layOut] of Object.entries(layouts)) {
        const echo = layOut(types(schema))
        assert.equal(parseStructuredOutput(echo, schema).success, false, `${name}: ${echo}`)
        const both = `${echo}\n\n${JSON.stringify(value, null, 1)}`
        assert.deepEqual(parseStructuredOutput(both, schema).data, value, `${name}: ${both}`)
      }
    }
  })

  const Done = z.object({ done: z.literal(true) })

  test('a branch of literals is no answer while it stands in its type', () => {
    for (const [schema, echo, value] of [
      [Done.nullable(), 'type Answer = { done: true } | null', { done: true }],
      [Done.nullable(), '{"done": true} | null', { done: true }],
      [Done.describe('All is well').nullable(), '{ done: true } | null', { done: true }],
      [Done.nullable().describe('How it went'), '{ done: true } /* So */ | null', { done: true }],
      [
        z.union([z.null(), Done]),
        'type Result =\r\n  | null\r\n  | { done: true };',
        { done: true },
      ],
      [Done.or(z.literal('later')), "It is { done: true } | 'later'.", { done: true }],
      [Done.or(z.array(z.string())), '```ts\n{ done: true } | string[]\n```', ['oak']],
      [z.tuple([z.literal('a'), z.literal(1)]).nullable(), "['a', 1] | null", ['a', 1]],
      [z.array(Done), 'type Answer = Array<{ done: true }>', [{ done: true }, { done: true }]],
      [z.array(Done), 'Array< { done: true } >', [{ done: true }]],
    ]) {
      assert.equal(parseStructuredOutput(echo, schema).success, false, echo)
      const both = `${echo}\n\n${JSON.stringify(value)}`
      assert.deepEqual(parseStructuredOutput(both, schema).data, value, both)
    }
  })

  test('a value in angle brackets, or under the name of its type, is read', () => {
    for (const [schema, text, value] of [
      [Done, '<{"done": true}>', { done: true }],
      [z.array(Done), 'type Answer = [{ done: true }]', [{ done: true }]],
    ]) {
      assert.deepEqual(parseStructuredOutput(text, schema).data, value, text)
    }
  })

  test("an example in a comment is no answer, though the type's name is left out", () => {
    const [[Tags], , [Person]] = withExamples
    for (const [schema, text] of [
      [Tags, 'Array<string> // Such as ["steel"]'],
      [Tags, 'It is a string[] // Such as ["steel"]'],
      [Tags, '/** Such as ["steel"] */\ntype Tags = string[]'],
      [Person, ' name: string // As in {"name": "Ann"}\n}'],
    ]) {
      assert.equal(parseStructuredOutput(text, schema).success, false, text)
    }
  })

  test('an answer beside an echo, or in its dress, is read', () => {
    const Tags = z.array(z.string()).describe('Such as ["steel"]')
    const Person = z.object({ name: z.string() })
    const Named = z.object({ name: z.string().describe('In full') })
    const Moods = z.array(z.enum(['glad', 'sad']))
    for (const [schema, text, value] of [
      [Tags, `${types(Tags)}\n["oak"]`, ['oak']],
      [Tags, 'type Answer = ["oak"]', ['oak']],
      [Person, `${types(Person)}\n\n{\n "name": "Ann"\n}`, { name: 'Ann' }],
      [Person, 'type Answer = {\n name: "Ann"\n}', { name: 'Ann' }],
      [Named, 'type Answer = {\n name: "Ann" // In full\n}', { name: 'Ann' }],
      [Moods, `${types(Moods)}\n["glad", "sad"]`, ['glad', 'sad']],
    ]) {
      assert.deepEqual(parseStructuredOutput(text, schema).data, value, text)
    }
  })

  test("no echo of a generated schema's types is an answer", () => {
    const isRefused = ({ schema }) => {
      const validator = jsonSchema(schema)
      for (const echo of echoes(validator)) {
        assert.equal(parseStructuredOutput(echo, validator).success, false, echo)
      }
    }
    fc.assert(fc.property(schemaWithSamples, isRefused), { seed: 4, numRuns: 200 })
  })
})

describe('in an agent', () => {
  const outputSchema = z.object({ town: z.string() })
  const reply = { text: '{"town":"Oban"}' }

  async function systems(options, replies = [reply], capabilities = undefined) {
    const model = mockProvider(replies, { capabilities })
    await new Agent({ name: 'a', instructions: 'Help.', model, outputSchema, ...options }).run(
      'Go.',
    )
    return model.calls.map(({ system }) => system)
  }
  const prompt = (schemaInPrompt) =>
    `Help.\n\n${outputInstructions(outputSchema, { schemaInPrompt })}`

  test('the system prompt ends in the instructions that were chosen', async () => {
    for (const schemaInPrompt of [undefined, 'json-schema', 'typescript', 'none']) {
      assert.deepEqual(await systems({ schemaInPrompt }), [prompt(schemaInPrompt)])
    }
    assert.doesNotMatch(prompt('none'), /town/)
  })

  test("'none' holds only in a call that carries the schema", async () => {
    const none = { schemaInPrompt: 'none' }
    const full = prompt('json-schema')
    assert.deepEqual(await systems({ ...none, outputMode: 'prompt' }), [full])
    assert.deepEqual(await systems(none, [reply], {}), [full])
    const deepSeek = openaiCompatible('m', {
      baseUrl: 'https://api.deepseek.com',
      apiKey: 'unused',
    })
    assert.deepEqual(await systems(none, [reply], deepSeek.capabilities), [full])

    const tools = [tool({ name: 't', description: 'T.', inputSchema: z.object({}), execute() {} })]
    const repaired = await systems({ ...none, tools }, [{ text: 'Oban' }, reply], {
      format: 'plain',
    })
    assert.deepEqual(repaired, [full, prompt('none')])

    const call = { toolCalls: [{ toolName: 'final_answer', input: reply.text }] }
    assert.deepEqual(await systems({ ...none, outputMode: 'tool' }, [call]), [
      'Help.\n\nGive your final answer by calling the tool final_answer once.',
    ])
  })

  test('an unknown choice is an error', async () => {
    await assert.rejects(systems({ schemaInPrompt: 'yaml' }), ConfigError)
    assert.throws(() => outputInstructions(outputSchema, { schemaInPrompt: 'yaml' }), ConfigError)
    assert.throws(() => outputInstructions(outputSchema, 0), ConfigError)
  })
})
