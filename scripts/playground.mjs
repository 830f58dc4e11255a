// Usage: npm run playground [-- --port 4173]
import { parseArgs } from 'node:util'
import { buildAll } from './build/all.mjs'
import { main } from './lib/commands.mjs'
import { servePlayground } from './lib/playground-server.mjs'

await main(async () => {
  const { values } = parseArgs({ options: { port: { type: 'string', default: '4173' } } })
  const port = Number(values.port)
  if (!/^\d+$/.test(values.port) || port > 65535) {
    throw new Error(`--port must be a number up to 65535, not "${values.port}".`)
  }
  await buildAll()
  const { url } = await servePlayground(port).catch((cause) => {
    const cure = 'Choose another: npm run playground -- --port 4174'
    throw new Error(`Port ${port} cannot be used (${cause.code}). ${cure}`, { cause })
  })
  console.log(`The playground is at ${url}. Stop it with Ctrl+C.`)
})
