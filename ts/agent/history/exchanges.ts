// An exchange is what a user said, in however many messages, and all that was done about it.
import { isToolFiles, mapParts, partsOf } from '../../data/history.js'
import { toDisplayJson } from '../../data/json.js'
import type { Message } from '../../data/message.js'

/** A conversation in exchanges. A run's input, at `firstOfRun`, never joins the message before it. */
export function splitAtExchanges(messages: readonly Message[], firstOfRun: number): Message[][] {
  const isUsers = (index: number) =>
    messages[index]?.role === 'user' && !isToolFiles(messages, index)
  const exchanges: Message[][] = [[]]
  for (const [index, message] of messages.entries()) {
    const opens = isUsers(index) && (index === firstOfRun || !isUsers(index - 1))
    if (opens && index > 0) exchanges.push([])
    exchanges.at(-1)?.push(message)
  }
  return exchanges
}

/** An exchange with each long part cut, so that it takes about `maxTokens`. */
export function shortened(messages: readonly Message[], maxTokens: number): Message[] {
  const length = Math.floor(maxTokens / messages.flatMap(partsOf).length)
  const cut = (text: string) =>
    text.length > length ? `${text.slice(0, length).replace(/\p{Surrogate}$/u, '')}…` : text
  const cutJson = (value: unknown) => {
    const json = toDisplayJson(value)
    return json.length > length ? { start: cut(json) } : value
  }
  return messages.map((message) =>
    mapParts({ ...message, content: partsOf(message) }, (part) => {
      if (part.type === 'text') return { ...part, text: cut(part.text) }
      if (part.type === 'tool-call') return { ...part, input: cutJson(part.input) }
      if (part.type === 'tool-result') return { ...part, output: cutJson(part.output) }
      return part.type === 'file'
        ? { type: 'text', text: `[${part.filename ?? part.mediaType}]` }
        : part
    }),
  )
}
