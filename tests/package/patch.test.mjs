import assert from 'node:assert/strict'
import { test } from 'node:test'
import { patched } from '../../scripts/build/patch.mjs'

test('a patch replaces each place, and takes its replacement as plain text', () => {
  assert.equal(patched('a-a', 'a', '$&b', 'the glue'), '$&b-$&b')
})

test('a patch that does not apply throws, and names the file', () => {
  assert.throws(() => patched('b', 'a', 'c', 'the glue'), /The patch to the glue does not apply/)
})
