// The example's server in a process that a test can kill. Its model types at once, but waits at the
// word that the test last sent. Sending '' lets it go on.
import { once } from 'node:events'
import { scriptedModel } from '../../examples/chat/scripted-model.mjs'
import { serveExample } from '../../examples/chat/server.mjs'

let heldWord = ''
process.on('message', (word) => {
  heldWord = word
  process.send('set')
})
process.on('disconnect', () => process.exit())

const model = scriptedModel(async (word) => {
  while (word.trim() === heldWord) await once(process, 'message')
})
const [database, port] = process.argv.slice(2)
process.send(await serveExample({ model, database, port: Number(port), script: '' }))
