import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseStructuredOutput } from 'trueshape'
import { corpus } from './corpus.mjs'

function check({ id, schema, finishReason, expect }, text) {
  const result = parseStructuredOutput(text, schema, { finishReason })
  const told = `${id}: ${JSON.stringify(result)}`
  if ('value' in expect) {
    assert.ok(result.success, told)
    assert.deepEqual(result.data, expect.value, told)
  } else {
    assert.ok(!result.success && [expect.reject, expect.or].flat().includes(result.reason), told)
  }
}

/** A raw line break inside a string is content, so its spelling reaches the value. */
const hasRawBreak = ({ text, schema }) =>
  parseStructuredOutput(text, schema).fixes?.some(({ kind }) => kind === 'control-character')

/** A scalar is an answer only where it fills the reply or a fence. */
const isBareScalar = ({ text }) => !/^\s*[[{`]/.test(text) && !/^[^"]*[[{`]/.test(text)

for (const entry of corpus) {
  test(entry.id, () => {
    check(entry, entry.text)
    check(entry, `\ufeff${entry.text}`)
    if (!hasRawBreak(entry)) check(entry, entry.text.replace(/\r?\n/g, '\r\n'))
    // Under a title an object stands in prose, where one without the schema's keys is no answer.
    const expect = { ...entry.expect, or: [entry.expect.or, 'no-json'].flat() }
    if (!isBareScalar(entry)) check({ ...entry, expect }, `# Result\n\n${entry.text}`)
  })
}
