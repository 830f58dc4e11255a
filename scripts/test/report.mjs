import { progress } from '../lib/commands.mjs'

/** Thrown by a suite that lacks a tool. It is a skip, or a failure when `CI` is set. */
export class CannotRun extends Error {}

/**
 * Runs every suite, whatever fails, then prints a summary and sets the exit code. A suite resolves
 * with `{ passed, failed, skipped }`, where `skipped` lists names with their reasons.
 */
export async function runSuites(suites) {
  const rows = []
  for (const [name, suite] of Object.entries(suites)) {
    progress(name)
    const start = performance.now()
    const counts = await suite().catch((error) => {
      console.error(`${name}: ${error.message}`)
      if (!(error instanceof CannotRun) || process.env.CI) return { failed: 1 }
      return { skipped: [`${name} (cannot run: ${error.message})`] }
    })
    const seconds = Math.round((performance.now() - start) / 1000)
    rows.push({ name, seconds, passed: 0, failed: 0, skipped: [], ...counts })
  }

  console.log()
  for (const { name, seconds, passed, failed, skipped } of rows) {
    const verdict = failed > 0 ? 'FAIL' : passed > 0 ? 'ok' : 'skip'
    console.log(
      `${verdict.padEnd(5)}${name.padEnd(34)}${passed} of ${passed + failed}, in ${seconds} s`,
    )
    for (const what of skipped) console.log(`       skipped: ${what}`)
  }
  const total = (count) => rows.reduce((sum, row) => sum + count(row), 0)
  const failed = total((row) => row.failed)
  const skipped = total((row) => row.skipped.length)
  const tail = skipped > 0 ? `, ${skipped} skipped` : ''
  console.log(`\n${total((row) => row.passed)} passed, ${failed} failed${tail}`)
  if (failed > 0) process.exitCode = 1
}
