// A file of its own: importing Zod itself would load the messages that Zod Mini lacks.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  outputInstructions,
  parseStructuredOutput,
  parseStructuredOutputAsync,
  withJsonSchema,
} from 'trueshape'
import * as z from 'zod/mini'

const schema = z.object({
  at: z.date(),
  size: z.pipe(
    z.string().check(z.minLength(2)),
    z.transform((text) => text.length),
  ),
  level: z.enum(['low', 'high']),
})
const usable = withJsonSchema(
  schema,
  z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }),
)

test('the error names the line', () => {
  const line =
    "withJsonSchema(schema, z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }))"
  assert.throws(
    () => outputInstructions(schema),
    ({ message }) => message.includes(line),
  )
})

test('with the line, it is aligned, transformed and given dates', () => {
  const { data } = parseStructuredOutput('{"at":"2030-01-31","size":"abc","level":"HIGH"}', usable)
  assert.deepEqual(data, { at: new Date('2030-01-31'), size: 3, level: 'high' })
})

test('its bare messages are completed', () => {
  const { issues } = parseStructuredOutput('{"at":"2030-01-31","size":"a","level":"top"}', usable)
  assert.deepEqual(
    issues.map(({ message }) => message),
    ['Invalid input: expected a length >= 2', 'Invalid input: expected one of "low", "high"'],
  )
})

test('a transform may return a promise', async () => {
  for (const double of [async (n) => n * 2, (n) => Promise.resolve(n * 2)]) {
    const doubled = z.pipe(z.number(), z.transform(double))
    assert.equal((await parseStructuredOutputAsync('2', doubled)).data, 4)
  }
})
