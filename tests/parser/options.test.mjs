import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createOutputParser, parseStructuredOutput, repairPrompt } from 'trueshape'
import { z } from 'zod'

test('options that are not public are refused', () => {
  const Person = z.object({ name: z.string().optional() })
  for (const [text, schema, options] of [
    ['{"error": "No person found"}', Person, { mayStrip: true }],
    ['{"value": 4}', z.number(), { undo: 'root' }],
  ]) {
    assert.throws(() => createOutputParser(schema, options), /has no option/)
    assert.throws(() => parseStructuredOutput(text, schema, options), /has no option/)
  }
})

test('a reason that a user made up counts as invalid', () => {
  const issues = [{ path: ['a'], message: 'Off topic' }]
  assert.equal(
    repairPrompt({ reason: 'off-topic', issues }),
    repairPrompt({ reason: 'invalid', issues }),
  )
})
