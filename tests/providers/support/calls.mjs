import assert from 'node:assert/strict'

// Whoever runs the tests may have a gateway of their own set.
for (const name of Object.keys(process.env)) {
  if (/_BASE_URL$|^OLLAMA_HOST$|^ANTHROPIC_AUTH_TOKEN$/.test(name)) delete process.env[name]
}

export const KEY = 'sk-test/0123456789+secret'

export const LOOKUP = {
  name: 'lookup',
  description: 'Finds an account.',
  inputSchema: { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] },
  strict: false,
}

export const FORMAT = {
  type: 'json_schema',
  name: 'answer',
  strict: true,
  schema: {
    type: 'object',
    properties: { ok: { type: 'boolean' } },
    required: ['ok'],
    additionalProperties: false,
  },
}

export const QUESTION = { role: 'user', content: 'Hello?' }

/** One call. When `streamed`, the reply also has the `deltas` that came before it. */
export async function ask(provider, { streamed, ...request } = {}) {
  const deltas = []
  const onDelta = streamed ? (delta) => deltas.push(delta) : undefined
  const reply = await provider.generate({ messages: [QUESTION], tools: [], onDelta, ...request })
  return { ...reply, deltas }
}

/** What a promise rejects with. */
export function failureOf(promise) {
  return promise.then(
    (value) => assert.fail(`expected a failure, got ${JSON.stringify(value)}`),
    (error) => error,
  )
}

/** Fails unless the deltas add up to the reply's text and to each call's arguments. */
export function assertDeltasAddUp({ deltas, text, toolCalls }) {
  const joined = (keep) => deltas.flatMap((delta) => (keep(delta) ? delta.text : [])).join('')
  assert.equal(
    joined((delta) => delta.type === 'text'),
    text,
  )
  toolCalls.forEach((call, index) => {
    const written = joined((delta) => delta.index === index && delta.toolName === call.toolName)
    assert.equal(written || '{}', call.arguments)
  })
}

/** The messages that a reply and its tools' results add, as they come back from a session store. */
export function turnOf({ reasoning = [], text, toolCalls }) {
  const calls = toolCalls.map(({ toolCallId, toolName, arguments: written }) => ({
    type: 'tool-call',
    toolCallId,
    toolName,
    input: JSON.parse(written),
  }))
  const results = calls.map(({ input, ...call }) => ({
    ...call,
    type: 'tool-result',
    output: input,
  }))
  const content = [...reasoning, ...(text ? [{ type: 'text', text }] : []), ...calls]
  const next = calls.length > 0 ? { role: 'tool', content: results } : QUESTION
  return JSON.parse(JSON.stringify([{ role: 'assistant', content }, next]))
}

/** What a provider would send, caught before it leaves the process. */
export async function sentBy(factory, modelId, settings = {}, request = {}) {
  let sent
  const fetch = async (url, { headers, body }) => {
    sent = { url, headers, body: JSON.parse(body) }
    return new Response('{}', { status: 418 })
  }
  const error = await failureOf(ask(factory(modelId, { apiKey: KEY, ...settings, fetch }), request))
  if (!sent) throw error
  return sent
}
