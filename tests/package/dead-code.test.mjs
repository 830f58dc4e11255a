import { test } from 'node:test'
import { run } from '../../scripts/lib/commands.mjs'
import { inProject } from '../../scripts/lib/paths.mjs'

test('knip finds no unused file, export or dependency', () =>
  run(inProject('tests/package/node_modules/.bin/knip'), ['--no-progress'], { quiet: true }))
