import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { describe, test } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { parseStructuredOutput, parseStructuredOutputAsync } from 'trueshape'
import { minis, zod3s, zod4s } from './libraries.mjs'

const thrown = new Error('thrown')
const fail = () => {
  throw thrown
}
const threw = { code: 'validator_threw', cause: thrown }
const plain = (issues) => issues.map(({ path, message }) => ({ path, message }))

for (const [name, { z }] of Object.entries({ ...zod4s, ...minis })) {
  const refined = (...checks) => z.number().check(...checks.map((check) => z.refine(check)))
  const transformed = (transform) => z.pipe(z.number(), z.transform(transform))

  describe(name, () => {
    test('a throw is reported at once', () => {
      for (const schema of [refined(fail), transformed(fail), z.custom(fail)]) {
        assert.throws(() => parseStructuredOutput('1', schema), threw)
      }
    })

    test('a failure reaches its own run alone, among several at once', async () => {
      const schema = refined((n) => setImmediate().then(() => n > 0 || fail()))
      for (const texts of [
        ['1', '0', '2'],
        ['0', '1', '2'],
      ]) {
        const runs = texts.map((text) => parseStructuredOutputAsync(text, schema))
        const outcomes = await Promise.allSettled(runs)
        assert.deepEqual(
          outcomes.map(({ value, reason }) => value?.data ?? reason.cause),
          texts.map((text) => Number(text) || thrown),
        )
      }
    })

    test('a throw is reported from a branch that another would cover', async () => {
      const schema = z.union([refined(fail), z.number()])
      await assert.rejects(parseStructuredOutputAsync('1', schema), threw)
    })

    test('a union takes the same branch in an async call as in a synchronous one', async () => {
      const schema = z.union([transformed((dollars) => dollars * 100), z.number()])
      assert.equal(parseStructuredOutput('5', schema).data, 500)
      assert.equal((await parseStructuredOutputAsync('5', schema)).data, 500)
    })

    test('an async refinement beside a union runs once', async () => {
      let runs = 0
      const either = z.union([transformed(String), z.string()])
      const schema = z.object({ a: refined(async () => ++runs), b: either })
      assert.ok((await parseStructuredOutputAsync('{"a":1,"b":2}', schema)).success)
      assert.equal(runs, 1)
    })

    test('a default beside an async refinement is worked out once', async () => {
      let id = 0
      const schema = z.object({
        id: z._default(z.number(), () => ++id),
        a: refined(async () => true),
      })
      await parseStructuredOutputAsync('{"a":1}', schema)
      const before = id
      assert.equal((await parseStructuredOutputAsync('{"a":1}', schema)).data.id, before + 1)
    })

    test('a schema for a promise is asynchronous', () => {
      const schema = z.object({ a: z.promise(z.number()) })
      assert.throws(() => parseStructuredOutput('{"a":1}', schema), { code: 'async_schema' })
    })

    test('each refinement runs once, before and after a promise, to the same issues', async () => {
      const seen = []
      const report = (payload, message) => {
        if (payload.value < 0) payload.issues.push({ code: 'custom', message, input: 0 })
      }
      const schema = z.object({
        before: z.array(refined((n) => seen.push(n) && n > 0)),
        waiting: z.number().check((payload) => {
          seen.push(payload.value)
          return setImmediate().then(() => report(payload, 'Late'))
        }),
        after: refined((n) => Promise.resolve(seen.push(n) && n > 0)),
      })
      const good = { before: [1, 2], waiting: 3, after: 4 }
      const bad = { before: [5, -6], waiting: -7, after: -8 }
      const [accepted, refused] = await Promise.all(
        [good, bad].map((value) => parseStructuredOutputAsync(JSON.stringify(value), schema)),
      )
      assert.deepEqual(seen, [1, 2, 3, 4, 5, -6, -7, -8])
      assert.deepEqual(accepted.data, good)
      const paths = (issues) => issues.map(({ path }) => path.join()).sort()
      assert.deepEqual(paths(refused.issues), ['after', 'before,1', 'waiting'])
      assert.equal(refused.issues.find(({ path }) => path[0] === 'waiting').message, 'Late')
    })

    test('a transform beside an async refinement runs once, on its own value', async () => {
      const seen = []
      const doubled = transformed((n) => seen.push(n) && n * 2)
      const schema = z.object({
        list: z.array(z.pipe(doubled, doubled)),
        last: refined(async (n) => seen.push(n)),
      })
      const { data } = await parseStructuredOutputAsync('{"list":[1,3],"last":9}', schema)
      assert.deepEqual(data, { list: [4, 12], last: 9 })
      assert.deepEqual(seen.sort(), [1, 2, 3, 6, 9])
    })

    test('a promise after chained transforms leaves each value its own result', async () => {
      const doubled = transformed((n) => n * 2)
      const schema = z.object({
        list: z.array(z.pipe(doubled, doubled)),
        last: refined(() => Promise.resolve(true)),
      })
      const { data } = await parseStructuredOutputAsync('{"list":[1,3],"last":9}', schema)
      assert.deepEqual(data, { list: [4, 12], last: 9 })
    })

    test('an async refinement that is not reached needs no async parser', async () => {
      const schema = z.object({ a: z.optional(refined(async () => true)) })
      assert.deepEqual((await parseStructuredOutputAsync('{"a":1}', schema)).data, { a: 1 })
      assert.deepEqual(parseStructuredOutput('{}', schema).data, {})
    })

    test('a refined schema keeps its recursion, tags, defaults and messages', () => {
      let id = 0
      const Node = z.strictObject({
        id: z._default(z.number(), () => ++id),
        size: z.number('A size').check(z.refine((n) => n > 0, 'Too small')),
        pet: z.optional(
          z.discriminatedUnion('kind', [
            z.object({ kind: z.literal('cat'), lives: refined(Boolean) }),
          ]),
        ),
        get next() {
          return z.optional(z.array(Node))
        },
      })
      const { data } = parseStructuredOutput('{"size":1,"next":[{"size":2}]}', Node)
      assert.equal(data.next[0].id, data.id + 1)
      const bad = { size: true, next: [{ size: 0 }] }
      const { issues } = parseStructuredOutput(JSON.stringify(bad), Node)
      assert.deepEqual(issues, plain(Node.safeParse(bad).error.issues))
      const cat = parseStructuredOutput('{"size":1,"pet":{"kind":"cat","lives":0}}', Node)
      assert.deepEqual(cat.issues[0].path, ['pet', 'lives'])
    })
  })
}

for (const [name, { z }] of Object.entries(zod3s)) {
  test(`${name}: a throw is told from a promise, whatever its words`, () => {
    const cause = new Error('Async refinement encountered during synchronous parse operation.')
    const schema = z.number().refine(() => {
      throw cause
    })
    assert.throws(() => parseStructuredOutput('1', schema), { code: 'validator_threw', cause })
  })

  test(`${name}: each refinement runs once, before and after a promise`, async () => {
    const seen = []
    const schema = z.tuple([
      z.number().refine((n) => seen.push(n)),
      z.number().refine(async (n) => seen.push(n)),
    ])
    assert.deepEqual((await parseStructuredOutputAsync('[1,2]', schema)).data, [1, 2])
    assert.deepEqual(seen, [1, 2])
  })
}

test('no refinement leaves a rejection unhandled, in any Zod', () => {
  const program = fileURLToPath(new URL('rejecting-refinements.mjs', import.meta.url))
  const { status, stdout, stderr } = spawnSync(process.execPath, [program], { encoding: 'utf8' })
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' })
  assert.deepEqual(JSON.parse(stdout), { runs: 3072, unhandled: [] })
})
