// What is sent to each model, and what happens when a server refuses a part of it.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { Agent } from 'trueshape'
import { anthropic, google, openai, openaiCompatible } from 'trueshape/providers'
import { ANTHROPIC, COMPATIBLE, connect, OPENAI } from './apis/index.mjs'
import { ask, failureOf, LOOKUP, QUESTION, sentBy, turnOf } from './support/calls.mjs'
import { json, send, serve } from './support/loopback.mjs'

test('temperature is left out for the models that are known to refuse it', async () => {
  const sends = async (factory, id) =>
    'temperature' in (await sentBy(factory, id, {}, { temperature: 0 })).body
  const models = [
    [
      anthropic,
      ['claude-opus-4-6', 'claude-sonnet-4-20250514', 'alias'],
      ['claude-opus-4-7', 'claude-haiku-5-5'],
    ],
    [
      openai,
      ['gpt-4.1', 'gpt-5.1', 'gpt-5-chat-latest', 'alias'],
      ['o3', 'gpt-5-mini', 'gpt-6-sol'],
    ],
    [openaiCompatible, ['gpt-oss-20b', 'olmo'], ['o4-mini', 'anthropic/claude-opus-4.7']],
  ]
  for (const [factory, taking, refusing] of models) {
    for (const id of taking) assert.ok(await sends(factory, id), id)
    for (const id of refusing) assert.ok(!(await sends(factory, id)), id)
  }
})

describe('a parameter that the server refuses by name', () => {
  /** A model whose server answers with `error` for as long as `refuses(body)`. */
  async function refusing(t, { factory, api }, refuses, error, status = 400) {
    const { url, requests } = await serve(t, ({ body }, response) => {
      const refusal = json(error, status, { 'x-should-retry': 'false' })
      return send(response, refuses(body) ? refusal : api.reply({ text: 'Yes.' }, body.stream))
    })
    return { model: factory('alias', { baseUrl: url, apiKey: '' }), requests }
  }
  const said = (message, param) => ({ error: { message, param } })
  const DEPRECATED = said('`temperature` is deprecated for this model.')
  const detail = [
    {
      loc: ['body', 'stream_options'],
      msg: 'Extra inputs are not permitted',
      input: { temperature: 0 },
    },
  ]
  const cases = [
    [ANTHROPIC, 'temperature', DEPRECATED],
    [OPENAI, 'temperature', said("Unsupported parameter: 'temperature'.", 'temperature')],
    [COMPATIBLE, 'stream_options', { object: 'error', message: { detail } }, 422],
  ]
  for (const [entry, name, error, status] of cases) {
    test(`${entry.name}, ${name}: is dropped with an event, at no cost in retries`, async (t) => {
      const { model, requests } = await refusing(t, entry, (body) => name in body, error, status)
      const agent = new Agent({ name: 'a', model, temperature: 0, maxRetries: 0 })
      const retries = []
      for (const stream of [() => agent.stream('One?'), () => agent.stream('Two?')]) {
        const run = stream()
        for await (const event of run) if (event.type === 'model.retry') retries.push(event)
        assert.equal((await run).output, 'Yes.')
      }
      const seen = retries.map((each) => [each.action, each.delayMs, each.error.droppedParameter])
      assert.deepEqual(seen, [['retry', 0, name]])
      assert.deepEqual(
        requests.map(({ body }) => name in body),
        [true, false, false],
      )
    })
  }

  test('runs that were refused together all go on', async (t) => {
    const { model } = await refusing(t, ANTHROPIC, (body) => 'temperature' in body, DEPRECATED)
    const agent = new Agent({ name: 'a', model, temperature: 0, maxRetries: 0 })
    const results = await Promise.all([agent.run('One?'), agent.run('Two?')])
    assert.deepEqual(
      results.map(({ output }) => output),
      ['Yes.', 'Yes.'],
    )
  })

  test('is tried without it only once', async (t) => {
    const { model, requests } = await refusing(t, ANTHROPIC, () => true, DEPRECATED)
    const error = await failureOf(new Agent({ name: 'a', model, temperature: 0 }).run('One?'))
    assert.deepEqual([error.code, error.retryable, requests.length], ['bad_request', false, 2])
  })

  test('beside thinking is still sent without thinking', async (t) => {
    const error = said('`temperature` may only be set to 1 when thinking is enabled.')
    const { model, requests } = await refusing(t, ANTHROPIC, (body) => body.thinking, error)
    const providerOptions = { thinking: { type: 'adaptive' } }
    assert.ok((await failureOf(ask(model, { temperature: 0, providerOptions }))).droppedParameter)
    await ask(model, { temperature: 0 })
    assert.equal(requests[1].body.temperature, 0)
  })

  test('a wrong value, and a limit, are not dropped', async (t) => {
    const errors = [
      said("Invalid 'temperature': decimal above maximum value.", 'temperature'),
      said("Unsupported parameter: 'max_tokens'.", 'max_tokens'),
    ]
    for (const error of errors) {
      const { model } = await refusing(t, COMPATIBLE, () => true, error)
      const thrown = await failureOf(ask(model, { temperature: 9, maxOutputTokens: 9 }))
      assert.deepEqual([thrown.retryable, thrown.droppedParameter], [false, undefined])
    }
  })
})

test("a system prompt in providerOptions goes before the agent's, not in its place", async () => {
  const sent = async (factory, providerOptions) =>
    (await sentBy(factory, 'm', {}, { system: 'Schema.', providerOptions })).body
  const cached = { type: 'text', text: 'Manual.', cache_control: { type: 'ephemeral' } }
  assert.equal((await sent(anthropic, { system: 'Manual.' })).system, 'Manual.\n\nSchema.')
  assert.deepEqual((await sent(anthropic, { system: [cached] })).system, [
    cached,
    { type: 'text', text: 'Schema.' },
  ])
  assert.equal((await sent(openai, { instructions: 'Manual.' })).instructions, 'Manual.\n\nSchema.')
  const { systemInstruction } = await sent(google, {
    systemInstruction: { parts: [{ text: 'Manual.' }] },
  })
  assert.deepEqual(systemInstruction.parts, [{ text: 'Manual.' }, { text: 'Schema.' }])
})

test("Claude's bound thinking is left out when providerOptions change the tools", async (t) => {
  const entry = { ...ANTHROPIC, modelId: 'claude-opus-5-5' }
  const { provider, requests } = await connect(
    t,
    entry,
    entry.api.reply({ thought: 'Hm.', text: 'a' }),
  )
  const providerOptions = { tools: [{ type: 'web_search_20250305', name: 'web_search' }] }
  const messages = [QUESTION, ...turnOf(await ask(provider, { providerOptions }))]
  await ask(provider, { messages, providerOptions })
  await ask(provider, { messages })
  const firstBlocks = requests.slice(1).map(({ body }) => body.messages[1].content[0].type)
  assert.deepEqual(firstBlocks, ['thinking', 'text'])
})

test("Claude streams a call's arguments as they are written", async () => {
  const eager = async (settings, streamed) =>
    (await sentBy(anthropic, 'm', settings, { tools: [LOOKUP], streamed })).body.tools[0]
      .eager_input_streaming
  assert.equal(await eager({}, true), true)
  assert.equal(await eager({}, false), undefined)
  assert.equal(await eager({ baseUrl: 'https://gateway.example' }, true), undefined)
})
