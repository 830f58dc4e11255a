/** A question and its answer. */
export function exchange(text) {
  return [
    { role: 'user', content: text },
    { role: 'assistant', content: `re: ${text}` },
  ]
}

/** A run of four messages, with a tool call whose result is `output`. */
export function toolRun(text, output = 'done') {
  const call = { toolCallId: 'call_1', toolName: 'look' }
  return [
    { role: 'user', content: text },
    { role: 'assistant', content: [{ type: 'tool-call', ...call, input: { text } }] },
    { role: 'tool', content: [{ type: 'tool-result', ...call, output }] },
    { role: 'assistant', content: `re: ${text}` },
  ]
}

/** Big enough to span many database pages and network packets. */
export function bigRun(text) {
  return toolRun(text, text.padEnd(200_000, '.'))
}

/** Saves `toolRun(name, name)` as an agent would, one piece for each step of the iterator. */
export async function* savePieces(store, id, name) {
  const [question, call, result, answer] = toolRun(name, name)
  const piece = { runId: name, isFirst: false, latestResults: [] }
  const latestResults = toolRun(name, 'unknown')[2].content
  yield store.append(id, [question, call], { ...piece, isFirst: true, latestResults })
  yield store.append(id, [result], piece)
  yield store.append(id, [answer], piece)
}
