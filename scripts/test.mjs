// Usage: npm test [-- [--all-but] SUITE...]
import { parseArgs } from 'node:util'
import { buildAll } from './build/all.mjs'
import { main, progress } from './lib/commands.mjs'
import { once } from './lib/tasks.mjs'
import { installDependencies } from './setup/dependencies.mjs'
import { installModel } from './setup/model.mjs'
import { installRuntimes } from './setup/runtimes.mjs'
import { useRust } from './setup/rust.mjs'
import { runSuites } from './test/report.mjs'
import { HEAVY_SUITES, manifestFolders, SUITES } from './test/suites.mjs'

/** The tests themselves say which of them cannot run for want of such a tool. */
const optional = (install) => once(() => install().catch((error) => progress(error.message)))

const build = once(buildAll)
const model = optional(installModel)
const runtimes = optional(installRuntimes)
const libraries = once(async () => {
  for (const folder of manifestFolders()) await installDependencies(folder)
})

/** What a suite waits for. Rust's own suites need none of it, and run while it is made ready. */
const NEEDS = {
  biome: [build],
  tsc: [build, libraries],
  node: [build, libraries, runtimes],
  'small-core': [build, libraries],
  live: [build, model],
  runtimes: [build, libraries, runtimes],
}

await main(async () => {
  const options = { 'all-but': { type: 'boolean' } }
  const { values, positionals } = parseArgs({ options, allowPositionals: true })
  const suites = { ...SUITES, ...HEAVY_SUITES }
  if (!positionals.every((name) => Object.hasOwn(suites, name))) {
    throw new Error(`The suites are: ${Object.keys(suites).join(', ')}.`)
  }
  const named = positionals.length > 0 ? positionals : Object.keys(SUITES)
  const others = Object.keys(suites).filter((name) => !positionals.includes(name))
  const names = values['all-but'] ? others : named
  await useRust()
  const whenReady = (name) => {
    const ready = Promise.all((NEEDS[name] ?? []).map((prepare) => prepare()))
    // A failure is reported when the suite's turn comes.
    ready.catch(() => {})
    return [name, () => ready.then(suites[name])]
  }
  await runSuites(Object.fromEntries(names.map(whenReady)))
})
