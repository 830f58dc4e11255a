import { Agent, createOutputParser } from 'trueshape'
import { received } from './records.mjs'

export const chunksOf = (text) => text.match(/[\s\S]{1,16}/gu).map(received)

/** Pushes every chunk, takes a snapshot after each `every` of them, and validates the end. */
export function stream(schema, chunks, every) {
  const parser = createOutputParser(schema)
  for (let index = 0; index < chunks.length; index++) {
    parser.push(chunks[index])
    if ((index + 1) % every === 0) parser.snapshot()
  }
  return { draft: parser.snapshot(), data: parser.end().data }
}

/**
 * The same through an agent. Its model writes `every` chunks at each turn of the event loop, so
 * `partials()` is asked for a draft after each such part.
 */
export async function streamRun(schema, chunks, every) {
  async function generate({ onDelta }) {
    for (let index = 0; index < chunks.length; index++) {
      onDelta({ type: 'text', text: chunks[index] })
      if ((index + 1) % every === 0) await new Promise(setImmediate)
    }
    return { text: chunks.join(''), finishReason: 'stop' }
  }
  const model = { name: 'bench', modelId: 'bench', capabilities: { format: 'plain' }, generate }
  const agent = new Agent({ name: 'bench', model, outputSchema: schema })
  const run = agent.stream('Write it.', { partials: true })
  let [draft, drafts] = [undefined, 0]
  for await (draft of run.partials()) drafts++
  return { draft, data: (await run).output, drafts }
}
