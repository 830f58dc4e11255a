// Stands in for a model, so that the example runs with nothing else installed.
import { setTimeout as sleep } from 'node:timers/promises'
import { ProviderError } from 'trueshape'
import { ORDER } from './invoice.mjs'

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

/** Types out the reply to the sample order. It would be a wrong invoice for any other. */
export const scriptedModel = {
  name: 'script',
  modelId: 'a scripted reply',
  async generate({ messages, onDelta, signal }) {
    if (messages[0].content !== ORDER) {
      const details = { provider: 'script', retryable: false }
      throw new ProviderError('bad_request', 'The script knows only the sample order.', details)
    }
    for (const text of REPLY.match(/.{1,4}/gs))
      onDelta(await sleep(35, { type: 'text', text }, { signal }))
    return { text: REPLY, finishReason: 'stop' }
  },
}
