// Usage, once the package is built: npm install && npm start
// Set TRUESHAPE_BASE_URL and TRUESHAPE_MODEL to use a real model on a Chat Completions server.
import { openaiCompatible } from 'trueshape/providers'
import { scriptedModel } from './scripted-model.mjs'
import { serveExample } from './server.mjs'

const {
  TRUESHAPE_BASE_URL: baseUrl,
  TRUESHAPE_MODEL,
  TRUESHAPE_API_KEY: apiKey,
  PORT,
} = process.env
const model = baseUrl ? openaiCompatible(TRUESHAPE_MODEL, { baseUrl, apiKey }) : scriptedModel
const { url } = await serveExample(model, Number(PORT ?? 3000))
console.log(`Open ${url} (model: ${model.modelId})`)
