import { buildAll } from './build/all.mjs'
import { main } from './lib/commands.mjs'

await main(buildAll)
