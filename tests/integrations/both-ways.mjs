// Runs one call of the AI SDK on a scripted model, so that it can be made with and without us.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { trueshapeMiddleware } from 'trueshape/ai-sdk'

const CHUNK = /[\s\S]{1,3}/gu
const usage = { inputTokens: { total: 10, cacheRead: 4 }, outputTokens: { total: 5 } }

/**
 * A model that gives each of `replies`, and then repeats the last. A reply is a text, an error to
 * throw, or `{ text?, input?, finish? }`, where `input` calls the tool `act`.
 */
export function scriptedModel(major, replies) {
  const sent = { calls: 0, chunks: 0 }
  function next() {
    const reply = replies[Math.min(sent.calls++, replies.length - 1)]
    if (reply instanceof Error) throw reply
    const { text, input, finish } = typeof reply === 'string' ? { text: reply } : reply
    const calls = input ? [{ type: 'tool-call', toolCallId: 'c', toolName: 'act', input }] : []
    const unified = finish ?? (input ? 'tool-calls' : 'stop')
    const finishReason = { unified, raw: unified === 'other' ? undefined : unified }
    return { text, calls, ending: { finishReason, usage } }
  }
  async function* parts({ text, calls, ending }) {
    if (text) yield { type: 'text-start', id: '0' }
    for (const delta of text?.match(CHUNK) ?? []) {
      // The reader has dealt with one chunk before the next one comes.
      await nextTurn()
      sent.chunks++
      yield { type: 'text-delta', id: '0', delta }
    }
    await nextTurn()
    if (text) yield { type: 'text-end', id: '0' }
    yield* [...calls, { type: 'finish', ...ending }]
  }
  return {
    specificationVersion: major.name === 'ai 6' ? 'v3' : 'v4',
    provider: 'script',
    modelId: 'script',
    supportedUrls: {},
    sent,
    async doGenerate() {
      const { text, calls, ending } = next()
      const content = [...(text ? [{ type: 'text', text }] : []), ...calls]
      return { content, warnings: [], ...ending }
    },
    doStream: async () => ({ stream: ReadableStream.from(parts(next())) }),
  }
}

/** What to ask for is `{ object }` or `{ array }` with a schema, `{ choice }`, or `{}` for any JSON. */
function outputOf({ Output }, { object, array, choice }) {
  if (object) return Output.object({ schema: object })
  if (array) return Output.array({ element: array })
  return choice ? Output.choice({ options: choice }) : Output.json()
}

function objectOptions({ object, array, choice }) {
  if (object) return { schema: object }
  if (array) return { output: 'array', schema: array }
  return choice ? { output: 'enum', enum: choice } : { output: 'no-schema' }
}

const quietly = { onError() {} }

/** The four calls. Each gives its `value`, and a stream its `partials` and `elements`. */
export const WAYS = {
  async generateText(ai, call, asked) {
    const result = await ai.generateText({ ...call, output: outputOf(ai, asked) })
    return { value: () => result.output, metadata: () => result.providerMetadata }
  },
  async generateObject(ai, call, asked) {
    const result = await ai.generateObject({ ...call, ...objectOptions(asked) })
    return { value: () => result.object, metadata: () => result.providerMetadata }
  },
  streamText(ai, call, asked) {
    const result = ai.streamText({ ...quietly, ...call, output: outputOf(ai, asked) })
    return {
      value: () => result.output,
      metadata: () => result.providerMetadata,
      partials: () => result.partialOutputStream,
      elements: () => result.elementStream,
    }
  },
  streamObject(ai, call, asked) {
    const result = ai.streamObject({ ...quietly, ...call, ...objectOptions(asked) })
    return {
      value: () => result.object,
      metadata: () => result.providerMetadata,
      partials: () => result.partialObjectStream,
      elements: () => result.elementStream,
    }
  },
}

/** A call's settings, and the model behind them. Without `options` there is no middleware. */
export function setUp(major, replies, options) {
  const script = scriptedModel(major, replies)
  const model = options
    ? major.ai.wrapLanguageModel({ model: script, middleware: trueshapeMiddleware(options) })
    : script
  return { call: { model, prompt: 'Go', maxRetries: 0 }, sent: script.sent }
}

/**
 * The call's `value` or `error`, what a stream `reported` to `onError`, the `calls` that it took, and
 * the chunk of its first partial.
 */
export async function outcomeOf(major, way, asked, replies, options) {
  const { call, sent } = setUp(major, replies, options)
  const outcome = {}
  const onError = ({ error }) => Object.assign(outcome, { reported: error })
  try {
    const result = await WAYS[way](major.ai, { ...call, onError }, asked)
    for await (const _ of result.partials?.() ?? []) outcome.firstChunk ??= sent.chunks
    outcome.value = await result.value()
    outcome.fixes = (await result.metadata())?.trueshape?.fixes
  } catch (error) {
    outcome.error = error
  }
  return { ...outcome, calls: sent.calls }
}

/** The inputs that the tool `act` ran with, and the step's call, when the model sends `input`. */
export async function toolRuns(major, way, inputSchema, input, options) {
  const { ai } = major
  const { call } = setUp(major, [{ input }], options)
  const inputs = []
  const tools = { act: ai.tool({ inputSchema, execute: (each) => inputs.push(each) }) }
  const result = await ai[way]({ ...call, ...quietly, tools })
  const [step] = await result.steps
  return { inputs, toolCall: step.content.find(({ type }) => type === 'tool-call') }
}
