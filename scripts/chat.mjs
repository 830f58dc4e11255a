// Usage: npm run chat
import { buildAll } from './build/all.mjs'
import { main } from './lib/commands.mjs'
import { installDependencies } from './setup/dependencies.mjs'

await main(async () => {
  await buildAll()
  await installDependencies('examples/chat')
  await import('../examples/chat/main.mjs')
})
