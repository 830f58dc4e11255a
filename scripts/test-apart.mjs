// Runs tests/live or tests/runtimes, which are too heavy for `npm test`.
import { buildAll } from './build/all.mjs'
import { main, progress } from './lib/commands.mjs'
import { installModel } from './setup/model.mjs'
import { installRuntimes } from './setup/runtimes.mjs'
import { runSuites } from './test/report.mjs'
import { nodeTests, testFiles } from './test/suites.mjs'

const INSTALL = { live: installModel, runtimes: installRuntimes }

await main(async () => {
  const name = process.argv[2]
  // The tests say which of them cannot run for want of a tool.
  await Promise.all([buildAll(), INSTALL[name]().catch((error) => progress(error.message))])
  await runSuites({ [name]: () => nodeTests(testFiles(`tests/${name}`), { concurrency: 1 }) })
})
