import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { describe, test } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { inspect } from 'node:util'
import { AbortError, ProviderError } from 'trueshape'
import { extract, isExtractError } from 'trueshape/extract'
import { z } from 'zod'
import { Invoice, invoice, ROWS, readInvoice } from './invoice.mjs'
import { partOf, reader } from './scripted-reader.mjs'

const run = (read, options) =>
  extract({
    model: reader(read),
    source: invoice,
    outputSchema: Invoice,
    partSize: 500,
    ...options,
  })
const errorOf = (promise) => promise.then(assert.fail, (error) => error)
const stored = (checkpoint) => JSON.parse(JSON.stringify(checkpoint))
const down = () => new ProviderError('server_error', 'Down.', { provider: 'p', retryable: false })

async function failing(request, passages) {
  if (partOf(request).includes('Part 30 ')) throw down()
  await setImmediate()
  return readInvoice(request, passages)
}

test('a part that fails fails the call, which keeps the parts under way and resumes', async () => {
  const model = reader(failing)
  const error = await errorOf(run(undefined, { model }))
  assert.ok(error instanceof ProviderError && isExtractError(error))
  assert.match(invoice.slice(...error.part.spans[0]), /Part 30 /)
  assert.match(error.message, new RegExp(`part ${error.part.index + 1} of 11`))
  assert.equal(error.checkpoint.parts.length, model.calls.length - 1)
  assert.equal(error.usage.totalTokens, 15 * (model.calls.length - 1))
  assert.doesNotMatch(inspect(error, { depth: 9 }) + JSON.stringify(error), /Part 1\b/)

  for (const partSize of [500, 130, 9000]) {
    const again = reader(readInvoice)
    const result = await run(undefined, {
      model: again,
      partSize,
      resumeFrom: stored(error.checkpoint),
    })
    assert.deepEqual(result.output.rows, ROWS)
    assert.equal(again.calls.length, result.parts.length - error.checkpoint.parts.length)
    assert.equal(result.usage.totalTokens, 15 * result.parts.length)
  }
})

test('progress comes in order, one call at a time, and each checkpoint resumes', async () => {
  const seen = []
  let [running, most, telling] = [0, 0, 0]
  const read = async (...request) => {
    most = Math.max(most, ++running)
    await setImmediate()
    running--
    return readInvoice(...request)
  }
  const onProgress = async (progress) => {
    assert.equal(++telling, 1)
    await setImmediate()
    seen.push(progress)
    telling--
  }
  const { parts } = await run(read, { onProgress, concurrency: 3 })
  assert.equal(most, 3)
  assert.deepEqual(
    seen.map(({ done, total, checkpoint }) => [done, total, checkpoint.parts.length]),
    Array.from({ length: parts.length + 1 }, (_, done) => [done, parts.length, done]),
  )
  const { output } = await run(assert.fail, { resumeFrom: seen.at(-1).checkpoint })
  assert.deepEqual(output.rows, ROWS)
})

test('an onProgress that throws stops the work, and loses none', async () => {
  const onProgress = ({ done }) => assert.ok(done < 2)
  const error = await errorOf(run(readInvoice, { onProgress, concurrency: 1 }))
  assert.deepEqual([error.code, error.checkpoint.parts.length], ['hook_failed', 2])
})

test('a signal or a timeout ends the call at once, with its checkpoint', async () => {
  const hangs = (request, passages) =>
    partOf(request).includes('Part 0 ') ? readInvoice(request, passages) : new Promise(() => {})
  const controller = new AbortController()
  const onProgress = ({ done }) => done === 1 && controller.abort()
  const error = await errorOf(run(hangs, { signal: controller.signal, onProgress }))
  assert.ok(error instanceof AbortError)
  assert.deepEqual([error.code, error.checkpoint.parts.length], ['aborted', 1])

  const late = await errorOf(run(hangs, { timeoutMs: 20, resumeFrom: error.checkpoint }))
  assert.deepEqual([late.code, late.checkpoint.parts.length], ['timeout', 1])
  const never = await errorOf(run(assert.fail, { signal: AbortSignal.abort() }))
  assert.equal(never.code, 'aborted')
})

test('a checkpoint of version 1 resumes', async () => {
  const path = new URL('../fixtures/checkpoint-v1.json', import.meta.url)
  const { source, jsonSchema, checkpoint } = JSON.parse(readFileSync(path, 'utf8'))
  const model = reader(() => ['Cyd'])
  const options = { model, source, outputSchema: z.array(z.string()), outputJsonSchema: jsonSchema }
  const { output, usage } = await extract({ ...options, resumeFrom: checkpoint })
  assert.deepEqual(output, ['Ann', 'Bob', 'Cyd'])
  assert.deepEqual([model.calls.map(partOf), usage.totalTokens], [['Cyd'], 45])
})

test('a checkpoint of version 2 resumes, with its fixes and its second look', async () => {
  const path = new URL('../fixtures/checkpoint-v2.json', import.meta.url)
  const { source, jsonSchema, instructions, checkpoint } = JSON.parse(readFileSync(path, 'utf8'))
  const options = {
    source,
    instructions,
    outputSchema: z.array(z.string()),
    outputJsonSchema: jsonSchema,
  }
  const { output, fixes } = await run(assert.fail, { ...options, resumeFrom: checkpoint })
  assert.deepEqual(output, ['Ann', 'Bob', 'Cyd', 'Dee', 'Eli', 'Fay'])
  assert.deepEqual(
    fixes.map(({ kind }) => kind),
    ['trailing-comma'],
  )
})

for (const hook of ['onProgress', 'validateOutput']) {
  test(`a timeout ends the call while ${hook} hangs`, async () => {
    await assert.rejects(
      run(readInvoice, { [hook]: () => new Promise(() => {}), timeoutMs: 300 }),
      { code: 'timeout' },
    )
  })
}

describe('bad input', () => {
  const refuses = (options, message) =>
    assert.rejects(run(assert.fail, options), { code: 'invalid_config', message })

  test('a checkpoint of something else', async () => {
    const { checkpoint: resumeFrom } = await errorOf(run(failing))
    const [first] = resumeFrom.parts
    await refuses({ resumeFrom, source: invoice.replace('1007', '1008') }, /another source/)
    await refuses({ resumeFrom, outputSchema: Invoice.partial() }, /another schema/)
    await refuses({ resumeFrom: { ...resumeFrom, version: 3 } }, /version 3.*Upgrade/)
    await refuses({ resumeFrom, instructions: 'Only the dear ones.' }, /other instructions/)
    const withParts = (...parts) => ({ ...resumeFrom, parts })
    const damaged = [withParts(first, first), withParts({ ...first, answer: '{' }), withParts(null)]
    for (const resumeFrom of [null, 'text', {}, ...damaged])
      await refuses({ resumeFrom }, /damaged/)
  })

  test('a source that is empty, no text or too long', async () => {
    for (const source of ['', ' \n', [], ['', '']]) await refuses({ source }, /holds no text/)
    for (const source of [undefined, new Uint8Array(3), [1]])
      await refuses({ source }, /must be a string/)
    await refuses({ source: 'a'.repeat(20_000_001) }, /limit is 20000000/)
    await refuses({ source: 'a\n'.repeat(10_001), partSize: 1 }, /more than 10000 parts/)
  })

  test('options', async () => {
    await refuses({ partSize: 0 }, /partSize/)
    await refuses({ concurrency: 1.5 }, /concurrency/)
    await refuses({ sessionId: 's' }, /no option `sessionId`/)
    await refuses({ model: undefined }, /model/)
    await assert.rejects(run(assert.fail, { outputSchema: {} }), { code: 'invalid_schema' })
  })

  test('one enormous line is cut, and never inside a character', async () => {
    for (const source of ['word '.repeat(20_000), `a${'𠀀'.repeat(50_000)}`]) {
      const model = reader(() => [])
      const { parts } = await extract({ model, source, outputSchema: z.array(z.string()) })
      const texts = parts.map(({ spans }) => source.slice(...spans[0]))
      assert.equal(texts.join(''), source)
      assert.ok(texts.every((text) => text.length <= 8000 && text.isWellFormed()))
      assert.ok(model.calls.every(({ messages }) => messages[0].content.length < 12_000))
    }
  })
})
