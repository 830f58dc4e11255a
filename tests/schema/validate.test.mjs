import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { type } from 'arktype'
import { parseStructuredOutput, parseStructuredOutputAsync } from 'trueshape'
import * as v from 'valibot'
import { z } from 'zod'

const issuesOf = async (schema, value) =>
  (await parseStructuredOutputAsync(JSON.stringify(value), schema, { mend: 'none' })).issues
const custom = (validate) => ({ '~standard': { version: 1, vendor: 'other', validate } })
const thrown = new Error('the secret words of the model')
const fail = () => {
  throw thrown
}

test('a path is plain keys and indexes in every library', async () => {
  const schemas = [
    z.object({ a: z.array(z.object({ b: z.string() })) }),
    v.object({ a: v.array(v.object({ b: v.string() })) }),
    type({ a: type({ b: 'string' }).array() }),
  ]
  for (const schema of schemas) {
    const issues = await issuesOf(schema, { a: [{ b: 'x' }, { b: null }] })
    assert.deepEqual(
      issues.map(({ path }) => path),
      [['a', 1, 'b']],
    )
  }
})

describe('a failed union', () => {
  const pets = {
    Zod: z.object({
      pet: z.union([
        z.object({ kind: z.literal('cat'), lives: z.number() }),
        z.object({ kind: z.literal('dog'), breed: z.string() }),
        z.null(),
      ]),
    }),
    Valibot: v.object({
      pet: v.optional(
        v.lazy(() =>
          v.union([
            v.object({ kind: v.literal('cat'), lives: v.number() }),
            v.object({ kind: v.literal('dog'), breed: v.string() }),
            v.null(),
          ]),
        ),
      ),
    }),
  }
  for (const [name, schema] of Object.entries(pets)) {
    test(`${name}: gives the issues of the nearest branch, and names it`, async () => {
      const [issue, ...others] = await issuesOf(schema, { pet: { kind: 'dog', lives: 1 } })
      assert.deepEqual([issue.path, others], [['pet', 'breed'], []])
      assert.match(issue.message, / \(nearest union branch: 2 of 3, where kind is "dog"\)$/)
    })

    test(`${name}: lists the tags or types when no branch is near`, async () => {
      const [tag] = await issuesOf(schema, { pet: { kind: 'fish' } })
      assert.deepEqual(tag.path, ['pet', 'kind'])
      assert.match(tag.message, /^Fits no branch of the union: .*"cat".*; or .*"dog"/)
      const [kind] = await issuesOf(schema, { pet: 3 })
      assert.match(kind.message, /^Fits no branch of the union: .*object.*; or .*null/i)
    })
  }

  test('without tags is judged by the keys that are there', async () => {
    const schemas = [
      z.union([z.object({ a: z.string() }), z.object({ b: z.number(), c: z.string() })]),
      v.union([v.object({ a: v.string() }), v.object({ b: v.number(), c: v.string() })]),
      type({ a: 'string' }).or({ b: 'number', c: 'string' }),
    ]
    for (const schema of schemas) {
      const [issue, ...others] = await issuesOf(schema, { b: 'many', c: 'x' })
      assert.deepEqual([issue.path, others], [['b'], []])
      assert.match(issue.message, /number.*\(nearest union branch: 2 of 2\)$/)
    }
  })

  test('within a union leads to the innermost issue', async () => {
    const Zod = z.lazy(() => z.union([z.number(), z.object({ of: Zod })]))
    const Valibot = v.lazy(() => v.union([v.number(), v.object({ of: Valibot })]))
    for (const schema of [Zod, Valibot]) {
      const issues = await issuesOf(schema, { of: { of: { of: true } } })
      assert.deepEqual(
        issues.map(({ path }) => path),
        [['of', 'of', 'of']],
      )
    }
  })

  test("keeps the user's own message", async () => {
    const [first] = await issuesOf(
      z.union([z.string(), z.number()], { error: 'It must be an id' }),
      null,
    )
    assert.equal(first.message, 'It must be an id')
  })

  test("of Valibot's async schemas gives what all its branches found", async () => {
    const schema = v.unionAsync([
      v.objectAsync({ a: v.string() }),
      v.objectAsync({ b: v.number() }),
    ])
    const [{ message }] = await issuesOf(schema, { b: 'many' })
    assert.match(message, /Its branches found: a: .*; b: .*Expected number/)
  })
})

test('a message is completed where a model could not act on it', async () => {
  const cases = [
    [z.object({ at: z.date() }), { at: 'soon' }, /ISO 8601/],
    [v.object({ at: v.date() }), { at: 'soon' }, /ISO 8601/],
    [type({ at: 'Date' }), { at: 'soon' }, /ISO 8601/],
    [z.record(z.string().min(2), z.number()), { a: 1 }, /^Invalid key: .*>=2 characters/],
    [v.strictObject({ a: v.number() }), { a: 1, b: 1 }, /^Unknown key: remove it$/],
    [z.xor([z.number(), z.int()]), 1, /more than one/],
  ]
  for (const [schema, value, message] of cases) {
    assert.match((await issuesOf(schema, value))[0].message, message)
  }
})

test('a failure with no issues is still a failure', async () => {
  assert.deepEqual(
    await issuesOf(
      custom(() => ({ issues: [] })),
      1,
    ),
    [{ path: [], message: 'Invalid input' }],
  )
})

describe('a validator that throws is reported as one', () => {
  const threw = (error) =>
    error.code === 'validator_threw' &&
    error.cause === thrown &&
    !JSON.stringify(error).includes('secret')
  const throwing = [
    z.number().refine(fail),
    z.number().transform(fail),
    z.number().overwrite(fail),
    v.pipe(v.number(), v.check(fail)),
    type('number').pipe(fail),
    custom(fail),
  ]
  const rejecting = [
    z.number().refine(async () => fail()),
    z.object({ a: z.number() }).or(z.number().transform(async () => fail())),
    v.pipeAsync(
      v.number(),
      v.checkAsync(async () => fail()),
    ),
    custom(async () => fail()),
  ]

  test('at once, if it throws at once', () => {
    for (const schema of throwing) assert.throws(() => parseStructuredOutput('1', schema), threw)
  })

  test('by the async parser', async () => {
    for (const schema of [...throwing, ...rejecting]) {
      await assert.rejects(parseStructuredOutputAsync('1', schema), threw)
    }
  })

  // The test runner fails a file that leaves a rejection unhandled.
  test('and leaves no rejection behind when it cannot be waited for', async () => {
    for (const schema of rejecting) {
      assert.throws(() => parseStructuredOutput('1', schema), { code: 'async_schema' })
    }
    await setImmediate()
  })

  test('as is one that returns nonsense', () => {
    for (const result of [undefined, true, {}]) {
      assert.throws(
        () =>
          parseStructuredOutput(
            '1',
            custom(() => result),
          ),
        { code: 'validator_threw' },
      )
    }
  })
})

test('an async refinement of Zod runs once, and its issue is worded by Zod', async () => {
  let calls = 0
  const isFree = (name) => Promise.resolve(++calls && name !== 'ann')
  const schema = z.object({ name: z.string().refine(isFree, 'Taken'), age: z.number().min(0) })
  assert.deepEqual((await parseStructuredOutputAsync('{"name":"bo","age":1}', schema)).data, {
    name: 'bo',
    age: 1,
  })
  assert.equal(calls, 1)
  const value = { name: 'ann', age: -1 }
  const expected = (await schema.safeParseAsync(value)).error.issues.map(({ path, message }) => ({
    path,
    message,
  }))
  assert.deepEqual(await issuesOf(schema, value), expected)
})

test('synchronous refinements and transforms need no async parser', () => {
  const schema = z.object({ a: z.string().refine(Boolean).transform(Number), b: z.stringbool() })
  assert.deepEqual(parseStructuredOutput('{"a":"2","b":"yes"}', schema).data, { a: 2, b: true })
})

test('what is no schema is refused with the likely cure', () => {
  const cases = [
    [undefined, /It is undefined/],
    [{ type: 'object' }, /jsonSchema\(schema\)/],
    [{ name: z.string() }, /z\.object/],
    [Promise.resolve(z.string()), /await it/],
  ]
  for (const [schema, message] of cases) {
    assert.throws(() => parseStructuredOutput('1', schema), { code: 'invalid_schema', message })
  }
})
