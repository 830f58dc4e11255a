import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { setImmediate as tick } from 'node:timers/promises'
import { Agent, ProviderError, tool } from 'trueshape'
import { evaluate } from 'trueshape/evaluate'
import { extract } from 'trueshape/extract'
import { mockProvider } from 'trueshape/testing'
import * as z from 'zod'

const outputSchema = z.object({ rows: z.array(z.object({ id: z.string(), amount: z.number() })) })
const ROWS = [11.5, 22.5, 33.5, 44.5].map((amount, at) => ({ id: `A-${at + 1}`, amount }))
const input = ROWS.map(({ id, amount }) => `Invoice ${id} for ${amount}\n`).join('')
const CASE = { name: 'ledger', input, expected: { rows: ROWS } }
const ONE_EACH = { input: 1e6, output: 1e6 }

const reply = (rows, usage) => ({ text: JSON.stringify({ rows }), usage })
const reader = (script, modelId = 'small') => mockProvider(script, { modelId })
const settings = (model, more) => ({ model, outputSchema, onDoubt: 'return', ...more })
const numbered = (length) => Array.from({ length }, (_, at) => ({ input: at, expected: { at } }))
const failure = (code, retryable = false) =>
  new ProviderError(code, `The call failed: ${code}.`, { provider: 'mock', retryable })
const scoreOf = async (variant, more) =>
  (await evaluate({ cases: [CASE], variants: { only: variant }, ...more })).variants[0]

test('a variant gets precision and recall, overall and for each field, and its missing and extra rows', async () => {
  const rows = [
    ROWS[2],
    { ...ROWS[0], amount: 99 },
    ROWS[1],
    { id: 'X', amount: 1 },
    { id: 'Y', amount: 2 },
  ]
  const score = await scoreOf(() => ({ output: { rows } }))
  assert.deepEqual([score.precision, score.recall], [5 / 10, 5 / 8])
  assert.ok(Math.abs(score.score - 5 / 9) < 1e-12)
  assert.deepEqual(score.fields['rows.*.amount'], {
    expected: 4,
    actual: 5,
    right: 2,
    precision: 0.4,
    recall: 0.5,
  })
  assert.deepEqual(score.rows, { expected: 4, actual: 5, missing: 1, extra: 2 })
  assert.equal(score.whollyRight, 0)
  const kinds = score.cases[0].runs[0].differences.map(({ kind }) => kind).sort()
  assert.deepEqual(kinds, ['changed', 'extra', 'extra', 'missing'])
})

test('the options of extract, an agent and a function are scored alike, with their repairs and tokens', async () => {
  const script = [{ text: 'no idea' }, reply(ROWS)]
  const agent = () => new Agent({ name: 'reader', model: reader(script), outputSchema })
  const { variants } = await evaluate({
    cases: [CASE],
    prices: { small: ONE_EACH },
    variants: {
      options: settings(reader(script)),
      agent: agent(),
      ofAnAgent: (text) => agent().run(text),
      tracked: (source, { track }) => extract(track({ ...settings(reader(script)), source })),
    },
  })
  for (const { name, score, whollyRight, repairs, usage, cost } of variants) {
    assert.deepEqual(
      [score, whollyRight, repairs, usage.totalTokens, cost],
      [1, 1, 1, 30, 30],
      name,
    )
  }
})

test('a failed run scores 0, loses its values from recall, and keeps the tokens that it spent', async () => {
  for (const last of [{ text: 'still none' }, { text: 'No.', finishReason: 'refusal' }]) {
    const model = reader([reply(ROWS), { text: 'no idea' }, last])
    const more = { repeats: 2, concurrency: 1, prices: { small: ONE_EACH } }
    const score = await scoreOf(settings(model), more)
    const { runs, failed, whollyRight, recall, cost, rows } = score
    assert.deepEqual(
      [runs, failed, whollyRight, score.score, recall, cost],
      [2, 1, 1, 0.5, 0.5, 45],
    )
    assert.equal(rows.missing, 4)
    assert.match(score.cases[0].runs[1].error.code, /^(invalid_output|refusal)$/)
  }
})

test('a variant that always throws has no precision, and is not right about an empty label', async () => {
  const cases = [CASE, { input: '', expected: { rows: [] } }]
  const score = await scoreOf(
    () => Promise.reject(new Error('postgres://app:hunter2@db is down')),
    { cases },
  )
  assert.deepEqual([score.score, score.precision, score.whollyRight, score.failed], [0, 0, 0, 2])
  assert.equal(score.cases[0].runs[0].error.message, 'postgres://app:[redacted]@db is down')
})

test('doubts are counted, also those for which extract refuses its answer', async () => {
  const invented = [...ROWS, ...[7, 8, 9].map((amount) => ({ id: `Z-${amount}0`, amount }))]
  const kept = await scoreOf(settings(reader([reply(invented)])))
  const refused = await scoreOf(settings(reader([reply(invented)]), { onDoubt: 'throw' }))
  assert.ok(kept.doubts > 0)
  assert.deepEqual([kept.failed, refused.failed, refused.doubts], [0, 1, kept.doubts])
})

test('cost follows the price of each model, and of cached tokens', async () => {
  const usage = {
    inputTokens: 1000,
    outputTokens: 100,
    cachedInputTokens: 600,
    cacheWriteTokens: 100,
  }
  const variant = () =>
    settings(reader([{ text: 'no idea', usage }]), {
      repairModel: reader([reply(ROWS, { inputTokens: 50, outputTokens: 20 })], 'large'),
    })
  const large = { input: 10, output: 100 }
  const costAt = async (small) => (await scoreOf(variant(), { prices: { small, large } })).cost
  assert.equal(await costAt({ input: 2, output: 8, cachedInput: 0.5, cacheWrite: 3 }), 0.0045)
  assert.equal(await costAt({ input: 2, output: 8 }), 0.0053)
})

test('a second model is paid at its own price', async () => {
  const variant = () =>
    settings(reader([reply(ROWS)]), { secondModel: reader([reply(ROWS)], 'large') })
  const prices = { small: ONE_EACH, large: { input: 1e7, output: 1e8 } }
  assert.equal((await scoreOf(variant(), { prices })).cost, 15 + 600)
  assert.deepEqual((await scoreOf(variant(), { prices: { small: ONE_EACH } })).unpriced, ['large'])
})

test('an unknown price or an unknown number of tokens is never a cost of zero', async () => {
  const prices = { small: ONE_EACH }
  const unpriced = await scoreOf(settings(reader([reply(ROWS)], 'small-mini')), { prices })
  assert.deepEqual([unpriced.cost, unpriced.unpriced], [null, ['small-mini']])
  assert.equal((await scoreOf(settings(reader([reply(ROWS, {})])), { prices })).cost, null)
  assert.equal((await scoreOf(() => ({ output: 1 }), { prices })).cost, null)
  const named = () => ({ output: 1, usage: { inputTokens: 3 }, modelId: 'small-2026-04-23' })
  assert.equal((await scoreOf(named, { prices })).cost, 3)
})

test('the tokens of an agent that runs as a tool are counted, under a price of their own', async () => {
  const agent = () => {
    const inner = new Agent({ name: 'inner', model: reader([{ text: 'Done.' }], 'large') })
    const script = [{ toolCalls: [{ toolName: 'inner', input: { prompt: 'Go' } }] }, reply(ROWS)]
    return new Agent({
      name: 'outer',
      model: reader(script),
      tools: [inner.asTool({ description: 'Helps.' })],
      outputSchema,
    })
  }
  const unknown = await scoreOf(agent(), { prices: { small: ONE_EACH } })
  assert.deepEqual(
    [unknown.usage.totalTokens, unknown.cost, unknown.unpriced],
    [45, null, ['other']],
  )
  assert.equal((await scoreOf(agent(), { prices: { small: ONE_EACH, other: ONE_EACH } })).cost, 45)
})

test('the runs of an agent share no conversation', async () => {
  const model = reader([reply(ROWS)])
  await scoreOf(new Agent({ name: 'reader', model, outputSchema }), { repeats: 3, concurrency: 1 })
  assert.deepEqual(
    model.calls.map(({ messages }) => messages.length),
    [1, 1, 1],
  )
})

test('no more runs are under way than `concurrency`, and progress is told of each', async () => {
  let [open, most] = [0, 0]
  const only = async (at) => {
    most = Math.max(most, ++open)
    await tick()
    open--
    return { output: { at }, usage: { inputTokens: 2 } }
  }
  const told = []
  const onProgress = ({ done, total, usage }) => told.push([done, total, usage.totalTokens])
  await evaluate({ cases: numbered(5), variants: { only }, repeats: 2, concurrency: 3, onProgress })
  assert.equal(most, 3)
  assert.deepEqual(
    told,
    Array.from({ length: 10 }, (_, at) => [at + 1, 10, 2 * at + 2]),
  )
})

test('the result is plain JSON, and does not depend on the order in which runs end', async () => {
  const cases = numbered(20).map((each) => ({
    ...each,
    expected: { ...each.expected, day: new Date(0) },
  }))
  const run = (delayOf) => {
    const answer = async (at, step) => {
      for (let left = delayOf(at); left > 0; left--) await tick()
      return { output: { at: at % step ? at : undefined, day: new Date(0) } }
    }
    return evaluate({ cases, variants: { a: (at) => answer(at, 2), b: (at) => answer(at, 7) } })
  }
  const result = await run((at) => at % 5)
  assert.deepEqual(result, JSON.parse(JSON.stringify(result)))
  assert.deepEqual(result, await run((at) => 20 - at))
})

test('a wrong key stops the evaluation, and scores nothing', async () => {
  const model = reader([reply(ROWS), { error: failure('authentication_failed') }])
  const error = await scoreOf(settings(model), { repeats: 9, concurrency: 1 }).catch(
    (error) => error,
  )
  assert.deepEqual(
    [error.code, error.runs.length, model.calls.length],
    ['authentication_failed', 1, 2],
  )
  assert.match(error.message, /in the variant "only" on the case "ledger"/)
})

test('an aborted evaluation ends though its variant hangs, and resumes with the runs that are left', async () => {
  const stop = new AbortController()
  const asked = []
  const only = (at) => {
    asked.push(at)
    if (asked.length !== 3) return { output: { at } }
    stop.abort()
    return new Promise(() => {})
  }
  const options = { cases: numbered(5), variants: { only }, concurrency: 1 }
  const error = await evaluate({ ...options, signal: stop.signal }).catch((error) => error)
  assert.equal(error.code, 'aborted')
  const { variants } = await evaluate({
    ...options,
    resumeFrom: JSON.parse(JSON.stringify(error.runs)),
    unchanged: ['only'],
  })
  assert.deepEqual([asked, variants[0].whollyRight], [[0, 1, 2, 2, 3, 4], 5])
})

test('a stored run is scored against a changed label, and never taken for another input or setting', async () => {
  const look = (description) =>
    tool({ name: 'look', description, inputSchema: z.object({}), execute() {} })
  for (const make of [
    (options) => options,
    (options) => new Agent({ name: 'reader', ...options }),
  ]) {
    const run = async ({ modelId, given = CASE, ...more }, resumeFrom) => {
      const model = reader([reply(ROWS)], modelId)
      const only = make({ model, outputSchema, tools: [look('Looks.')], ...more })
      const result = await evaluate({
        cases: [given],
        variants: { only },
        resumeFrom,
        unchanged: ['only'],
      })
      return { ...result, calls: model.calls.length }
    }
    const { runs } = await run({})
    const relabelled = await run({ given: { ...CASE, expected: { rows: ROWS.slice(1) } } }, runs)
    assert.deepEqual([relabelled.calls, relabelled.variants[0].rows.extra], [0, 1])
    const changes = [
      { modelId: 'large' },
      { instructions: 'Be exact.' },
      { temperature: 0 },
      { tools: [look('Sees.')] },
      { outputSchema: outputSchema.extend({ note: z.string().optional() }) },
      { given: { ...CASE, input: `${input}\n` } },
    ]
    for (const change of changes)
      assert.equal((await run(change, runs)).calls, 1, Object.keys(change)[0])
  }
})

test('the runs of a variant with code are resumed only if the caller says that it is unchanged', async () => {
  const model = () => reader([reply(ROWS)])
  const look = tool({
    name: 'look',
    description: 'Looks.',
    inputSchema: z.object({}),
    execute() {},
  })
  for (const only of [
    () => ({ output: { rows: ROWS } }),
    settings(model(), { validateOutput: () => [] }),
    new Agent({ name: 'reader', model: model(), outputSchema, tools: [look] }),
  ]) {
    const options = { cases: [CASE], variants: { only } }
    const { runs } = await evaluate(options)
    await assert.rejects(evaluate({ ...options, resumeFrom: runs }), {
      code: 'invalid_config',
      message: /unchanged: \["only"\]/,
    })
    const resumed = await evaluate({ ...options, resumeFrom: runs, unchanged: ['only'] })
    assert.deepEqual(resumed.runs, runs)
  }
})

test('resuming makes a run again after an outage, but not after a bad answer', async () => {
  const model = reader([{ error: failure('server_error', true) }, { text: 'no idea' }, reply(ROWS)])
  const only = settings(model, { maxRetries: 0, maxOutputRetries: 0 })
  const options = { cases: [CASE], variants: { only }, repeats: 2, concurrency: 1 }
  const first = await evaluate(options)
  const second = await evaluate({ ...options, resumeFrom: first.runs })
  assert.deepEqual(
    [first.variants[0].failed, second.variants[0].failed, model.calls.length],
    [2, 1, 3],
  )
})

test('runs that were stored in version 1 are resumed, and a later version is refused', async () => {
  const resumeFrom = JSON.parse(readFileSync(new URL('fixtures/runs-v1.json', import.meta.url)))
  const model = reader([reply([])])
  const outputJsonSchema = { type: 'object' }
  const schema = { '~standard': { version: 1, vendor: 'test', validate: (value) => ({ value }) } }
  const only = { model, outputSchema: schema, outputJsonSchema }
  const score = await scoreOf(only, { repeats: 2, resumeFrom, prices: { small: ONE_EACH } })
  assert.deepEqual([model.calls.length, score.whollyRight, score.failed, score.cost], [0, 1, 1, 45])
  await assert.rejects(scoreOf(only, { resumeFrom: [{ version: 2 }] }), /has version 2.*Upgrade/)
  await assert.rejects(scoreOf(only, { resumeFrom: [null] }), /is damaged/)
})

test('wrong options are refused by name', async () => {
  const variants = { only: () => ({ output: 1 }) }
  const refusals = [
    [{ cases: [] }, /`cases`/],
    [{ cases: [{ input }] }, /`cases\[0\]` has no `expected`/],
    [{ cases: [{ input, expected: Promise.resolve() }] }, /`cases\[0\].expected` has no JSON form/],
    [{ cases: [CASE, CASE] }, /Two cases have the name "ledger"/],
    [{ variants: { only: reader([reply([])]) } }, /"only" must be the options of extract/],
    [
      { variants: { only: settings(reader([reply([])]), { partsize: 5 }) } },
      /no option `partsize`/,
    ],
    [{ variants: { only: () => ({ rows: [] }) } }, /must give an object with `output`/],
    [{ repeats: Infinity }, /`repeats`/],
    [{ prices: { small: { input: 1 } } }, /`output` in the price of "small"/],
  ]
  for (const [options, message] of refusals) {
    await assert.rejects(evaluate({ cases: [CASE], variants, ...options }), {
      code: 'invalid_config',
      message,
    })
  }
})

for (const [what, make] of Object.entries({
  extract: (given) => given,
  'an agent': (given) => new Agent({ name: 'reader', ...given }),
})) {
  test(`a resumed run of ${what} goes through today's transforms and refinements`, async () => {
    const cases = [{ input: 'Total 5', expected: { total: 500 } }]
    async function run(total, resumeFrom) {
      const model = reader([{ text: '{"total":5}' }])
      const only = make({ model, outputSchema: z.object({ total }), maxOutputRetries: 0 })
      const { variants, runs } = await evaluate({ cases, variants: { only }, resumeFrom })
      return { runs, outcome: [variants[0].score, variants[0].failed, model.calls.length] }
    }
    const { runs } = await run(z.number())
    const inCents = z.number().transform((total) => total * 100)
    assert.deepEqual((await run(inCents, runs)).outcome, [1, 0, 0])
    assert.deepEqual(
      (
        await run(
          z.number().refine((total) => total > 9),
          runs,
        )
      ).outcome,
      [0, 1, 1],
    )
  })
}

test('a Map and a bigint in an output are scored as `compare` scores them', async () => {
  const cases = [{ input: '', expected: { byName: { a: 1 }, count: 5, id: 2n ** 70n } }]
  const only = () => ({ output: { byName: new Map([['a', 1]]), count: 5n, id: 2n ** 70n } })
  assert.equal((await scoreOf(only, { cases, exact: true })).score, 1)
})
