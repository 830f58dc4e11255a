import assert from 'node:assert/strict'
import { test } from 'node:test'
import { jsonSchema } from 'trueshape/json-schema'
import { DIALECTS, explain } from './dialects.mjs'
import { suiteGroups, withoutSuite } from './suite.mjs'

const accepts = (schema, value) => !schema['~standard'].validate(value).issues
const isScalar = (value) => typeof value !== 'object' || value === null

/** The ways that a value of the suite may be spelt. Strict containers have a test of their own. */
function spellings(value, strict) {
  if (!strict) return [value, { value }]
  return isScalar(value) ? [{ value }, { value: { $json: JSON.stringify(value) } }] : []
}

for (const dialect of DIALECTS.filter((name) => name !== 'plain')) {
  test(`${dialect} allows the JSON Schema Test Suite's valid values`, {
    skip: withoutSuite,
  }, (t) => {
    let checked = 0
    for (const { name, schema, valid } of suiteGroups()) {
      const plan = explain(schema, dialect)
      if (plan.via === 'prompt' || /"(\$ref|\$dynamicRef)":"[^#]/.test(JSON.stringify(schema)))
        continue
      const rewritten = jsonSchema(plan.schema, { checkFormats: false })
      for (const value of valid) {
        const forms = spellings(value, plan.strict)
        if (forms.length === 0) continue
        checked++
        const allowed = forms.some((form) => accepts(rewritten, form))
        assert.ok(allowed, `${name}: ${JSON.stringify(value)} in ${JSON.stringify(plan.schema)}`)
      }
    }
    t.diagnostic(`${checked} values`)
    assert.ok(checked > 150)
  })
}
