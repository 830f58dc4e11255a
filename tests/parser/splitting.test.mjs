import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { createOutputParser, parseStructuredOutput } from 'trueshape'
import { corpus } from '../mending/corpus.mjs'
import { holds, noise, setting, typedContainer, typedValue } from '../mending/generated.mjs'
import { damage, habits } from '../mending/slips.mjs'

/** Whether `later` says all that `earlier` does: only strings and containers may grow. */
function grows(earlier, later) {
  if (typeof earlier === 'string') return typeof later === 'string' && later.startsWith(earlier)
  if (typeof earlier !== 'object' || earlier === null) return Object.is(earlier, later)
  if (typeof later !== 'object' || later === null) return false
  return (
    Array.isArray(earlier) === Array.isArray(later) &&
    Object.keys(earlier).every(
      (key) => Object.hasOwn(later, key) && grows(earlier[key], later[key]),
    )
  )
}

/** Streams the chunks, checks what must hold for any text, and gives the last view before the end. */
function stream(chunks, schema, options) {
  const told = JSON.stringify(chunks)
  const parser = createOutputParser(schema)
  const views = []
  const look = () => {
    const snapshot = parser.snapshot()
    const view = { snapshot, copy: structuredClone(snapshot), attempt: parser.attempt }
    const before = views.at(-1)
    if (before?.snapshot !== undefined && before.attempt === view.attempt) {
      assert.ok(grows(before.snapshot, snapshot), `${JSON.stringify([before, view])} in ${told}`)
    }
    views.push(view)
    return view
  }
  for (const chunk of chunks) {
    parser.push(chunk)
    look()
  }
  const last = look()
  const result = parser.end(options)
  assert.deepEqual(result, parseStructuredOutput(chunks.join(''), schema, options), told)
  look()
  if (result.success) assert.ok(grows(result.data, look().snapshot), told)
  for (const { snapshot, copy } of views) assert.deepEqual(snapshot, copy, told)
  return last
}

const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 6 })

function split(text, lengths) {
  const chunks = []
  for (let at = 0; at < text.length; at += chunks.at(-1).length) {
    chunks.push(text.slice(at, at + lengths[chunks.length % lengths.length]))
  }
  return chunks
}

for (const { id, text, schema, finishReason } of corpus) {
  test(`${id}, split everywhere`, () => {
    stream(text.split(''), schema, { finishReason })
    for (let at = 0; at <= text.length; at++) {
      stream([text.slice(0, at), text.slice(at)], schema, { finishReason })
    }
  })
}

test('an ordinary reply is shown whole before the end, with no reset', () => {
  holds(typedContainer, setting, sizes, ({ schema, value }, place, lengths) => {
    const json = JSON.stringify(value)
    fc.pre(!/"<.*>"/.test(json))
    const chunks = split(`${place(json)}\n`, lengths)
    const { snapshot, attempt } = stream(chunks, schema)
    assert.deepEqual({ snapshot, attempt }, { snapshot: value, attempt: 0 }, JSON.stringify(chunks))
  })
})

test('a reply with slips streams consistently', () => {
  holds(typedContainer, habits, setting, sizes, ({ schema, value }, habit, place, lengths) => {
    stream(split(place(damage(value, habit)), lengths), schema)
  })
})

test('a reply with noise in it streams consistently', () => {
  holds(typedValue, noise, fc.nat(), sizes, ({ schema, value }, junk, seed, lengths) => {
    const json = JSON.stringify(value)
    const at = seed % (json.length + 1)
    stream(split(json.slice(0, at) + junk + json.slice(at), lengths), schema)
  })
})
