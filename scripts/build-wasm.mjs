// Usage: npm run build:wasm -- [core|validator|evidence] [--fast]
import { parseArgs } from 'node:util'
import { BINARIES, buildWasm } from './build/wasm.mjs'
import { main } from './lib/commands.mjs'

await main(async () => {
  const options = { fast: { type: 'boolean' } }
  const { values, positionals } = parseArgs({ options, allowPositionals: true })
  for (const name of positionals.length > 0 ? positionals : Object.keys(BINARIES)) {
    if (!Object.hasOwn(BINARIES, name))
      throw new Error(`Name core, validator or evidence, not "${name}".`)
    await buildWasm(name, values)
  }
})
