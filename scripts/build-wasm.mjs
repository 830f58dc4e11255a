// Usage: npm run build:wasm -- [core|core-node|validator|evidence] [--fast]
import { parseArgs } from 'node:util'
import { BINARIES, binaryFor, buildWasm } from './build/wasm.mjs'
import { main } from './lib/commands.mjs'

await main(async () => {
  const options = { fast: { type: 'boolean' } }
  const { values, positionals } = parseArgs({ options, allowPositionals: true })
  const all = Object.keys(BINARIES)
  const unknown = positionals.find((name) => !all.includes(name))
  if (unknown) throw new Error(`Name one of ${all.join(', ')}, not "${unknown}".`)
  // `core` means both of its builds, so that the tests never run an older one.
  const named = new Set(positionals.flatMap((name) => [name, binaryFor(name, 'node')]))
  for (const name of named.size > 0 ? named : all) await buildWasm(name, values)
})
