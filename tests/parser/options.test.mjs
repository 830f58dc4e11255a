import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createOutputParser, parseStructuredOutput, repairPrompt } from 'trueshape'
import { z } from 'zod'

test('options that are not public have no effect', () => {
  const Person = z.object({ name: z.string().optional() })
  for (const [text, schema, options] of [
    ['{"error": "No person found"}', Person, { mayStrip: true }],
    ['{"value": 4}', z.number(), { undo: 'root' }],
  ]) {
    const parser = createOutputParser(schema, options)
    parser.push(text)
    const expected = parseStructuredOutput(text, schema)
    assert.equal(expected.success, false)
    assert.deepEqual(parseStructuredOutput(text, schema, options), expected)
    assert.deepEqual(parser.end(), expected)
  }
})

test('a reason that a user made up counts as invalid', () => {
  const issues = [{ path: ['a'], message: 'Off topic' }]
  assert.equal(
    repairPrompt({ reason: 'off-topic', issues }),
    repairPrompt({ reason: 'invalid', issues }),
  )
})
