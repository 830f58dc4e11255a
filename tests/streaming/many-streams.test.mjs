import assert from 'node:assert/strict'
import { test } from 'node:test'
import { collect, fault, scripted, stalledModel } from '../agent/support.mjs'
import { attemptsOf, INVOICE, Invoice, streamInvoice, writing } from './invoice.mjs'

// The package keeps its instance to itself, so its memory is noted as the instance is made.
const memories = []
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args)
    memories.push(this.exports.memory)
  }
}

test('wasm memory is flat over 10,000 finished, failed or abandoned streams', async () => {
  const invoice = { ...INVOICE, note: 'n'.repeat(1000) }
  const half = JSON.stringify(invoice).slice(0, 700)
  async function abandon(leave) {
    const model = stalledModel([half])
    const stream = streamInvoice([{}], { model })
    await model.request
    await leave(stream)
    return stream
  }
  const ways = [
    () => collect(streamInvoice([writing(invoice, 300)]).partials()),
    () => streamInvoice([writing(invoice, 300)]),
    () => streamInvoice([{ textChunks: [half], error: fault() }], { maxRetries: 0 }),
    () => abandon((stream) => stream.abort()),
    () => abandon((stream) => stream.toEventResponse().body.cancel()),
  ]
  async function play(rounds) {
    for (let round = 0; round < rounds; round++) {
      const ends = await Promise.allSettled(ways.map((way) => way()))
      const codes = ends.map(({ reason }) => reason?.code)
      assert.deepEqual(codes, [undefined, undefined, 'server_error', 'aborted', 'aborted'])
    }
    return memories.map(({ buffer }) => buffer.byteLength)
  }
  const warm = await play(20)
  assert.equal(warm.length, 1)
  assert.deepEqual(await play(2000), warm)
})

test('1,000 interleaved streams of one agent each get their own partials and result', async () => {
  const invoiceOf = (customer) => ({ ...INVOICE, customer, note: `for ${customer}` })
  const order = []
  const model = {
    name: 'echo',
    modelId: 'echo',
    async generate({ messages: [{ content }], onDelta }) {
      const { textChunks } = writing(invoiceOf(content), 20 + (order.length % 13))
      for (const text of textChunks) {
        order.push(content)
        onDelta({ type: 'text', text })
        await new Promise((resolve) => setImmediate(resolve))
      }
      return { text: textChunks.join(''), finishReason: 'stop' }
    },
  }
  const { agent } = scripted([{}], { model, outputSchema: Invoice })
  await Promise.all(
    Array.from({ length: 1000 }, async (_, index) => {
      const customer = `customer ${index}`
      const stream = agent.stream(customer, { partials: true })
      const [drafts, ...more] = attemptsOf(await collect(stream.partials()))
      const expected = invoiceOf(customer)
      assert.deepEqual([drafts.at(-1), (await stream).output, more], [expected, expected, []])
    }),
  )
  assert.equal(new Set(order.slice(0, 1000)).size, 1000, 'all were open at once')
})
