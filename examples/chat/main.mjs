// Usage, in the project's folder: npm run chat
// Set TRUESHAPE_BASE_URL and TRUESHAPE_MODEL to use a real model on a Chat Completions server.
import { fileURLToPath } from 'node:url'
import { openaiCompatible } from 'trueshape/providers'
import { scriptedModel } from './scripted-model.mjs'
import { bundlePage, serveExample } from './server.mjs'

const {
  TRUESHAPE_BASE_URL: baseUrl,
  TRUESHAPE_MODEL: modelId,
  TRUESHAPE_API_KEY: apiKey,
  CHAT_DATABASE: database = fileURLToPath(new URL('chat.db', import.meta.url)),
  PORT: port = '3000',
} = process.env

if ((baseUrl || modelId) && !(modelId && URL.canParse(baseUrl))) {
  throw new Error(
    'Set TRUESHAPE_BASE_URL to a URL such as http://127.0.0.1:8080/v1, and TRUESHAPE_MODEL to a model that it serves.',
  )
}
const model = baseUrl ? openaiCompatible(modelId, { baseUrl, apiKey }) : scriptedModel()
const script = await bundlePage()
const url = await serveExample({ model, database, port: Number(port), script }).catch((cause) => {
  if (cause.syscall !== 'listen' && cause.code !== 'ERR_SOCKET_BAD_PORT') throw cause
  throw new Error(`Port ${port} cannot be used (${cause.code}). Set PORT to another.`, { cause })
})
console.log(`Open ${url} (model: ${model.modelId}). Stop it with Ctrl+C.`)
