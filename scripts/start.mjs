// Usage: npm start [-- --replay | --record]
import { readFileSync, writeFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { buildExamples, importBuilt } from './build/examples.mjs'
import { main, progress } from './lib/commands.mjs'
import { inProject } from './lib/paths.mjs'
import { installModel, MODEL_ID, startModel } from './setup/model.mjs'
import { useRust } from './setup/rust.mjs'

// The examples and the package can be imported only after the build.
const EXAMPLES = {
  triage: async (model) => (await importBuilt('triage/triage.mjs')).triage(model),
  async extract(model) {
    const { extractReceipt } = await importBuilt('extract/extract.mjs')
    const path = inProject('build/evidence.html')
    writeFileSync(path, await extractReceipt(model))
    console.log(`\nOpen ${path} to see the values beside the receipt.`)
  },
}

const build = () => buildExamples(Object.keys(EXAMPLES))

const recordingOf = (name) => inProject(`examples/${name}/recorded-replies.json`)

async function runAt(modelId, options, { record = false } = {}) {
  const { openaiCompatible } = await importBuilt('providers.js')
  progress(`Asking ${modelId} at ${new URL(options.baseUrl).origin}`)
  const model = openaiCompatible(modelId, options)
  for (const [name, run] of Object.entries(EXAMPLES)) {
    const replies = []
    async function generate(request) {
      const reply = await model.generate(request)
      replies.push({ text: reply.text, finishReason: reply.finishReason, usage: reply.usage })
      return reply
    }
    await run(record ? Object.create(model, { generate: { value: generate } }) : model)
    if (!record) continue
    writeFileSync(recordingOf(name), `${JSON.stringify({ modelId, replies }, null, 2)}\n`)
  }
}

async function runLocally({ record }) {
  const { baseUrl, stop } = await startModel()
  await runAt(MODEL_ID, { baseUrl }, { record }).finally(stop)
  console.log(
    '\nThis model is tiny: trust the shape, not its judgement. To use your own server, set TRUESHAPE_BASE_URL and TRUESHAPE_MODEL.',
  )
}

async function replay() {
  const { mockProvider } = await importBuilt('testing.js')
  for (const [name, run] of Object.entries(EXAMPLES)) {
    const { modelId, replies } = JSON.parse(readFileSync(recordingOf(name), 'utf8'))
    console.log(`\nNo model is running. Replaying recorded replies of ${modelId} through the core.`)
    await run(mockProvider(replies, { modelId }))
  }
}

await main(async () => {
  const options = { replay: { type: 'boolean' }, record: { type: 'boolean' } }
  const { values } = parseArgs({ options })
  const { TRUESHAPE_BASE_URL, TRUESHAPE_MODEL, TRUESHAPE_API_KEY } = process.env
  if (values.replay) return build().then(replay)
  if (TRUESHAPE_BASE_URL) {
    if (!TRUESHAPE_MODEL || !URL.canParse(TRUESHAPE_BASE_URL)) {
      throw new Error(
        'Set TRUESHAPE_BASE_URL to a URL such as http://127.0.0.1:8080/v1, and TRUESHAPE_MODEL to a model that it serves.',
      )
    }
    await build()
    return runAt(TRUESHAPE_MODEL, { baseUrl: TRUESHAPE_BASE_URL, apiKey: TRUESHAPE_API_KEY })
  }
  // Rust is installed first, so that it compiles while the model downloads.
  await useRust()
  const [[model]] = await Promise.all([Promise.allSettled([installModel()]), build()])
  if (model.status === 'fulfilled') return runLocally(values)
  console.log(`\nThe local model could not be installed: ${model.reason.message}`)
  await replay()
})
