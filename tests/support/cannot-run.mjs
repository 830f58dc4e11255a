import { test } from 'node:test'

/**
 * Stands in for a suite that lacks something it needs: a skip that names the suite and the reason,
 * or a failure when `CI` is set.
 *
 *     if (findProgram('redis-server')) describe('Redis', ...)
 *     else cannotRun('Redis', 'install redis-server')
 */
export function cannotRun(suite, reason) {
  test(suite, { skip: process.env.CI ? false : `cannot run: ${reason}` }, () => {
    throw new Error(`${suite} cannot run: ${reason}`)
  })
}
