import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { inProject } from '../../scripts/lib/paths.mjs'
import { listFiles } from '../../scripts/lib/stamp.mjs'
import { assertCompiles } from '../support/tsc.mjs'

test('the real libraries fit our types without a cast', () =>
  assertCompiles('tests/integrations/tsconfig.json'))

test('neither the built code nor its types import the libraries that they work with', () => {
  const library =
    /(from|import|require)\s*\(?['"](ai['"/]|@ai-sdk|@opentelemetry|(io)?redis|@upstash|pg['"]|@electric-sql|better-sqlite3|\w+:sqlite)/
  const files = listFiles('dist').filter((file) => /\.(js|d\.ts)$/.test(file))
  assert.ok(files.some((file) => file.includes('ai-sdk')))
  assert.deepEqual(
    files.filter((file) => library.test(readFileSync(inProject(file), 'utf8'))),
    [],
  )
})
