import assert from 'node:assert/strict'
import { test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import { parseStructuredOutput } from 'trueshape'

class Refusal {
  constructor(reasons) {
    this.reasons = reasons
  }
}

/** In a table, a refusal for any of these reasons. */
export const refused = (...reasons) => new Refusal(reasons)
export const invalid = refused('invalid')
export const ambiguous = refused('ambiguous')
export const truncated = refused('truncated')
export const noJson = refused('no-json')
export const unclear = refused('invalid', 'ambiguous')

/** One test of a rule. A row is a reply, the value or refusal that it gives, and any options. */
export function rule(name, schema, rows) {
  test(name, () => {
    const misses = rows.flatMap(([text, expected, options]) => {
      const result = parseStructuredOutput(text, schema, options)
      const isRight =
        expected instanceof Refusal
          ? expected.reasons.includes(result.reason)
          : result.success && isDeepStrictEqual(result.data, expected)
      return isRight ? [] : [`${JSON.stringify(text)} gave ${JSON.stringify(result)}`]
    })
    assert.ok(misses.length === 0, misses.join('\n'))
  })
}
