// Scripted models that know the whole answer, and have only a request to tell them where they are.
import { Agent } from 'trueshape'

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
