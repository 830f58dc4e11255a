// Makes each call with and without the middleware. Every difference is listed here under its kind.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { toStandardJsonSchema } from '@valibot/to-json-schema'
import { type } from 'arktype'
import fc from 'fast-check'
import { InvalidOutputError, RefusalError } from 'trueshape'
import * as v from 'valibot'
import { z } from 'zod'
import * as mini from 'zod/mini'
import * as z3 from 'zod/v3'
import { majors } from './ai-majors.mjs'
import { outcomeOf, setUp, toolRuns, WAYS } from './both-ways.mjs'

// The AI SDK's schemas are known by a registered symbol, so those of one major serve both.
const { jsonSchema } = majors[0].ai

const field = (schema) => z.object({ a: schema })
const one = (schema) => ({ object: field(schema) })
const each = (schema) => ({ array: field(schema) })
const old = (schema) => ({ object: z3.object({ a: schema }) })
const valibot = (schema) => ({ object: toStandardJsonSchema(v.object({ a: schema })) })
const list = (...items) => `{"elements":[${items}]}`
const CENTS = { type: 'object', properties: { cents: { type: 'integer' } }, required: ['cents'] }
const DRAFT_7 = { $schema: 'http://json-schema.org/draft-07/schema#' }
const CLOSED = { additionalProperties: false }
const closed = (a) => jsonSchema({ type: 'object', properties: { a }, required: ['a'], ...CLOSED })
const NULLABLE = jsonSchema({
  type: 'object',
  properties: {
    a: { type: 'string', nullable: true },
    b: { type: 'string', enum: ['x'], nullable: true },
    c: { $ref: '#/definitions/n', nullable: true },
  },
  required: ['a', 'b', 'c'],
  definitions: { n: { type: 'number' } },
})
const SPAM = { choice: ['spam', 'ham', 'ham and eggs'] }

const Tree = z.object({
  name: z.string(),
  get children() {
    return z.array(Tree)
  },
})
const Shape = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('circle'), radius: z.number() }),
  z.object({ kind: z.literal('word'), text: z.string() }),
])
const Named = z.object({ id: z.number(), name: z.string().optional() })
const Ticket = z.object({ id: z.number(), priority: z.enum(['low', 'high']).optional() })
const Rows = z.object({ rows: z.array(Named) })
const Tags = z.object({ tags: z.array(z.string()) })
const price = z.preprocess((text) => Number(text.replace(/[$,]/g, '')), z.number())
const commaList = z.preprocess((text) => text.split?.(',') ?? text, z.array(z.string()))
const yesOrNo = z.preprocess((word) => word === 'yep', z.boolean())
const toCents = z.preprocess((sum) => (typeof sum === 'string' ? sum * 100 : sum), z.number())
const renamed = z.preprocess(({ id, title }) => ({ id, name: title }), Named)
const day = z.preprocess((text) => new Date(text).toISOString(), z.iso.datetime())
const TREE = '{"name":"a","children":[{"name":"b","children":[]}]}'

/** Keys that an agent would ask about, although they may well be harmless: `[schema, JSON]`. */
const EXTRA_KEYS = {
  'a $schema': [Named, '{"$schema":"https://example.com/s.json","id":1}'],
  'a null': [Named, '{"id":1,"z":null}'],
  'reasoning beside an absent field': [Named, '{"id":1,"reasoning":"because"}'],
  'an explanation beside a default': [
    z.object({ id: z.number(), lang: z.string().default('en') }),
    '{"id":1,"explanation":"It is so."}',
  ],
  'a score beside an absent number': [
    z.object({ id: z.number(), discount: z.number().optional() }),
    '{"id":1,"confidence":0.9}',
  ],
  'a word beside an absent enum': [Ticket, '{"id":1,"level":"urgent"}'],
  'a name that shares a word with an absent one': [
    Ticket,
    '{"id":1,"priority_note":"It can wait."}',
  ],
  'sources beside tags': [Tags, '{"tags":["a"],"sources":["b"]}'],
  'a flag and a count beside a list': [Rows, '{"rows":[{"id":7}],"total":1,"success":true}'],
  'a flag that denies a cut': [Rows, '{"rows":[{"id":7}],"truncated":false,"complete":true}'],
  'an amount beside a list': [Rows, '{"rows":[{"id":7}],"total":120,"verified":true}'],
  'a count that is right': [Rows, '{"rows":[{"id":7}],"ok":true,"count":1,"remaining":0}'],
  'a key that ArkType keeps': [type({ a: 'number', 'name?': 'string' }), '{"a":1,"note":"x"}'],
}

/** Keys that plainly hold the answer, or tell of its loss. */
const LOST_KEYS = {
  'the only content': [Named.partial(), '{"title":"Nut"}'],
  'an error beside no rows': [Rows, '{"rows":[],"error":"Locked"}'],
  'more records': [Rows, '{"rows":[{"id":1}],"more":[{"id":2}]}'],
  'more records after a flag': [Rows, '{"rows":[{"id":1}],"ok":true,"more":[{"id":2}]}'],
  'a numbered copy of a key': [Tags, '{"tags":["a"],"tags_2":["b"]}'],
  'a flag for a cut list': [Rows, '{"rows":[{"id":7}],"truncated":true}'],
  'that flag after a harmless one': [Rows, '{"rows":[{"id":7}],"ok":true,"hasMore":true}'],
  'that flag one level down': [Rows, '{"rows":[{"id":7}],"meta":{"is_partial":true}}'],
  'a denial that a list is whole': [Rows, '{"rows":[{"id":7}],"complete":false}'],
  'a count of what is left': [Rows, '{"rows":[{"id":7}],"note":"500 more"}'],
  'a greater count': [Rows, '{"rows":[{"id":7}],"total_count":40}'],
  'a misspelt name': [Ticket, '{"id":1,"priorty":"high"}'],
  'one more item': [Tags, '{"tags":["a"],"tag2":"b"}'],
  'a field one level down': [Named, '{"id":1,"part":{"name":"Nut"}}'],
}

const named = (cases, prefix, make) =>
  Object.fromEntries(Object.entries(cases).map(([name, row]) => [`${prefix} ${name}`, make(row)]))

/** The call gives what it gives without us, in one request: `[what is asked for, the reply]`. */
const SAME = {
  ...named(EXTRA_KEYS, 'an object with', ([object, text]) => [{ object }, text]),
  ...named(EXTRA_KEYS, 'an element with', ([array, text]) => [{ array }, list(text)]),
  'a count beside the elements': [each(z.number()), '{"elements":[{"a":1}],"total":1,"ok":true}'],
  'a negative zero': [one(z.unknown()), '{"a":[-0,{"b":-0}]}'],
  "a null under OpenAPI's nullable": [{ object: NULLABLE }, '{"a":null,"b":null,"c":null}'],
  'a plain object': [one(z.string()), '{"a":"tar é 😀 \\"no. 4\\""}'],
  'JSON with blank lines around it': [one(z.number()), '\n\n  {\n  "a": -1.5e3\n}\n'],
  '.catch() of a wrong type': [one(z.number().catch(0)), '{"a":"lots"}'],
  '.catch() of an unknown option': [one(z.enum(['x', 'y']).catch('x')), '{"a":"other"}'],
  '.catch() of a number out of range': [one(z.number().max(5).catch(5)), '{"a":9}'],
  '.catch() of a whole object': [one(field(z.number()).catch({ a: 0 })), '{"a":[true]}'],
  'a pattern that ignores case': [one(z.string().regex(/^[a-z]+$/i)), '{"a":"AbC"}'],
  'a length after .trim()': [one(z.string().trim().max(3)), '{"a":"  abc  "}'],
  'an option after .toLowerCase()': [
    one(
      z
        .string()
        .toLowerCase()
        .pipe(z.enum(['x'])),
    ),
    '{"a":"X"}',
  ],
  'a preprocess of a word': [one(yesOrNo), '{"a":"yep"}'],
  'a preprocess of a price': [one(price), '{"a":"$1,200"}'],
  'a preprocess that throws on a number': [one(price), '{"a":"1200"}'],
  'a preprocess that reads a string and a number differently': [one(toCents), '{"a":"5"}'],
  'a preprocess that renames a key': [{ object: renamed }, '{"id":1,"title":"Nut"}'],
  'a preprocess of a date': [one(day), '{"a":"29 Feb 2024 UTC"}'],
  'a preprocess that splits a list': [one(commaList), '{"a":"x,y"}'],
  'a coerced number': [one(z.coerce.number()), '{"a":"12"}'],
  'a transform to a date': [
    one(z.iso.date().transform((day) => new Date(day))),
    '{"a":"2024-02-29"}',
  ],
  'an async refinement': [one(z.number().refine(async (n) => n > 1)), '{"a":2}'],
  'a default': [{ object: z.object({ a: z.number().default(1), b: z.null() }) }, '{"b":null}'],
  'a URL that is not ASCII': [one(z.url()), '{"a":"https://example.com/Köln"}'],
  'a harmless extra key': [one(z.number()), '{"a":1,"confidence":0.9}'],
  'reasoning before the fields': [one(z.number()), '{"reasoning":"It is one.","a":1}'],
  'an extra key that is kept': [{ object: z.looseObject(Named.shape) }, '{"id":1,"title":"Nut"}'],
  'a record': [{ object: z.record(z.string(), z.number()) }, '{"b":1,"2":2}'],
  'a recursive schema': [{ object: Tree }, TREE],
  'a union at the root': [{ object: Shape }, '{"text":"5","kind":"word"}'],
  'a list at the root': [{ object: z.array(z.number()) }, '[10, 20]'],
  'a tuple': [one(z.tuple([z.string(), z.number()])), '{"a":["x",1]}'],
  'a reply with no reason for its end': [one(z.number()), { text: '{"a":1}', finish: 'other' }],
  'a whole reply at the token limit': [one(z.number()), { text: '{"a":1}', finish: 'length' }],
  '.catch() in Zod Mini': [
    { object: mini.object({ a: mini.catch(mini.number(), 0) }) },
    '{"a":"lots"}',
  ],

  'plain elements': [each(z.number()), list('{"a":1}', '{"a":2}')],
  'no elements': [each(z.number()), list()],
  '.catch() in an element': [each(z.number().catch(0)), list('{"a":"lots"}', '{"a":2}')],
  'a pattern that ignores case in an element': [
    each(z.string().regex(/^[a-z]+$/i)),
    list('{"a":"AbC"}'),
  ],
  'a length after .trim() in an element': [each(z.string().trim().max(3)), list('{"a":" abc "}')],
  'a step beside .catch() and flags in an element': [
    {
      array: z.object({
        a: z.number().multipleOf(0.01),
        b: z.int().catch(0),
        c: z.string().regex(/^x$/i),
      }),
    },
    list('{"a":0.07,"b":"lots","c":"X","d":0.9}'),
  ],
  'a URL that is not ASCII in an element': [each(z.url()), list('{"a":"https://例え.jp/"}')],
  'a harmless extra key in an element': [each(z.number()), list('{"a":1,"confidence":0.9}')],
  'a harmless extra key in a union': [
    { array: Shape },
    list('{"kind":"word","text":"x","sure":0.9}'),
  ],
  'recursive elements': [{ array: Tree }, list(TREE)],
  'a union of elements': [{ array: Shape }, list('{"radius":1,"kind":"circle"}')],
  'a tuple and a record in an element': [
    each(z.tuple([z.int().nullable(), z.record(z.string(), z.boolean())])),
    list('{"a":[null,{"x":true}]}'),
  ],
  'elements of an intersection': [
    { array: field(z.number()).and(z.object({ b: z.number() })) },
    list('{"a":1,"b":2}'),
  ],
  'a choice': [SPAM, '{"result":"spam"}'],
  'a choice that begins another': [SPAM, '{"result": "ham"}'],
  'a choice with its reasoning': [SPAM, '{"result":"spam","reasoning":"It sells."}'],
  'any JSON object': [{}, '{"a":[1,{"b":null}],"n":"5"}'],
  'any JSON list': [{}, '[1, "two"]'],

  'a pattern that ignores case in Zod 3': [old(z3.string().regex(/^[a-z]+$/i)), '{"a":"AbC"}'],
  'a length after .trim() in Zod 3': [old(z3.string().trim().max(3)), '{"a":" abc "}'],
  'a harmless extra key in Zod 3': [old(z3.number()), '{"a":1,"confidence":0.9}'],
  'a harmless extra key in Valibot': [valibot(v.number()), '{"a":1,"confidence":0.9}'],
  'a harmless extra key in ArkType': [{ object: type({ a: 'number' }) }, '{"a":1,"score":0.9}'],
  'a plain JSON Schema': [{ object: jsonSchema(CENTS) }, '{"cents":5,"other":true}'],
  'a JSON Schema that breaks the standard': [
    { object: jsonSchema({ type: 'object', properties: { a: { type: 'int', required: true } } }) },
    '{"a":1}',
  ],
}

/** The validator is out of our reach, and takes what its JSON Schema refuses. */
const NEEDS_SCHEMA = {
  '.catch() in Zod 3': [old(z3.number().catch(0)), '{"a":"lots"}'],
  'a fallback in Valibot': [valibot(v.fallback(v.number(), 0)), '{"a":"lots"}'],
  'a preprocess in Zod 3': [
    old(z3.preprocess((word) => word === 'yep', z3.boolean())),
    '{"a":"yep"}',
  ],
}

/** The call gives another value, in one request: `[what is asked for, the reply, the value]`. */
const MENDED = {
  'a fence and prose': [one(z.number()), 'Sure!\n```json\n{"a":1}\n```', { a: 1 }],
  'a trailing comma and a bare key': [one(z.number()), '{a: 1,}', { a: 1 }],
  'a number in a string': [one(z.number()), '{"a":"5"}', { a: 5 }],
  'a number in a string beside a preprocess': [
    { object: z.object({ a: toCents.optional(), b: z.number() }) },
    '{"a":"5","b":"5"}',
    { a: 500, b: 5 },
  ],
  'a number in a string under .catch()': [one(z.number().catch(0)), '{"a":"5"}', { a: 5 }],
  'a "false" that coercion makes true': [one(z.coerce.boolean()), '{"a":"false"}', { a: false }],
  'a fence around what .catch() takes': [one(z.number().catch(0)), '```\n{"a":"x"}\n```', { a: 0 }],
  'a number in a string in an element': [each(z.number()), list('{"a":"5"}'), [{ a: 5 }]],
  'a fenced element with an extra key': [
    each(z.number()),
    `\`\`\`json\n${list('{"a":5,"confidence":0.9}')}\n\`\`\``,
    [{ a: 5 }],
  ],
  'a choice in capitals': [SPAM, '{"result":"SPAM"}', 'spam'],
  "Python's literals": [{}, "{'a': None}", { a: null }],
  'a number in a string with no validator': [
    { object: jsonSchema(CENTS) },
    '{"cents":"5"}',
    { cents: 5 },
  ],
}

/** The call fails without us: `[what is asked for, the reply, the repair, the value]`. */
const REPAIRED = {
  prose: [one(z.number()), 'I would rather chat.', '{"a":1}', { a: 1 }],
  'a wrong type': [one(z.number()), '{"a":"lots"}', '{"a":1}', { a: 1 }],
  'a missing field': [
    { object: Named },
    '{"name":"x"}',
    '{"id":1,"name":"x"}',
    { id: 1, name: 'x' },
  ],
  'a wrong type in an element': [each(z.number()), list('{"a":"x"}'), list('{"a":1}'), [{ a: 1 }]],
  'a wrong type under a default in an element': [
    each(z.number().default(0)),
    list('{"a":"x"}'),
    list('{"a":1}'),
    [{ a: 1 }],
  ],
  'a wrong type in Zod 3': [old(z3.number()), '{"a":"lots"}', '{"a":1}', { a: 1 }],
  'an unknown choice': [SPAM, '{"result":"junk"}', '{"result":"spam"}', 'spam'],
}

/** The same, but a stream has shown the wrong value by then, and so fails as it does without us. */
const REPAIRED_UNLESS_SHOWN = {
  'a number out of range': [one(z.number().max(5)), '{"a":9}', '{"a":5}', { a: 5 }],
  'a refinement': [one(z.number().refine((n) => n % 2)), '{"a":2}', '{"a":3}', { a: 3 }],
  'a pattern in an element': [
    each(z.string().regex(/^\d+$/)),
    list('{"a":"x1"}'),
    list('{"a":"1"}'),
    [{ a: '1' }],
  ],
  'a doubtful key in a reply that needs mending': [
    { object: Named },
    '{"id":"1","title":"Nut"}',
    '{"id":1,"name":"Nut"}',
    { id: 1, name: 'Nut' },
  ],
  'a length in Zod 3': [old(z3.string().max(2)), '{"a":"abc"}', '{"a":"ab"}', { a: 'ab' }],
}

/** Without us the call gives a wrong value. With us it fails, if the model insists. */
const REFUSED = {
  'a key with two values': [one(z.number()), '{"a":1,"a":5}'],
  'a key with two values in any JSON': [{}, '{"a":1,"a":5}'],
  'a key with two values in Zod 3': [old(z3.number()), '{"a":1,"a":5}'],
  'an integer that would be rounded': [one(z.number()), '{"a":12345678901234567891}'],
  'an empty string that coercion makes 0': [one(z.coerce.number()), '{"a":""}'],
  ...named(LOST_KEYS, 'an extra key with', ([object, text]) => [{ object }, text]),
  'a value under a key that an element drops': [{ array: Named }, list('{"id":1,"id_2":2}')],
  'a wrong option that is nullable': [{ object: NULLABLE }, '{"a":null,"b":"y","c":1}'],
  'a wrong type in an element that is closed first': [
    { array: jsonSchema({ ...CLOSED, ...CENTS }) },
    list('{"cents":"lots"}'),
  ],
  'a wrong type in an element with an open object': [
    { array: closed(CENTS) },
    list('{"a":{"cents":"lots"}}'),
  ],
  'a wrong pattern in an element with nullable': [
    { array: closed({ type: 'string', pattern: '^[A-Z]{3}$', nullable: true }) },
    list('{"a":" usd "}'),
  ],
  'a wrong type in a closed element': [
    { array: closed({ type: 'integer' }) },
    list('{"a":"lots"}'),
  ],
  'a wrong type in a closed schema that names draft 7': [
    { object: jsonSchema({ ...DRAFT_7, ...CENTS, ...CLOSED }) },
    '{"cents":"lots"}',
  ],
  'a wrong type in a closed schema that names draft 7 last': [
    { object: jsonSchema({ ...CENTS, ...CLOSED, ...DRAFT_7 }) },
    '{"cents":"lots"}',
  ],
  'a wrong format in a closed element': [
    { array: closed({ type: 'string', format: 'date' }) },
    list('{"a":"soon"}'),
  ],
  'a repeated item in a closed element': [
    { array: closed({ type: 'array', uniqueItems: true }) },
    list('{"a":[7,7]}'),
  ],
  'an error that would become an empty answer': [{ object: Named.partial() }, '{"error":"Locked"}'],
  'an error beside an empty list': [each(z.number()), '{"elements":[],"error":"Locked"}'],
  'a wrong type with no validator': [{ object: jsonSchema(CENTS) }, '{"cents":"lots"}'],
  'a wrong type in an element with no validator': [
    { array: jsonSchema(CENTS) },
    list('{"cents":"lots"}'),
  ],
  'a key that a plain JSON Schema forbids': [
    { object: jsonSchema({ ...CENTS, ...CLOSED }) },
    '{"cents":5,"other":true}',
  ],
  'a reply that a filter stopped': [one(z.number()), { text: '{"a":1}', finish: 'content-filter' }],
}

/** The call fails either way. */
const FAILED = {
  'prose, twice': [one(z.number()), 'I would rather chat.'],
  'a wrong type, twice': [one(z.number()), '{"a":"lots"}'],
  'a wrong type in an element, twice': [each(z.number()), list('{"a":"lots"}')],
  'a wrong type in Zod 3, twice': [old(z3.number()), '{"a":"lots"}'],
  'a cut reply': [one(z.string()), { text: '{"a":"Onc', finish: 'length' }],
  'a transform that throws': [one(z.string().transform((text) => new URL(text))), '{"a":"x"}'],
}

/** `[the tool's schema, the arguments]`, what it runs with if that differs (`null` is no run), and options. */
const TOOL_CALLS = {
  'plain arguments': [field(z.number()), '{"a":1}'],
  'arguments under .catch()': [field(z.number().catch(0)), '{"a":"lots"}'],
  'arguments under a preprocess': [field(price), '{"a":"1200"}'],
  'arguments that .trim() shortens in Zod 3': [
    old(z3.string().trim().max(1)).object,
    '{"a":" x "}',
  ],
  'a harmless extra argument': [field(z.number()), '{"a":1,"why":"asked"}'],
  'a harmless extra argument for a JSON Schema': [
    jsonSchema({ ...CENTS, ...CLOSED }),
    '{"cents":1,"why":"asked"}',
  ],
  'arguments that Zod refuses': [field(z.number()), '{"a":"lots"}'],
  'a number in a string': [jsonSchema(CENTS), '{"cents":"5"}', { cents: 5 }],
  'arguments with a $schema': EXTRA_KEYS['a $schema'],
  'arguments with a null': EXTRA_KEYS['a null'],
  'an argument that may be meant for an absent one': [Named, '{"id":1,"title":"Nut"}', null],
  'an argument that fits no absent one': [Ticket, '{"id":1,"level":"Not sure, really."}', null],
  ...named(LOST_KEYS, 'extra arguments with', (row) => [...row, null]),
  "arguments under OpenAPI's nullable": [NULLABLE, '{"a":null,"b":null,"c":null}'],
  'a wrong type for a JSON Schema': [jsonSchema(CENTS), '{"cents":"lots"}', null],
  'a missing argument for a JSON Schema': [jsonSchema(CENTS), '{}', null],
  'a wrong type for a JSON Schema that looks converted': [
    jsonSchema({ ...DRAFT_7, ...CENTS, ...CLOSED }),
    '{"cents":"lots"}',
    null,
  ],
  'a wrong multiple for a JSON Schema that looks converted': [
    jsonSchema({ ...DRAFT_7, type: 'object', properties: { a: { multipleOf: 5 } }, ...CLOSED }),
    '{"a":7}',
    null,
    [{}],
  ],
  "a wrong type for Zod's JSON Schema alone": [
    jsonSchema(z.toJSONSchema(field(z.number()), { target: 'draft-7' })),
    '{"a":"lots"}',
    null,
  ],
}

const LOOSE_FIELDS = [
  z.number().catch(0),
  z.enum(['x', 'y']).catch('x'),
  z.string().trim().max(3).catch(''),
  z.boolean().catch(false),
  z.array(z.number()).catch([]),
  Named.catch({ id: 0 }),
  z.union([z.number(), z.string(), z.boolean(), z.null()]),
  z.union([Named, z.array(z.unknown()), z.string()]),
  z.unknown(),
]
const SCALARS = fc.constantFrom(1, -2.5, '5', 'x', 'X', ' abc ', '', 'true', '[1]', true, null)
const VALUES = fc.oneof(
  SCALARS,
  fc.array(SCALARS, { maxLength: 2 }),
  fc.dictionary(fc.constantFrom('id', 'name', 'score'), SCALARS),
)
const RANDOM_CALLS = fc
  .record({
    fields: fc.record({ a: fc.constantFrom(...LOOSE_FIELDS), b: fc.constantFrom(...LOOSE_FIELDS) }),
    value: fc.record({ b: VALUES, a: VALUES }),
    isList: fc.boolean(),
  })
  .map(({ fields, value, isList }) => {
    const [schema, text] = [z.object(fields), JSON.stringify(value)]
    return isList ? [{ array: schema }, list(text)] : [{ object: schema }, text]
  })

for (const major of majors) {
  const { ai } = major
  const isNoObject = (error) => assert.ok(ai.NoObjectGeneratedError.isInstance(error), error)

  for (const way of Object.keys(WAYS)) {
    const isStream = way.startsWith('stream')
    const both = async (asked, ...replies) => [
      await outcomeOf(major, way, asked, replies),
      await outcomeOf(major, way, asked, replies, {}),
    ]
    const table = (cases, sentence, check) => {
      for (const [name, row] of Object.entries(cases)) test(`${name} ${sentence}`, () => check(row))
    }
    const assertSame = (bare, ours, calls) => {
      assert.ifError(bare.error ?? ours.error)
      assert.deepEqual([ours.value, ours.firstChunk], [bare.value, bare.firstChunk])
      assert.equal(ours.calls, calls)
    }

    describe(`${way} of ${major.name}`, () => {
      table(SAME, 'gives the same value, from the same chunk', async ([asked, reply]) => {
        assertSame(...(await both(asked, reply)), 1)
      })

      test("a call's Zod schema gives the same value when it is also the `schema`", async () => {
        for (const [asked, reply] of Object.values(SAME)) {
          if (!(asked.object instanceof z.ZodType)) continue
          const ours = await outcomeOf(major, way, asked, [reply], { schema: asked.object })
          assertSame(await outcomeOf(major, way, asked, [reply]), ours, 1)
        }
      })

      table(NEEDS_SCHEMA, 'needs `schema`, which the error says', async ([asked, reply]) => {
        const [bare, { error, reported = error }] = await both(asked, reply)
        assert.match(reported.message, /as `schema`/)
        assertSame(bare, await outcomeOf(major, way, asked, [reply], { schema: asked.object }), 1)
      })

      test('a wrong value never comes back because `$schema` stands last', async () => {
        const open = { type: 'object', properties: { cents: { type: 'number' } } }
        for (const last of [
          { ...CLOSED, ...DRAFT_7 },
          { ...DRAFT_7, ...CLOSED },
        ]) {
          const asked = { object: jsonSchema({ ...open, ...last }) }
          const ours = await outcomeOf(major, way, asked, ['{"cents":"lots"}'], {})
          isNoObject(ours.error)
        }
      })

      test('a repair that rewords a sentence gives the first wording', async () => {
        const asked = { object: z.object({ why: z.string(), a: z.number() }) }
        const replies = ['{"why":"It is paid."}', '{"why":"Paid in full.","a":1}']
        const { value } = await outcomeOf(major, way, asked, replies, {})
        assert.deepEqual(value, { why: 'It is paid.', a: 1 })
      })

      table(MENDED, 'is mended', async ([asked, reply, value]) => {
        const [bare, ours] = await both(asked, reply)
        assert.ifError(ours.error)
        assert.notDeepEqual(bare.value, value)
        assert.deepEqual([ours.value, ours.calls], [value, 1])
        if (!bare.error) assert.notDeepEqual(ours.fixes, [])
      })

      const assertRepaired = async ([asked, reply, repair, value], mayFail) => {
        const [bare, ours] = await both(asked, reply, repair)
        isNoObject(bare.error)
        if (mayFail) return isNoObject(ours.error)
        assert.ifError(ours.error)
        assert.deepEqual([ours.value, ours.calls], [value, 2])
      }
      table(REPAIRED, 'is repaired', (row) => assertRepaired(row, false))
      table(REPAIRED_UNLESS_SHOWN, 'is repaired unless it was shown', (row) =>
        assertRepaired(row, isStream),
      )

      table(REFUSED, 'is refused', async ([asked, reply]) => {
        const [bare, { error, reported = error }] = await both(asked, reply)
        assert.ifError(bare.error)
        isNoObject(error)
        assert.ok(reported instanceof (reply.finish ? RefusalError : InvalidOutputError))
      })

      table(FAILED, "fails with what passes for the AI SDK's error", async ([asked, reply]) => {
        const [{ error: theirs }, { error, reported: ours = error, calls }] = await both(
          asked,
          reply,
        )
        isNoObject(error)
        const checks = (error) => [
          ai.NoObjectGeneratedError.isInstance(error),
          ai.AISDKError.isInstance(error),
          ai.JSONParseError.isInstance(error.cause),
          ai.TypeValidationError.isInstance(error.cause),
          error.text,
          error.finishReason,
          error.response?.modelId,
        ]
        assert.deepEqual(checks(ours), checks(theirs))
        const { totalTokens, inputTokenDetails } = ours.usage
        assert.deepEqual([totalTokens, inputTokenDetails.cacheReadTokens], [15 * calls, 4 * calls])
      })

      test('random JSON that the AI SDK takes is mended, refused for its data, or the same', async (t) => {
        let taken = 0
        const property = fc.asyncProperty(RANDOM_CALLS, async ([asked, reply]) => {
          const bare = await outcomeOf(major, way, asked, [reply])
          if (bare.error) return
          taken++
          const ours = await outcomeOf(major, way, asked, [reply], {})
          // Only `score` is declared nowhere. A live stream that contradicts itself has no issues.
          if (ours.error)
            return assert.ok(reply.includes('"score"') && ours.error.issues.length > 0)
          if (ours.fixes.length === 0) assertSame(bare, ours, 1)
        })
        const numRuns = Number(process.env.RUNS ?? 60)
        await fc.assert(property, { seed: 26, numRuns })
        t.diagnostic(`${taken} of ${numRuns} replies were taken without us`)
        assert.ok(taken > numRuns / 4)
      })

      if (isStream) {
        test('a refused elementStream ends with an error, whether live or held', async () => {
          for (const reply of ['No.', list('{"a":1}', '{"a":"lots"}', '{"a":3}')]) {
            for (const stream of ['live', 'hold']) {
              const { call } = setUp(major, [reply], { stream })
              const read = async () => {
                for await (const _ of WAYS[way](ai, call, each(z.number())).elements());
              }
              await assert.rejects(read(), InvalidOutputError)
            }
          }
        })
      } else {
        test('a preprocess in an element needs `schema`, which the error says', async () => {
          const [asked, reply] = [each(yesOrNo), list('{"a":"yep"}')]
          const [bare, ours] = await both(asked, reply)
          assert.match(ours.error.message, /as `schema`/)
          const schema = z.object({ elements: z.array(asked.array) })
          assertSame(bare, await outcomeOf(major, way, asked, [reply], { schema }), 1)
        })
      }

      test("a hand-written element's default is not taken for a .catch()", async () => {
        const asked = { array: closed({ type: 'number', default: 1 }) }
        const [, ours] = await both(asked, list('{"a":"lots"}'), list('{"a":2}'))
        assert.deepEqual([ours.value, ours.calls], [[{ a: 2 }], 2])
      })

      test('the `validate` of a jsonSchema() has the last word when that is the `schema`', async () => {
        const validate = ({ cents }) =>
          cents === 'lots'
            ? { success: false, error: new Error('Too many.') }
            : { success: true, value: { cents: cents === 'none' ? 0 : cents } }
        const schema = jsonSchema(CENTS, { validate })
        const outcome = (...replies) =>
          outcomeOf(major, way, { object: schema }, replies, { schema })
        const taken = await outcome('{"cents":"none"}')
        assert.deepEqual([taken.value, taken.calls], [{ cents: 0 }, 1])
        assert.deepEqual((await outcome('{"cents":"lots"}', '{"cents":2}')).value, { cents: 2 })
      })

      if (way.endsWith('Object')) return
      test('no repair is sent after an abort', async () => {
        const controller = new AbortController()
        const schema = field(z.number().refine(() => controller.abort()))
        const { call, sent } = setUp(major, ['{"a":1}'], { stream: 'hold' })
        const run = async () => {
          const abortable = { ...call, abortSignal: controller.signal }
          await (await WAYS[way](ai, abortable, { object: schema })).value()
        }
        await assert.rejects(run())
        await nextTurn()
        assert.equal(sent.calls, 1)
      })

      table(TOOL_CALLS, 'reach a tool as they should', async (row) => {
        const [schema, input, differs, settings = [{}, { schema: Named }]] = row
        const bare = await toolRuns(major, way, schema, input)
        for (const options of settings) {
          const ours = await toolRuns(major, way, schema, input, options)
          if (differs === undefined) {
            assert.deepEqual(ours.inputs, bare.inputs)
            assert.equal(ours.toolCall.error?.message, bare.toolCall.error?.message)
            continue
          }
          assert.equal(bare.inputs.length, 1)
          assert.deepEqual(ours.inputs, differs ? [differs] : [])
          assert.equal(ai.InvalidToolInputError.isInstance(ours.toolCall.error), !differs)
        }
      })
    })
  }
}
