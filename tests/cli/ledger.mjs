import { json } from 'node:stream/consumers'
import { serve } from '../support/scripted-server.mjs'

const ROW = /Invoice +(INV-\d+) +for +(\d+\.\d\d)/g

export const ROWS = Array.from({ length: 60 }, (_, index) => ({
  id: `INV-${1000 + index}`,
  amount: 200.25 + index,
}))

export const LINES = ROWS.map(({ id, amount }) => `Invoice ${id} for ${amount.toFixed(2)}\n`)
export const LEDGER = `Open invoices\n\n${LINES.join('')}`

export const SCHEMA = {
  type: 'object',
  properties: {
    rows: {
      type: 'array',
      items: {
        type: 'object',
        properties: { id: { type: 'string' }, amount: { type: 'number' } },
        required: ['id', 'amount'],
      },
    },
  },
  required: ['rows'],
}

export const FILES = { 'ledger.txt': LEDGER, 'rows.json': SCHEMA }

/**
 * A Chat Completions server whose model gives every row that it is shown. `script` sees each call,
 * and may wait, or give other `rows`, a `content`, or an `error` with its `status` and `headers`.
 */
export async function ledgerModel(script = () => {}) {
  const calls = []
  const origin = await serve(async (request, response) => {
    const body = await json(request)
    const prompt = body.messages.find(({ role }) => role === 'user').content
    const shown = [...prompt.matchAll(ROW)].map(([, id, amount]) => ({ id, amount: +amount }))
    const call = { number: calls.length + 1, headers: request.headers, body, prompt, rows: shown }
    calls.push(Object.assign(call, { at: performance.now() }))
    const { status = 200, headers, error, rows = shown, content } = (await script(call)) ?? {}
    const message = { role: 'assistant', content: content ?? JSON.stringify({ rows }) }
    const usage = { prompt_tokens: 90, completion_tokens: 10, total_tokens: 100 }
    const reply = error ? { error } : { choices: [{ message, finish_reason: 'stop' }], usage }
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify(reply))
  })
  const flags = ['--model', 'openai-compatible/acme/tiny', '--base-url', `${origin}/v1`]
  return { calls, flags }
}
