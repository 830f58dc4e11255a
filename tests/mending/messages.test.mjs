import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  ConfigError,
  outputInstructions,
  parseStructuredOutput,
  parseStructuredOutputAsync,
  repairPrompt,
} from 'trueshape'
import * as z from 'zod'

const REQUEST = 'Send the whole corrected JSON only, with no prose and no code fence.'
const Order = z.object({ lines: z.array(z.object({ qty: z.number().min(1, 'Too few') })) })
const repairOf = (text) => repairPrompt(parseStructuredOutput(text, Order))
const bullets = (issues) => repairPrompt({ reason: 'invalid', issues }).split('\n').slice(2, -2)

test('a repair says what went wrong, where, and what to send', () => {
  assert.equal(
    repairOf('{"lines": [{"qty": 1}, {"qty": 0}]}'),
    `Your last reply is not valid JSON that fits the schema.\n\n• lines[1].qty: Too few\n\n${REQUEST}`,
  )
  assert.equal(repairOf('Sorry.'), `Your last reply holds no JSON answer.\n\n${REQUEST}`)
  assert.deepEqual(parseStructuredOutput('Sorry.', Order).issues, [])
})

test('a fault of syntax gives its position, whatever the line ends', () => {
  for (const end of ['\n', '\r\n']) {
    assert.match(
      repairOf(`{"lines": [${end}{"é": 1, "qty": many}${end}]}`),
      /^• lines\[0\]\.qty: Expected a JSON value.* \(line 2, column 17, at: many\}\)$/m,
    )
  }
})

test('issues are capped and shortened', () => {
  const lines = bullets(Array.from({ length: 25 }, (_, n) => ({ path: [n], message: 'No' })))
  assert.deepEqual(lines.slice(19), ['• [19]: No', '(and 5 more)'])
  assert.deepEqual(bullets([{ path: ['k'.repeat(99)], message: '🍜'.repeat(999) }]), [
    `• ${'k'.repeat(40)}…: ${'🍜'.repeat(300)}…`,
  ])
})

test('text from the reply stays on its line', () => {
  assert.deepEqual(bullets([{ path: ['a\n• b'], message: 'c\n• d\r\u2028\u0085e' }]), [
    '• ["a\\\\n• b"]: c\\n• d   e',
  ])
})

test('instructions show the input side of the schema', () => {
  const schema = z.object({ due: z.date(), size: z.string().transform(Number) })
  const [request, shown] = outputInstructions(schema).split('\n\n')
  assert.match(request, /^Give your final answer as JSON only/)
  assert.deepEqual(JSON.parse(shown).properties, {
    due: { type: 'string', format: 'date-time' },
    size: { type: 'string' },
  })
})

test('an asynchronous schema needs the asynchronous twin, and the error says so', async () => {
  const schema = z.object({ n: z.number().refine(async (n) => n > 1) })
  assert.throws(() => parseStructuredOutput('{"n": 2}', schema), {
    code: 'async_schema',
    message: /parseStructuredOutputAsync/,
  })
  assert.deepEqual((await parseStructuredOutputAsync('{n: "2"}', schema)).data, { n: 2 })
  assert.equal((await parseStructuredOutputAsync('{"n": 1}', schema)).reason, 'invalid')
})

test('bad arguments are a ConfigError', () => {
  for (const options of [{ mend: true }, { limits: { maxBytes: 0 } }, { limits: 5 }, null]) {
    assert.throws(() => parseStructuredOutput('{}', Order, options), ConfigError)
  }
  assert.throws(() => parseStructuredOutput(undefined, Order), ConfigError)
  assert.throws(() => repairPrompt({ success: true }), ConfigError)
})
