// The options of the functions that read one reply.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createOutputParser, parseStructuredOutput, parseStructuredOutputAsync } from 'trueshape'
import { z } from 'zod'

const LINES = '{"qty":3}\n{"qty":4}\n'
const Rows = z.array(z.object({ qty: z.number() }))
const pushed = (options) => {
  const parser = createOutputParser(Rows, options)
  parser.push(LINES)
  return parser
}
const READERS = {
  parseStructuredOutput: async (options) => parseStructuredOutput(LINES, Rows, options),
  parseStructuredOutputAsync: (options) => parseStructuredOutputAsync(LINES, Rows, options),
  end: async (options) => pushed().end(options),
  endAsync: (options) => pushed().endAsync(options),
}

for (const [name, read] of Object.entries(READERS)) {
  test(`${name} takes any ending that may have cut the reply for a cut`, async () => {
    const limits = ['length', 'max_tokens', 'MAX_TOKENS', 'max_output_tokens', 'server_timeout']
    for (const finishReason of [...limits, 'content_filter', 'SAFETY', 'incomplete', 'other']) {
      assert.equal((await read({ finishReason })).reason, 'truncated', finishReason)
    }
  })

  test(`${name} knows the vendors' words for a finished reply`, async () => {
    for (const finishReason of ['stop', 'STOP', 'end_turn', 'tool-calls', 'completed', null]) {
      assert.equal((await read({ finishReason })).success, true, finishReason)
    }
  })

  test(`${name} refuses an unknown option, and an ending that is no string`, async () => {
    await assert.rejects(read({ finish_reason: 'length' }), /has no option `finish_reason`/)
    await assert.rejects(read({ finishReason: { unified: 'length' } }), /must be a string/)
  })
}

test('a misspelt option or limit of a parser is refused when it is made', () => {
  assert.throws(() => pushed({ mned: 'none' }), /has no option `mned`/)
  assert.throws(() => pushed({ limits: { maxbytes: 1 } }), /has no option `maxbytes`/)
})

test('an ending that is given to createOutputParser counts at its end', () => {
  assert.equal(pushed({ finishReason: 'length' }).end().reason, 'truncated')
})
