import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { inProject } from '../../scripts/lib/paths.mjs'
import { listFiles } from '../../scripts/lib/stamp.mjs'

const DECLARATION = /^(?:export )?(?:declare |abstract )?(?:type|interface|class|enum) (\w+)/gm

test('no TypeScript type name is declared twice', () => {
  const names = listFiles('ts')
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => [...readFileSync(inProject(file), 'utf8').matchAll(DECLARATION)])
    .map(([, name]) => name)
  assert.ok(names.includes('Agent') && names.includes('RunState'))
  assert.deepEqual(
    names.filter((name, index) => names.indexOf(name) < index),
    [],
  )
})
