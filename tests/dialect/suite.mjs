import { existsSync, readdirSync, readFileSync } from 'node:fs'

const FOLDER = new URL('../../../shared/json-schema-suite/tests/', import.meta.url)
const DRAFTS = {
  draft4: 'http://json-schema.org/draft-04/schema#',
  draft7: 'http://json-schema.org/draft-07/schema#',
  'draft2020-12': 'https://json-schema.org/draft/2020-12/schema',
}

/** Why tests on the official suite are skipped, or false. */
export const withoutSuite = !existsSync(FOLDER) && '../shared/json-schema-suite is absent'

/** Each object schema of the official suite, marked with its draft, and its valid instances. */
export function suiteGroups() {
  return Object.entries(DRAFTS).flatMap(([draft, $schema]) =>
    readdirSync(new URL(draft, FOLDER))
      .filter((file) => file.endsWith('.json'))
      .flatMap((file) => JSON.parse(readFileSync(new URL(`${draft}/${file}`, FOLDER), 'utf8')))
      .filter(({ schema }) => typeof schema === 'object' && $schema === (schema.$schema ?? $schema))
      .map(({ description, schema, tests }) => ({
        name: `${draft}: ${description}`,
        schema: { $schema, ...schema },
        valid: tests.filter((it) => it.valid).map((it) => it.data),
      })),
  )
}
