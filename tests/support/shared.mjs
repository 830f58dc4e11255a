import { existsSync } from 'node:fs'
import { inProject } from '../../scripts/lib/paths.mjs'

/**
 * A file or folder of public test data, which is kept beside the project in `../shared`. `skip` is
 * the option for the tests that read it: false, or the reason that `npm test` lists in its summary.
 * Read the data inside those tests, since a skipped test's body alone is never run. When `CI` is
 * set and the folder exists, missing data is an error, so that a misspelt name cannot skip a test.
 *
 *     const replies = sharedData('field/replies.jsonl')
 *     test('real replies', { skip: replies.skip }, () => readFileSync(replies.path, 'utf8'))
 */
export function sharedData(name) {
  const path = inProject('../shared', name)
  if (process.env.CI && existsSync(inProject('../shared')) && !existsSync(path)) {
    throw new Error(`../shared exists, but ../shared/${name} does not.`)
  }
  return { path, skip: !existsSync(path) && `../shared/${name} is absent` }
}
