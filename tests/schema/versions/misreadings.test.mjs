import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { parseStructuredOutput, parseStructuredOutputAsync, withJsonSchema } from 'trueshape'
import { arkTypes, minis, valibots, zod3s, zod4s } from './libraries.mjs'

const BIG = '9007199254740993'
const day = new Date('2030-01-31')

// For a string that is coerced to each type: what is read exactly, and what is refused.
const STRINGS = {
  number: [
    [
      ['12', 12],
      ['-0.5', -0.5],
      ['9007199254740992', 2 ** 53],
    ],
    ['', ' ', BIG, `-${BIG}`, `${BIG}.0`, '1e999', '1e-999', '0x10'],
  ],
  bigint: [[[BIG, BigInt(BIG)]], ['', ' ', '0x10']],
  boolean: [
    [
      ['true', true],
      ['', false],
    ],
    ['false', 'no', '0', ' '],
  ],
  date: [
    [
      ['2030-01-31', day],
      ['2030-01-31T01:00:00+01:00', day],
    ],
    ['5', '03/04/2030', '2030-02-31', 'Room 1'],
  ],
}

// The same for JavaScript's own functions as transforms, which check nothing.
const FUNCTIONS = [
  [
    Number,
    [
      [...STRINGS.number[0], ['0x10', 16]],
      ['', BIG, '1e999', 'many', '1,200'],
    ],
  ],
  [
    BigInt,
    [
      [...STRINGS.bigint[0], ['0x10', 16n]],
      ['', 'many', '1.5'],
    ],
  ],
  [
    Boolean,
    [
      [...STRINGS.boolean[0], ['ann@example.com', true]],
      ['false', '0'],
    ],
  ],
]

/** Checks both APIs on `{"a": value}`. */
async function check(schema, [exact, refused], holding = (a) => ({ a })) {
  for (const parse of [parseStructuredOutput, parseStructuredOutputAsync]) {
    const read = (value) => parse(JSON.stringify(holding(value)), schema)
    for (const [value, result] of exact) {
      assert.deepEqual(
        (await read(value)).data,
        holding(result),
        `${JSON.stringify(value)} is read`,
      )
    }
    for (const value of refused) {
      assert.equal((await read(value)).reason, 'invalid', `${JSON.stringify(value)} is refused`)
    }
  }
}

const same = (...values) => values.map((value) => [value, value])

for (const [name, { z, usable }] of Object.entries({ ...zod3s, ...zod4s, ...minis })) {
  const pipe = (first, second) => first.pipe?.(second) ?? z.pipe(first, second)
  const transformed = (schema, change) =>
    schema.transform?.(change) ?? z.pipe(schema, z.transform(change))
  const count = z.coerce.number()
  const positive = count.positive?.() ?? count.check(z.positive())
  async function checkPart(a, cases, holding) {
    const bare = z.object({ a })
    for (const schema of [usable(bare), bare]) await check(schema, cases, holding)
  }

  describe(name, () => {
    for (const [type, cases] of Object.entries(STRINGS)) {
      test(`a string piped to a ${type} is exact or refused`, async () => {
        const part = pipe(z.string(), z.coerce[type]())
        await checkPart(part, cases)
        await checkPart(z.array(z.nullable(part)), cases, (a) => ({ a: [null, a] }))
      })
    }

    test('a transform that is Number, BigInt, Boolean or String is exact or refused', async () => {
      for (const [convert, cases] of FUNCTIONS) {
        await checkPart(transformed(z.string(), convert), cases)
      }
      const number = transformed(z.string(), Number)
      await checkPart(pipe(number, z.number()), [[['1', 1]], ['']])
      await checkPart(z.union([z.literal('n/a'), number]), [same('n/a'), ['']])
      await checkPart(transformed(z.nullable(z.number()), String), [[[1, '1']], [null]])
      const before = z.preprocess?.(Number, z.number()) ?? z.pipe(z.transform(Number), z.number())
      await checkPart(before, [[['1', 1]], ['', null, BIG]])
    })

    test("a function of the user's own that calls Number is given any value", async () => {
      await checkPart(
        transformed(z.string(), (text) => Number(text)),
        [[['', 0]], []],
      )
      const filled = transformed(z.string(), (text) => text || '7')
      await checkPart(transformed(filled, Number), [[['', 7]], []])
    })

    test('a coercion in a union does not take what a later branch was meant for', async () => {
      await checkPart(z.union([count, z.string()]), [
        [['12', 12], ...same(3, 'many')],
        [BIG, '', '1.234'],
      ])
      await checkPart(z.union([count, z.null()]), [same(3), [null]])
      await checkPart(z.union([z.optional(count), z.boolean()]), [same(3), [true]])
      await checkPart(z.union([count, z.array(z.number())]), [same([1, 2]), [[], [5]]])
      await checkPart(z.union([z.coerce.boolean(), z.string()]), [same(false), ['false']])
      await checkPart(z.union([z.coerce.string(), z.null()]), [same('x'), [null]])
      await checkPart(z.union([z.coerce.bigint(), z.null()]), [[[5, 5n], ...same(null)], ['']])
      await checkPart(z.union([z.coerce.date(), z.string()]), [
        same('soon'),
        ['Room 1', '2030-02-31'],
      ])
    })

    test('a value that another branch takes is kept', async () => {
      await checkPart(z.union([z.null(), count]), [same(null, 3), ['']])
      await checkPart(z.union([z.string(), count]), [same('', BIG), []])
      await checkPart(z.union([positive, z.literal('')]), [same(''), []])
      await checkPart(z.union([z.literal(''), count]), [same(''), []])
      const rows = z.union([z.object({ n: count, id: z.string() }), z.object({ n: z.string() })])
      await checkPart(rows, [same({ n: '' }), [{ n: '', id: 'x' }]])
    })

    test('a value that one coercion reads rightly is not refused for the sake of another', async () => {
      await checkPart(z.union([count, z.coerce.boolean()]), [[['12', 12]], ['', 'false', BIG]])
      const small = count.max?.(99) ?? count.check(z.lte(99))
      await checkPart(z.union([small, z.coerce.bigint()]), [[[BIG, BigInt(BIG)]], ['']])
    })

    test('a branch with a transform gives its value or a refusal, never a later zero', async () => {
      for (const change of [() => -1, async () => -1]) {
        const schema = z.object({ a: z.union([transformed(z.literal(''), change), count]) })
        const { data, reason } = await parseStructuredOutputAsync('{"a":""}', usable(schema))
        // Zod 4 passes over a branch that gives a promise, as Mini's transforms all do.
        const isPassedOver = name in minis || (name in zod4s && change() instanceof Promise)
        assert.equal(data?.a ?? reason, isPassedOver ? 'invalid' : -1)
      }
    })

    test('a transform around a union hides no misreading', () => {
      const read = (a) =>
        parseStructuredOutput('{"a":null}', usable(transformed(z.object({ a }), ({ a }) => [a])))
      assert.equal(read(z.union([count, z.null()])).reason, 'invalid')
      assert.deepEqual(read(z.union([z.null(), count])).data, [null])
    })

    test("a pipe's own types and transforms are respected, but null is no zero", async () => {
      await checkPart(pipe(z.number(), z.coerce.date()), [[[day.getTime(), day]], []])
      await checkPart(
        pipe(
          transformed(z.string(), (text) => text || '7'),
          count,
        ),
        [[['', 7]], []],
      )
      await checkPart(pipe(z.nullable(z.string()), count), [[['1', 1]], [null]])
      await checkPart(pipe(z.unknown(), count), [[['1', 1]], [true, []]])
    })
  })
}

describe('Valibot', () => {
  const v = valibots['the newest Valibot']
  const ACTIONS = {
    number: v.toNumber(),
    bigint: v.toBigint(),
    boolean: v.toBoolean(),
    date: v.toDate(),
  }
  const count = v.pipe(v.string(), v.toNumber())

  for (const [type, cases] of Object.entries(STRINGS)) {
    test(`a string piped to a ${type} is exact or refused`, async () => {
      const part = v.pipe(v.string(), ACTIONS[type])
      for (const a of [
        part,
        v.union([part, v.null()]),
        v.lazy(() => v.nullable(part)),
        v.pipe(v.string(), part),
      ]) {
        await check(v.object({ a }), cases)
      }
      await check(withJsonSchema(v.object({ a: part }), { type: 'object' }), cases)
      await check(v.record(v.string(), v.array(v.tuple([part]))), cases, (a) => ({ a: [[a]] }))
    })
  }

  test('a transform that is Number, BigInt or Boolean is exact or refused', async () => {
    for (const [convert, cases] of FUNCTIONS) {
      await check(v.object({ a: v.pipe(v.string(), v.transform(convert)) }), cases)
    }
  })

  test('other types are exact or refused', async () => {
    const checkPart = (a, cases) => check(v.object({ a }), cases)
    await checkPart(v.pipe(v.string(), v.trim(), v.toNumber()), [[[' 1 ', 1]], [' ']])
    await checkPart(v.pipe(v.unknown(), v.toNumber()), [same(1), [null, true, []]])
    await checkPart(v.pipe(v.unknown(), v.toString()), [[[1, '1']], [null, {}]])
    await checkPart(v.pipe(v.nullable(v.string()), v.toNumber()), [[['1', 1]], [null]])
    await checkPart(v.pipe(v.number(), v.toBigint()), [[[1, 1n]], [1e23]])
    await checkPart(v.union([count, v.string()]), [same('many'), ['', BIG]])
  })

  test("what another branch or the user's code takes is kept", async () => {
    const checkPart = (a, exact) => check(v.object({ a }), [exact, []])
    await checkPart(v.union([v.literal(''), count]), same(''))
    await checkPart(v.union([count, v.null()]), same(null))
    await checkPart(v.union([v.pipe(v.string(), v.digits(), v.toNumber()), v.string()]), same(''))
    await checkPart(
      v.pipe(
        v.string(),
        v.transform((text) => text || '7'),
        v.toNumber(),
      ),
      [['', 7]],
    )
    await checkPart(v.pipe(v.nullish(v.string(), '7'), v.toNumber()), [[null, 7]])
    await checkPart(v.pipe(v.number(), v.toDate()), [[day.getTime(), day]])
  })

  test('a union of coercions gives the reading of the branch that fits', async () => {
    const a = v.union([count, v.pipe(v.string(), v.toDate())])
    const exact = [
      ['12', 12],
      ['2030-01-31', day],
    ]
    await check(v.object({ a }), [exact, ['', 'Room 1']])
  })

  test('a coercion within an async recursive schema is exact or refused', async () => {
    const node = v.objectAsync({ a: count, next: v.arrayAsync(v.lazyAsync(() => node)) })
    const read = (a) =>
      parseStructuredOutputAsync(JSON.stringify({ a: '1', next: [{ a, next: [] }] }), node)
    assert.equal((await read('2')).data.next[0].a, 2)
    assert.equal((await read('')).reason, 'invalid')
  })

  test('a refusal says what to write', () => {
    const { issues } = parseStructuredOutput(
      '{"a":"false"}',
      v.object({ a: v.pipe(v.string(), v.toBoolean()) }),
    )
    assert.deepEqual(issues, [
      { path: ['a'], message: 'Expected "true", or "" for false, received "false"' },
    ])
  })
})

for (const [name, { type, scope }] of Object.entries(arkTypes)) {
  describe(name, () => {
    const KEYWORDS = {
      'string.numeric.parse': STRINGS.number,
      'string.date.parse': STRINGS.date,
      'string.date.iso.parse': STRINGS.date,
    }
    for (const [keyword, cases] of Object.entries(KEYWORDS)) {
      test(`${keyword} is exact or refused`, async () => {
        const part = type(keyword)
        for (const a of [
          part,
          part.or('null'),
          part.pipe((x) => x),
          type('string.trim').to(keyword),
        ]) {
          await check(type({ a }), cases)
        }
        await check(type({ 'a?': part.array() }), cases, (a) => ({ a: [a] }))
        await check(type({ '[string]': ['string', part] }), cases, (a) => ({ a: ['5', a] }))
        const { node } = scope({ node: { 'a?': keyword, 'next?': 'node' } }).export()
        await check(node, cases, (a) => ({ next: { next: { a } } }))
        await check(type({ node }), cases, (a) => ({ node: { next: { a } } }))
        await check(type({ 'a?': keyword, 'next?': 'this' }), cases, (a) => ({ next: { a } }))
      })
    }

    test('a morph that is Number, BigInt or Boolean is exact or refused', async () => {
      for (const [convert, cases] of FUNCTIONS) {
        await check(type({ a: type('string').pipe(convert) }), cases)
      }
    })

    test("a string that is only checked, or that the user's code converts, is kept", async () => {
      await check(type({ a: 'string.numeric' }), [same(BIG), []])
      await check(
        type({
          a: type('string')
            .pipe(() => '1')
            .to('string.numeric.parse'),
        }),
        [[[BIG, 1]], []],
      )
    })
  })
}
