import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { inProject } from '../../scripts/lib/paths.mjs'
import { apiReports } from './api-report.mjs'

for (const { file, text } of apiReports()) {
  test(`${file} is up to date (if the change is meant, run \`npm run api:update\`)`, () => {
    assert.equal(text, readFileSync(inProject(file), 'utf8'))
  })

  test(`every export in ${file} has a doc comment`, () => {
    assert.match(text, /^export /m)
    const undocumented = text.matchAll(/^\/\/ @public.*\(undocumented\)\n(export .*)/gm)
    assert.deepEqual(
      [...undocumented].map(([, declaration]) => declaration),
      [],
    )
  })
}
