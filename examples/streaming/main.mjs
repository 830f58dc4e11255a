// Usage, once the package is built: npm install && npm start
// Set TRUESHAPE_BASE_URL and TRUESHAPE_MODEL to use a real model on a Chat Completions server.
import { setTimeout as sleep } from 'node:timers/promises'
import { openaiCompatible } from 'trueshape/providers'
import { serveExample } from './server.mjs'

// Prose, a fence, a quoted number and a trailing comma: all are dealt with as the text arrives.
const REPLY = `Here is the invoice:
\`\`\`json
{
  "customer": "Harbour Bakery",
  "lines": [
    { "description": "Sack of rye flour", "quantity": 3, "unitPrice": 42.5 },
    { "description": "Tray of eggs", "quantity": "12", "unitPrice": 7.25 },
    { "description": "Delivery", "quantity": 1, "unitPrice": 15 },
  ],
  "note": "Thank you for baking with us!"
}
\`\`\``

/** Types out the same reply, whatever the order. */
const scriptedModel = {
  name: 'script',
  modelId: 'a scripted reply',
  async generate({ onDelta, signal }) {
    for (const text of REPLY.match(/.{1,4}/gs))
      onDelta(await sleep(35, { type: 'text', text }, { signal }))
    return { text: REPLY, finishReason: 'stop' }
  },
}

const {
  TRUESHAPE_BASE_URL: baseUrl,
  TRUESHAPE_MODEL,
  TRUESHAPE_API_KEY: apiKey,
  PORT,
} = process.env
const model = baseUrl ? openaiCompatible(TRUESHAPE_MODEL, { baseUrl, apiKey }) : scriptedModel
const { url } = await serveExample(model, Number(PORT ?? 3000))
console.log(`Open ${url} (model: ${model.modelId})`)
