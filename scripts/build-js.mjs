import { buildPackage } from './build/package.mjs'
import { main } from './lib/commands.mjs'

await main(buildPackage)
