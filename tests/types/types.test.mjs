import { test } from 'node:test'
import { assertCompiles } from '../support/tsc.mjs'

test('the type tests compile against the built declarations', () =>
  assertCompiles('tests/types/tsconfig.json'))
