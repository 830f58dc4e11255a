import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sharedData } from '../support/shared.mjs'

const suite = sharedData('json-schema-suite')
const FOLDER = join(suite.path, 'tests')
const DRAFTS = {
  draft4: 'http://json-schema.org/draft-04/schema#',
  draft7: 'http://json-schema.org/draft-07/schema#',
  'draft2020-12': 'https://json-schema.org/draft/2020-12/schema',
}

/** Why tests on the official suite are skipped, or false. */
export const withoutSuite = suite.skip

/** Each object schema of the official suite, marked with its draft, and its valid instances. */
export function suiteGroups() {
  return Object.entries(DRAFTS).flatMap(([draft, $schema]) =>
    readdirSync(join(FOLDER, draft))
      .filter((file) => file.endsWith('.json'))
      .flatMap((file) => JSON.parse(readFileSync(join(FOLDER, draft, file), 'utf8')))
      .filter(({ schema }) => typeof schema === 'object' && $schema === (schema.$schema ?? $schema))
      .map(({ description, schema, tests }) => ({
        name: `${draft}: ${description}`,
        schema: { $schema, ...schema },
        valid: tests.filter((it) => it.valid).map((it) => it.data),
      })),
  )
}
