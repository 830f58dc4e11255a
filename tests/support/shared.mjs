import { existsSync } from 'node:fs'
import { inProject } from '../../scripts/lib/paths.mjs'

/**
 * A file or folder of public test data, which is kept beside the project in `../shared`. `skip` is
 * the option for the tests that read it: false, or the reason that `npm test` lists in its summary.
 * Read the data inside those tests, since a skipped test's body alone is never run.
 *
 *     const replies = sharedData('field/replies.jsonl')
 *     test('real replies', { skip: replies.skip }, () => readFileSync(replies.path, 'utf8'))
 */
export function sharedData(name) {
  const path = inProject('../shared', name)
  return { path, skip: !existsSync(path) && `../shared/${name} is absent` }
}
