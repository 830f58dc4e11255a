// Usage: npm test [-- SUITE...]
import { buildAll } from './build/all.mjs'
import { main, progress } from './lib/commands.mjs'
import { installDependencies } from './setup/dependencies.mjs'
import { installRuntimes } from './setup/runtimes.mjs'
import { useRust } from './setup/rust.mjs'
import { runSuites } from './test/report.mjs'
import { manifestFolders, SUITES } from './test/suites.mjs'

async function installTestTools() {
  for (const folder of manifestFolders()) await installDependencies(folder)
  // The tests that need another runtime say so themselves.
  await installRuntimes().catch((error) => progress(error.message))
}

await main(async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES)
  if (!names.every((name) => Object.hasOwn(SUITES, name))) {
    throw new Error(`The suites are: ${Object.keys(SUITES).join(', ')}.`)
  }
  await useRust()
  await Promise.all([buildAll(), installTestTools()])
  await runSuites(Object.fromEntries(names.map((name) => [name, SUITES[name]])))
})
