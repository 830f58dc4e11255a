// Usage: npm start [-- --replay | --record]
import { readFileSync, writeFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { buildAll } from './build/all.mjs'
import { main, progress } from './lib/commands.mjs'
import { inProject } from './lib/paths.mjs'
import { installModel, MODEL_ID, startModel } from './setup/model.mjs'
import { useRust } from './setup/rust.mjs'

const RECORDING = inProject('examples/triage/recorded-replies.json')

// The example and the package can be imported only after the build.
async function triage(model) {
  return (await import('../examples/triage/triage.mjs')).triage(model)
}

async function triageAt(modelId, options) {
  const { openaiCompatible } = await import('trueshape/providers')
  progress(`Asking ${modelId} at ${new URL(options.baseUrl).origin}`)
  return triage(openaiCompatible(modelId, options))
}

async function triageLocally({ record }) {
  const { baseUrl, stop } = await startModel()
  const { steps } = await triageAt(MODEL_ID, { baseUrl }).finally(stop)
  console.log(
    '\nThis model is tiny: trust the shape, not its judgement. To use your own server, set TRUESHAPE_BASE_URL and TRUESHAPE_MODEL.',
  )
  if (!record) return
  const replies = steps.map(({ text, finishReason, usage }) => ({ text, finishReason, usage }))
  writeFileSync(RECORDING, `${JSON.stringify({ modelId: MODEL_ID, replies }, null, 2)}\n`)
}

async function replay() {
  const { mockProvider } = await import('trueshape/testing')
  const { modelId, replies } = JSON.parse(readFileSync(RECORDING, 'utf8'))
  console.log(`\nNo model is running. Replaying recorded replies of ${modelId} through the core.`)
  await triage(mockProvider(replies, { modelId }))
}

await main(async () => {
  const options = { replay: { type: 'boolean' }, record: { type: 'boolean' } }
  const { values } = parseArgs({ options })
  const { TRUESHAPE_BASE_URL, TRUESHAPE_MODEL, TRUESHAPE_API_KEY } = process.env
  if (values.replay) return buildAll().then(replay)
  if (TRUESHAPE_BASE_URL) {
    if (!TRUESHAPE_MODEL || !URL.canParse(TRUESHAPE_BASE_URL)) {
      throw new Error(
        'Set TRUESHAPE_BASE_URL to a URL such as http://127.0.0.1:8080/v1, and TRUESHAPE_MODEL to a model that it serves.',
      )
    }
    await buildAll()
    return triageAt(TRUESHAPE_MODEL, { baseUrl: TRUESHAPE_BASE_URL, apiKey: TRUESHAPE_API_KEY })
  }
  // Rust is installed first, so that it compiles while the model downloads.
  await useRust()
  const [[model]] = await Promise.all([Promise.allSettled([installModel()]), buildAll()])
  if (model.status === 'fulfilled') return triageLocally(values)
  console.log(`\nThe local model could not be installed: ${model.reason.message}`)
  await replay()
})
