import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ConfigError } from 'trueshape'
import { anthropic, google, openai, openaiCompatible } from 'trueshape/providers'
import { failureOf, sentBy } from './support/calls.mjs'

async function bodyWith(factory, mediaType, data) {
  const messages = [{ role: 'user', content: [{ type: 'file', mediaType, data }] }]
  return (await sentBy(factory, 'm', {}, { messages })).body
}

test('every way to give bytes sends the same bytes', async () => {
  const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => (index * 7) % 256))
  const data = bytes.toString('base64')
  const forms = [
    bytes,
    Buffer.concat([Buffer.from('before'), bytes]).subarray(6),
    new Uint8Array(bytes).buffer,
    `data:image/png;base64,${data}`,
    new URL(`DATA:image/png;charset=x;BASE64,${data}`),
    `data:,${bytes.toString('hex').replace(/../g, '%$&')}`,
  ]
  for (const form of forms) {
    const { contents } = await bodyWith(google, 'Image/PNG; q=1', form)
    assert.deepEqual(contents[0].parts, [{ inlineData: { mimeType: 'image/png', data } }])
  }
})

test('a PDF by URL', async () => {
  const url = 'https://example.com/a.pdf'
  const { input } = await bodyWith(openai, 'application/pdf', url)
  assert.deepEqual(input[0].content, [{ type: 'input_file', file_url: url }])
  const { messages } = await bodyWith(anthropic, 'application/pdf', url)
  assert.deepEqual(messages[0].content, [{ type: 'document', source: { type: 'url', url } }])
  const error = await failureOf(bodyWith(openaiCompatible, 'application/pdf', url))
  assert.match(error.message, /Pass this file as bytes/)
})

test('Anthropic takes a text file as text', async () => {
  const { messages } = await bodyWith(anthropic, 'text/csv', Buffer.from('ä,b'))
  const source = { type: 'text', media_type: 'text/plain', data: 'ä,b' }
  assert.deepEqual(messages[0].content, [{ type: 'document', source }])
})

test('what cannot be sent is refused', async () => {
  const wrong = [
    ['image/png', './photo.png'],
    ['image/png', 'file:///photo.png'],
    ['image/png', 'iVBORw0KGgo='],
    ['image/png', { 0: 1, 1: 2 }],
    ['png', new Uint8Array(1)],
    [undefined, new Uint8Array(1)],
    ['text/plain', 'data:text/plain;base64,not*base64'],
  ]
  for (const [mediaType, data] of wrong) {
    const error = await failureOf(bodyWith(anthropic, mediaType, data))
    assert.ok(error instanceof ConfigError, error.stack)
  }
})
