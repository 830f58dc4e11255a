import assert from 'node:assert/strict'
import { test } from 'node:test'
import { jsonSchema, loadJsonSchema } from 'trueshape/json-schema'
import { DRAFTS, openSuite, skip } from './official-suite.mjs'

/** The required tests that do not pass, each with its reason. */
const KNOWN_FAILURES = {
  'draft-04': [],
  'draft-07': [],
  'draft-2020-12': [
    // A custom meta-schema is not fetched, so its `$vocabulary` cannot switch keywords off. The
    // schema is read as draft 2020-12, which refuses this value.
    'vocabulary.json: schema that uses custom metaschema with with no validation vocabulary: no validation: invalid number, but it still validates',
  ],
}

const WAYS = {
  /** As a user would: `loadJsonSchema` only where `jsonSchema` says that it is needed. */
  async directly(suite, schema, options) {
    try {
      return jsonSchema(schema, options)
    } catch (error) {
      if (!error.message.includes('use loadJsonSchema')) throw error
      return loadJsonSchema(suite.publish(schema), options)
    }
  },
  'fetched and bundled': (suite, schema, options) => loadJsonSchema(suite.publish(schema), options),
}

for (const draft of Object.keys(DRAFTS)) {
  for (const [way, compile] of Object.entries(WAYS)) {
    test(`the official suite for ${draft}, ${way}`, { skip }, async (t) => {
      const suite = await openSuite()
      t.after(suite.close)
      const failures = []
      let count = 0
      for (const { file, description, schema, tests } of suite.groups(draft)) {
        // This file tests that formats are not checked, which is an option here and not the default.
        const checkFormats = !(draft === 'draft-2020-12' && file === 'format.json')
        const name = `${file}: ${description}`
        const compiled = await compile(suite, schema, { draft, checkFormats }).catch((error) => {
          failures.push(`${name}: ${error.message}`)
        })
        for (const instance of compiled ? tests : []) {
          count++
          const { issues } = compiled['~standard'].validate(instance.data)
          if (!issues !== instance.valid) failures.push(`${name}: ${instance.description}`)
          else if (issues?.[0].message === 'Does not fit the schema') {
            failures.push(`${name}: ${instance.description}: refused with no explanation`)
          }
        }
      }
      t.diagnostic(`${count - failures.length} of ${count} pass`)
      assert.ok(count > 500)
      assert.deepEqual(failures, KNOWN_FAILURES[draft])
    })
  }
}
