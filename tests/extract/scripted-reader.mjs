/** The marked passages of a request's first message. */
export function passagesOf({ messages }) {
  const { content } = messages.find(({ role }) => role === 'user')
  const MARKED = /^<((document|part|context|passage)(?:-\w+)?)>\n([\s\S]*?)\n<\/\1>$/gm
  return [...content.matchAll(MARKED)].map(([, , kind, text]) => ({ kind, text }))
}

/** The text of the part that a request asks for. */
export const partOf = (request) =>
  passagesOf(request).find(({ kind }) => kind === 'part' || kind === 'document')?.text

/** A model that answers with the JSON of what `read` makes of each request. */
export function reader(read) {
  const calls = []
  return {
    name: 'scripted',
    modelId: 'scripted-reader',
    capabilities: {},
    calls,
    async generate(request) {
      calls.push(request)
      const answer = await read(request, passagesOf(request))
      const usage = { inputTokens: 10, outputTokens: 5 }
      const reply = answer?.finishReason ? answer : { text: JSON.stringify(answer) }
      return { toolCalls: [], finishReason: 'stop', usage, ...reply }
    },
  }
}

/** Each doubt of a result as its kind and the steps of its path. */
export const kindsOf = ({ doubts }) => doubts.map(({ kind, path = [] }) => [kind, ...path])
