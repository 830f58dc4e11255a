import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { ConfigError } from 'trueshape'
import { anthropic, google, ollama, openai, openaiCompatible } from 'trueshape/providers'
import { PROVIDERS } from './apis/index.mjs'
import { failureOf, sentBy } from './support/calls.mjs'
import { CHART, returning } from './support/conversations.mjs'

const sent = async (factory, messages, modelId = 'm') =>
  (await sentBy(factory, modelId, {}, { messages })).body

describe("a file in a tool's result", () => {
  const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AQID' } }
  const inputImage = {
    type: 'input_image',
    image_url: 'data:image/png;base64,AQID',
    detail: 'auto',
  }
  const inline = { inlineData: { mimeType: 'image/png', data: 'AQID' } }
  const outputs = [
    [CHART, ''],
    [[{ ...CHART, data: 'data:image/png;base64,AQID' }], ''],
    [
      ['Tides', CHART, { type: 'text', text: 'at' }, { port: 'Oban' }],
      'Tides\nat\n{"port":"Oban"}',
    ],
  ]

  test('is a file where the API takes one', async () => {
    for (const [output, text] of outputs) {
      const messages = returning(output)
      const before = (type) => (text ? [{ type, text }] : [])
      const [claude] = (await sent(anthropic, messages)).messages.at(-1).content
      assert.deepEqual(claude.content, [...before('text'), image])
      const { input } = await sent(openai, messages)
      assert.deepEqual(input.at(-1).output, [...before('input_text'), inputImage])
      const [{ functionResponse }] = (await sent(google, messages)).contents.at(-1).parts
      assert.deepEqual(
        [functionResponse.response, functionResponse.parts],
        [{ output: text }, [inline]],
      )
      const { content, images } = (await sent(ollama, messages)).messages.at(-1)
      assert.deepEqual([content, images], [text, ['AQID']])
    }
  })

  test('is found at any depth, and leaves its other fields in the JSON', async () => {
    const [result] = (await sent(anthropic, returning({ pages: [CHART] }))).messages.at(-1).content
    const { data: _, ...rest } = CHART
    const text = JSON.stringify({ pages: [rest] })
    assert.deepEqual(result.content, [{ type: 'text', text }, image])
  })

  test('is an error that names the tool where the API takes none', async () => {
    for (const [factory, modelId] of [
      [openaiCompatible, 'm'],
      [google, 'gemini-2.5-pro'],
    ]) {
      const error = await failureOf(sent(factory, returning(CHART), modelId))
      assert.deepEqual([error.code, error.retryable], ['bad_request', false])
      assert.match(error.message, /image\/png.*'lookup'/)
    }
  })

  test('is not seen in a record that only looks like one', async () => {
    for (const data of ['a note', 'data: 1, 2']) {
      const record = { ...CHART, data }
      const { messages } = await sent(openaiCompatible, returning(record))
      assert.equal(messages.at(-1).content, JSON.stringify(record))
    }
  })
})

test('bare bytes are never sent as numbers', async () => {
  for (const { factory } of PROVIDERS) {
    for (const output of [CHART.data, { scan: Buffer.from('a') }, [CHART, CHART.data]]) {
      const error = await failureOf(sent(factory, returning(output)))
      assert.ok(error instanceof ConfigError)
      assert.match(error.message, /'lookup' holds bytes/)
    }
  }
})

test('a result is spelt out or refused, as it is for a tool that an agent runs', async () => {
  const { messages } = await sent(openaiCompatible, returning({ tags: new Set(['new']) }))
  assert.equal(messages.at(-1).content, '{"tags":["new"]}')
  const error = await failureOf(sent(openaiCompatible, returning({ body: new Response('a') })))
  assert.ok(error instanceof ConfigError)
  assert.match(error.message, /'lookup'.*body: Response/)
})

test('Gemini gets a result with a $ref key as text', async () => {
  const output = { schema: [{ $ref: '#/a' }] }
  const [{ functionResponse }] = (await sent(google, returning(output))).contents.at(-1).parts
  assert.deepEqual(functionResponse.response, { output: JSON.stringify(output) })
})

describe('audio', () => {
  const saying = (mediaType) => [{ role: 'user', content: [{ ...CHART, mediaType }] }]

  test('is sent as audio', async () => {
    const formats = { 'audio/mpeg': 'mp3', 'audio/x-wav': 'wav', 'audio/flac': 'flac' }
    for (const [mediaType, format] of Object.entries(formats)) {
      const [part] = (await sent(openaiCompatible, saying(mediaType))).messages[0].content
      assert.deepEqual(part, { type: 'input_audio', input_audio: { data: 'AQID', format } })
    }
    assert.deepEqual((await sent(ollama, saying('audio/wav'))).messages[0].images, ['AQID'])
    const { input } = await sent(openai, returning({ ...CHART, mediaType: 'audio/wav' }))
    assert.deepEqual(input.at(-1).output, [
      { type: 'input_audio', audio_url: 'data:audio/wav;base64,AQID' },
    ])
    const said = await sent(openai, saying('audio/wav'))
    assert.deepEqual(said.input[0].content, input.at(-1).output)
  })

  test('is refused before the call where the API takes none, or none by URL', async () => {
    const data = 'https://example.com/a.wav'
    const byUrl = [{ role: 'user', content: [{ ...CHART, mediaType: 'audio/wav', data }] }]
    for (const [factory, messages] of [
      [openai, byUrl],
      [anthropic, saying('audio/wav')],
    ]) {
      const error = await failureOf(sent(factory, messages))
      assert.deepEqual([error.code, error.status], ['bad_request', undefined])
      assert.match(error.message, /audio\/wav/)
    }
  })
})
