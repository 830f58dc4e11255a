import assert from 'node:assert/strict'
import { test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import { parseStructuredOutput } from 'trueshape'
import { jsonSchema, loadJsonSchema } from 'trueshape/json-schema'
import { DRAFTS, openSuite, skip } from './official-suite.mjs'

for (const draft of Object.keys(DRAFTS)) {
  test(`each valid instance of the official suite for ${draft} is read unchanged`, {
    skip,
  }, async (t) => {
    const suite = await openSuite()
    t.after(suite.close)
    const changed = []
    let count = 0
    for (const { file, description, schema, tests } of suite.groups(draft)) {
      const options = { draft, checkFormats: false }
      const compiled = [await loadJsonSchema(suite.publish(schema), options)]
      try {
        compiled.push(jsonSchema(schema, options))
      } catch (error) {
        assert.match(error.message, /use loadJsonSchema/)
      }
      for (const { data } of tests.filter(({ valid }) => valid)) {
        const text = JSON.stringify(data)
        // What the validator itself refuses is listed by the suite's own test.
        for (const one of compiled.filter((one) => !one['~standard'].validate(data).issues)) {
          count++
          const result = parseStructuredOutput(text, one)
          if (isDeepStrictEqual([result.data, result.fixes], [JSON.parse(text), []])) continue
          changed.push(`${file}: ${description}: ${text} gave ${JSON.stringify(result)}`)
        }
      }
    }
    t.diagnostic(`${count - changed.length} of ${count} unchanged`)
    assert.ok(count > 500)
    assert.deepEqual(changed, [])
  })
}
