// Scripted models that know the whole answer, and have only a request to tell them where they are.
import { Agent } from 'trueshape'
import { trueshapeMiddleware } from 'trueshape/ai-sdk'
import { extract } from 'trueshape/extract'

const CAPABILITIES = {
  format: 'plain',
  strictFormat: 'openai-strict',
  strictTool: 'openai-strict',
  formatWithTools: true,
}

/** The JSON that the last message ends with. */
export function quoted({ messages }) {
  const { content } = messages.at(-1)
  const text = typeof content === 'string' ? content : content[0].output
  return text.slice(text.lastIndexOf('\n') + 1)
}

export const isContinuation = ({ messages }) => /length limit/.test(messages.at(-1).content)

/**
 * A model that says `write(request, call)`, cut at `limit(call)` characters. It answers through
 * the answer tool where there is one. A token is four characters.
 */
export function limitedModel(write, limit, { chunk = 7, capabilities = CAPABILITIES } = {}) {
  const calls = []
  async function generate(request) {
    const call = calls.push(request) - 1
    const whole = write(request, call)
    const text = whole.slice(0, typeof limit === 'function' ? limit(call) : limit)
    const toolName = request.tools.find(({ name }) => name === 'final_answer')?.name
    const source = toolName ? { type: 'tool-arguments', index: 0, toolName } : { type: 'text' }
    for (let at = 0; request.onDelta && at < text.length; at += chunk) {
      request.onDelta({ ...source, text: text.slice(at, at + chunk) })
    }
    return {
      text: toolName ? '' : text,
      toolCalls: toolName ? [{ toolCallId: `call_${call}`, toolName, arguments: text }] : [],
      finishReason: text.length < whole.length ? 'length' : 'stop',
      usage: { inputTokens: 1, outputTokens: Math.ceil(text.length / 4) },
    }
  }
  return { name: 'limited', modelId: 'limited', capabilities, calls, generate }
}

/**
 * Writes `{ [key]: rows }`, and carries on from the row that a request's JSON starts with. It looks
 * for that from where it last started, so rows must differ, and its cost is linear.
 */
export function listWriter(rows, key, most = rows.length) {
  const texts = rows.map((row) => JSON.stringify(row))
  const head = `{"${key}":[`
  let start = 0
  return (request) => {
    if (!isContinuation(request)) start = 0
    else {
      const opening = quoted(request)
      start = texts.findIndex((text, at) => at >= start && opening.startsWith(text, head.length))
    }
    return `${head}${texts.slice(start, start + most)}]}`
  }
}

export const agentOf = (model, outputSchema, options) =>
  new Agent({ name: 'long', model, outputSchema, maxContinuations: 200, ...options })

/** A streamed run's result or error, with its resets and the elements at `path`. */
export async function streamed(agent, path, itemSchema) {
  const stream = agent.stream('Go.', { partials: true })
  const [events, elements] = [[], []]
  let partial
  const each = async (source, take) => {
    for await (const one of source) take(one)
  }
  await Promise.allSettled([
    each(stream, (event) => events.push(event)),
    each(stream.partials(), (value) => {
      partial = value
    }),
    path && each(stream.elements(path, itemSchema), (element) => elements.push(element)),
  ])
  const resets = events.filter(({ type }) => type === 'output.reset').length
  const ending = await stream.then(
    (result) => ({ result }),
    (error) => ({ error }),
  )
  return { ...ending, events, elements, partial, resets }
}

/** A seeded source of whole numbers below a bound. */
export function randomOf(seed) {
  let state = seed * 2654435761 + 1
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * below)
  }
}

/** The AI SDK's view of a model, under the middleware. It gives the answer and its fixes. */
async function throughMiddleware(model, schema, options, isStreamed) {
  const doGenerate = async ({ prompt }) => {
    const messages = prompt.map(({ role, content }) => ({ role, content: content[0].text }))
    const { text, finishReason } = await model.generate({ messages, tools: [] })
    const usage = { inputTokens: {}, outputTokens: {} }
    return { content: [{ type: 'text', text }], finishReason: { unified: finishReason }, usage }
  }
  const doStream = async (params) => {
    const { content, ...finish } = await doGenerate(params)
    const deltas = content[0].text.match(/.{1,9}/gsu) ?? []
    const parts = deltas.map((delta) => ({ type: 'text-delta', id: '0', delta }))
    const all = [{ type: 'text-start', id: '0' }, ...parts, { type: 'finish', ...finish }]
    return { stream: ReadableStream.from(all) }
  }
  const prompt = [{ role: 'user', content: [{ type: 'text', text: 'Go.' }] }]
  const params = { prompt, responseFormat: { type: 'json' } }
  const call = {
    params,
    model: { specificationVersion: 'v3', provider: 'mock', modelId: 'mock', doGenerate, doStream },
    doGenerate: () => doGenerate(params),
    doStream: () => doStream(params),
  }
  const middleware = trueshapeMiddleware({ schema, stream: 'hold', ...options })
  let last = isStreamed ? undefined : await middleware.wrapGenerate(call)
  let text = last?.content[0].text ?? ''
  for await (last of isStreamed ? (await middleware.wrapStream(call)).stream : []) {
    if (last.type === 'error') throw last.error
    text += last.delta ?? ''
  }
  return { output: JSON.parse(text), fixes: last.providerMetadata.trueshape.fixes }
}

/** Each way in which a repair is asked for. All give `output`, or throw. */
export const SURFACES = {
  'the agent': (model, schema, options) => agentOf(model, schema, options).run('Go.'),
  'the streamed agent': async (model, schema, options) => {
    const { result, error, partial } = await streamed(agentOf(model, schema, options))
    if (error) throw error
    return { ...result, output: partial }
  },
  'the middleware': (model, schema, options) => throughMiddleware(model, schema, options, false),
  'the streamed middleware': (...given) => throughMiddleware(given[0], given[1], given[2], true),
  extract: (model, outputSchema, options) =>
    extract({ model, source: 'A statement.', outputSchema, ...options }),
}

/** A run whose first reply is repaired once. A reply that is no string is written as JSON. */
export function repaired(schema, first, repair, surface = 'the agent') {
  const textOf = (reply) => (typeof reply === 'string' ? reply : JSON.stringify(reply))
  const write = (_, call) => textOf(call ? repair : first)
  const model = limitedModel(write, Infinity, { capabilities: { format: 'plain' } })
  return SURFACES[surface](model, schema, { maxOutputRetries: 1 })
}
