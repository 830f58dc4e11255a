import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { ProviderError } from 'trueshape'
import { extract } from 'trueshape/extract'
import { z } from 'zod'
import { partOf, reader } from './scripted-reader.mjs'

const NAMES = [
  'Ann Lee',
  'Bob Roy',
  'Cyd Fox',
  'Dee Orr',
  'Eli Kim',
  'Fay Ng',
  'Gus Day',
  'Hal Poe',
]
const ROWS = Array.from({ length: 24 }, (_, at) => ({
  id: `C-${100 + at}`,
  name: NAMES[at % 8],
  amount: 1201.25 + at * 37,
}))
const INVENTED = { id: 'Z-1', name: 'Zed Zee', amount: 7.77 }
const feeOf = (at) => 11.5 + at
const lineOf = ({ id, name, amount }, at) =>
  `${id}  ${name}  $${amount.toLocaleString('en')}  fee ${feeOf(at).toFixed(2)}\n`
const SOURCE = `Claims of Acme Ltd, report R-77, for Birch plc\n\n${ROWS.map(lineOf).join('')}`
const Row = z.object({
  id: z.string(),
  name: z.string().nullish(),
  amount: z.union([z.number(), z.string()]),
  note: z.string().optional(),
  kind: z.enum(['Travel and other such costs', 'Rent and other such costs']).optional(),
  tags: z.array(z.string()).optional(),
})
const outputSchema = z.object({ company: z.string().nullish(), rows: z.array(Row) })
const ONE_PART = {}
const PARTS = { partSize: 300 }

/** A model that gives those of `rows` whose id is in its part. */
const modelOf = (rows = ROWS, fields = {}) =>
  reader((request) => ({
    ...fields,
    rows: rows.filter(({ id }) => partOf(request)?.includes(id === INVENTED.id ? 'C-105' : id)),
  }))
const changed = (at, change, rows = ROWS) => rows.with(at, { ...rows[at], ...change })
const run = (model, secondModel, options) =>
  extract({ model, secondModel, source: SOURCE, outputSchema, ...options })
const disputesOf = ({ doubts }) =>
  doubts.filter(({ kind }) => kind === 'disputed').map(({ path, value }) => [path, value])
const textAt = ({ spans }) => spans.map((span) => SOURCE.slice(...span)).join('|')
const down = () =>
  new ProviderError('authentication_failed', 'Wrong key.', { provider: 'x', retryable: false })

for (const [layout, options] of Object.entries({ 'one part': ONE_PART, 'several parts': PARTS })) {
  describe(`with a second model and a source of ${layout}`, () => {
    const read = (first, second) => run(modelOf(first), modelOf(second), options)

    test('equal readings raise no doubt, and usage counts both', async () => {
      const models = [modelOf(), modelOf()]
      const { output, doubts, agreement, usage, parts } = await run(...models, options)
      assert.deepEqual([output.rows, doubts], [ROWS, []])
      assert.deepEqual(agreement, {
        agreed: 72,
        settled: 0,
        disputed: 0,
        unchecked: 0,
        unreadParts: 0,
      })
      assert.equal(usage.totalTokens, 30 * parts.length)
      const [first, second] = models.map(({ calls }) => calls.map(partOf).sort())
      assert.deepEqual(second, first)
    })

    test('style, order and the way to say nothing are no dispute', async () => {
      const restyled = ROWS.map(({ id, name, amount }) => ({
        id,
        name: name.toUpperCase(),
        amount: `$${amount.toLocaleString('en')}`,
        note: '',
        tags: [],
      }))
      const { doubts, agreement } = await read(ROWS, restyled.toReversed())
      assert.deepEqual([doubts, agreement.agreed], [[], 72])
    })

    test('a wrong number from the right row is disputed, with the other value and the line', async () => {
      const first = changed(13, { amount: feeOf(13) })
      const result = await read(first, ROWS)
      assert.deepEqual(result.output.rows, first)
      assert.deepEqual(disputesOf(result), [[['rows', 13, 'amount'], ROWS[13].amount]])
      assert.match(textAt(result.doubts[0]), /^C-113[^\n]+24\.50$/)
    })

    test("the source settles a second model's typo, value from another row, invention or double", async () => {
      const second = changed(3, { amount: 999.5 }, changed(9, { amount: ROWS[10].amount }))
      const { output, doubts, agreement } = await read(ROWS, [...second, INVENTED, ROWS[20]])
      assert.deepEqual([output.rows, doubts, agreement.settled], [ROWS, [], 8])
    })

    test("a first model's value that is not printed is kept, and the printed one is offered", async () => {
      const first = changed(5, { amount: 999.5 })
      const result = await read(first, ROWS)
      assert.deepEqual(result.output.rows, first)
      assert.deepEqual(disputesOf(result), [[['rows', 5, 'amount'], ROWS[5].amount]])
    })

    test('the source does not settle a sign, a scale, or a value from its heading', async () => {
      const changes = [
        { amount: -ROWS[0].amount },
        { amount: ROWS[1].amount * 1000 },
        { name: 'Birch plc' },
      ]
      const result = await read(
        ROWS,
        ROWS.map((row, at) => ({ ...row, ...changes[at] })),
      )
      assert.deepEqual(disputesOf(result), [
        [['rows', 0, 'amount'], -1201.25],
        [['rows', 1, 'amount'], 1_238_250],
        [['rows', 2, 'name'], 'Birch plc'],
      ])
    })

    test('a value that either model leaves out is disputed', async () => {
      const result = await read(changed(2, { name: undefined }), changed(7, { name: null }))
      assert.deepEqual(disputesOf(result), [
        [['rows', 2, 'name'], 'Cyd Fox'],
        [['rows', 7, 'name'], null],
      ])
    })

    test('a row that only one model has is one doubt, and is neither added nor deleted', async () => {
      const result = await read(ROWS.toSpliced(4, 1), ROWS.toSpliced(12, 1))
      assert.deepEqual(result.output.rows, ROWS.toSpliced(4, 1))
      assert.deepEqual(
        result.doubts.map((doubt) => [
          doubt.kind,
          doubt.path,
          doubt.value,
          textAt(doubt).slice(0, 5),
        ]),
        [
          ['disputed', ['rows', 11], undefined, 'C-112'],
          ['disputed', ['rows'], ROWS[4], 'C-104'],
        ],
      )
    })

    test('free wording is disputed only for its figures, and a category always', async () => {
      const [travel, rent] = Row.shape.kind.unwrap().options
      const first = ROWS.map((row) => ({
        ...row,
        note: 'Wants money back in 30 days',
        kind: travel,
      }))
      const second = first.map((row) => ({ ...row, note: 'A refund is asked for within 30 days' }))
      const note = 'A refund is asked for within 60 days'
      const result = await read(first, changed(1, { note }, changed(6, { kind: rent }, second)))
      assert.deepEqual(disputesOf(result), [
        [['rows', 1, 'note'], note],
        [['rows', 6, 'kind'], rent],
      ])
      assert.equal(result.agreement.unchecked, 23)
    })

    test('the items of a list inside a record are compared whatever their order', async () => {
      const first = ROWS.map((row) => ({ ...row, tags: ['late', 'small'] }))
      const second = first.map((row) => ({ ...row, tags: ['small', 'late'] }))
      const result = await read(first, changed(3, { tags: ['small', 'late', 'odd'] }, second))
      assert.deepEqual(disputesOf(result), [[['rows', 3, 'tags'], 'odd']])
    })

    test('a field outside the lists is disputed, unless the other value is printed nowhere', async () => {
      const against = (company) =>
        run(modelOf(ROWS, { company: 'Birch plc' }), modelOf(ROWS, { company }), options)
      const result = await against('Acme Ltd')
      assert.deepEqual(disputesOf(result), [[['company'], 'Acme Ltd']])
      assert.equal(textAt(result.doubts[0]), 'Acme Ltd|Birch plc')
      assert.deepEqual((await against('Cedar Inc')).doubts, [])
    })

    test("disputes refuse an answer only under onDoubt: 'throw'", async () => {
      const poor = modelOf(ROWS.map((row, at) => ({ ...row, amount: feeOf(at) })))
      assert.equal((await run(modelOf(), poor, options)).doubts.length, 24)
      await assert.rejects(run(modelOf(), poor, { ...options, onDoubt: 'throw' }), {
        reason: 'doubtful',
      })
    })

    test('an answer that is refused without a second model is refused with one', async () => {
      const error = await read(ROWS.toSpliced(9, 6), ROWS).catch((error) => error)
      assert.deepEqual([error.reason, disputesOf(error.result).length], ['doubtful', 6])
    })

    test('a second model that is added to a finished checkpoint is the only one asked, and only once', async () => {
      let checkpoint
      const onProgress = (progress) => {
        checkpoint = JSON.parse(JSON.stringify(progress.checkpoint))
      }
      const { parts } = await run(modelOf(), undefined, { ...options, onProgress })
      const resume = async (modelId, rows) => {
        const models = [modelOf(), { ...modelOf(rows), modelId }]
        const result = await run(...models, { ...options, onProgress, resumeFrom: checkpoint })
        return [...models.map(({ calls }) => calls.length), result.doubts.length]
      }
      assert.deepEqual(await resume('b', ROWS.slice(1)), [0, parts.length, 1])
      assert.deepEqual(await resume('b', ROWS), [0, 0, 1])
      assert.deepEqual(await resume('c', ROWS), [0, parts.length, 0])
    })

    test('no fallback, repair model or prepareStep answers in place of the second model', async () => {
      const model = modelOf()
      const stands = { fallbacks: [model], repairModel: model, prepareStep: () => ({ model }) }
      const babbler = reader(() => ({ text: 'No idea.', finishReason: 'stop' }))
      const { agreement, parts } = await run(model, babbler, { ...options, ...stands })
      assert.deepEqual([agreement.agreed, agreement.unreadParts], [0, parts.length])
      const failing = reader(() => Promise.reject(down()))
      await assert.rejects(
        run(model, failing, { ...options, ...stands }),
        /`secondModel` was being asked/,
      )
    })
  })
}

test('a second model that fails throws with a checkpoint, from which no answer is paid twice', async () => {
  const [model, working] = [modelOf(), modelOf()]
  const generate = (request) =>
    partOf(request).includes('C-112') ? Promise.reject(down()) : working.generate(request)
  const done = []
  const options = { ...PARTS, concurrency: 1, onProgress: (progress) => done.push(progress.done) }
  const error = await run(model, { ...working, generate }, options).catch((error) => error)
  assert.equal(error.code, 'authentication_failed')
  assert.deepEqual(
    [done.at(-1), error.checkpoint.parts.length],
    [error.part.index, error.part.index + 1],
  )
  const { parts, usage, doubts } = await run(model, working, {
    ...options,
    resumeFrom: error.checkpoint,
  })
  assert.deepEqual(
    [model.calls.length, working.calls.length, done.at(-1)],
    Array(3).fill(parts.length),
  )
  assert.deepEqual([usage.totalTokens, doubts], [30 * parts.length, []])
})

test('a part that the second model cannot answer is one doubt, and its values are not agreed', async () => {
  const working = modelOf()
  const second = reader((request) =>
    partOf(request).includes('C-112')
      ? { text: 'No idea.', finishReason: 'stop' }
      : working.generate(request),
  )
  const { output, doubts, agreement, usage, parts } = await run(modelOf(), second, PARTS)
  assert.deepEqual([output.rows, doubts.length, doubts[0].kind], [ROWS, 1, 'disputed'])
  const unchecked = 3 * textAt(doubts[0]).match(/C-1/g).length
  assert.deepEqual(agreement, {
    agreed: 72 - unchecked,
    settled: 0,
    disputed: 0,
    unchecked,
    unreadParts: 1,
  })
  assert.equal(usage.totalTokens, 15 * (parts.length + second.calls.length))
})

test("a field on which the second model's parts differ is agreed only if that model settles it so", async () => {
  const split = (settle) =>
    reader((request) => {
      const part = partOf(request)
      if (!part) return settle()
      const company = part.includes('C-112') ? 'Birch plc' : 'Acme Ltd'
      return { company, rows: ROWS.filter(({ id }) => part.includes(id)) }
    })
  const disputes = async (settle) =>
    disputesOf(await run(modelOf(ROWS, { company: 'Acme Ltd' }), split(settle), PARTS))
  assert.deepEqual(await disputes(() => ({ company: 'Acme Ltd' })), [])
  assert.deepEqual(await disputes(() => Promise.reject(down())), [[['company'], 'Birch plc']])
})

test('a name that the second model completes from elsewhere in the source is disputed', async () => {
  const source = SOURCE.replace('C-108  Ann Lee', 'C-108  Ann')
  const result = await run(modelOf(changed(8, { name: 'Ann' })), modelOf(), { source })
  assert.deepEqual(disputesOf(result), [[['rows', 8, 'name'], 'Ann Lee']])
})

test('a secondModel that is no provider is refused before any call, and none gives no agreement', async () => {
  const model = modelOf()
  await assert.rejects(run(model, 'gpt'), /secondModel/)
  assert.equal(model.calls.length, 0)
  assert.ok(!('agreement' in (await run(model, undefined))))
})

test('two columns that one model has swapped in a row of cells are disputed', async () => {
  const cells = ROWS.map(({ id, amount }, at) => [id, amount, feeOf(at)])
  const swapped = cells.with(2, ['C-102', feeOf(2), ROWS[2].amount])
  const models = [swapped, cells].map((answer) => reader(() => answer))
  const result = await run(...models, { outputSchema: z.array(z.array(z.unknown())) })
  assert.deepEqual(disputesOf(result), [
    [[2, 1], ROWS[2].amount],
    [[2, 2], feeOf(2)],
  ])
})

test('a date as printed agrees with its ISO form, but not with the other order of day and month', async () => {
  const days = ['02', '03', '05', '07', '25']
  const source = days.map((day, at) => `${day}/04/2025  ${NAMES[at]}  ${at}10.50\n`).join('')
  const rowsWith = (write) => days.map((day, at) => ({ date: write(day), name: NAMES[at] }))
  const printed = rowsWith((day) => `${day}/04/2025`)
  const iso = rowsWith((day) => (day === '03' ? '2025-03-04' : `2025-04-${day}`))
  const models = [iso, printed].map((answer) => reader(() => answer))
  const result = await run(...models, { source, outputSchema: z.unknown() })
  assert.deepEqual(disputesOf(result), [[[1, 'date'], '03/04/2025']])
})
