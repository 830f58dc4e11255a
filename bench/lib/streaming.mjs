import { createOutputParser } from 'trueshape'
import { received } from './records.mjs'

export const chunksOf = (text) => text.match(/[\s\S]{1,16}/g).map(received)

/** Pushes every chunk, takes a snapshot after each `every` of them, and validates the end. */
export function stream(schema, chunks, every) {
  const parser = createOutputParser(schema)
  for (let index = 0; index < chunks.length; index++) {
    parser.push(chunks[index])
    if ((index + 1) % every === 0) parser.snapshot()
  }
  return { draft: parser.snapshot(), data: parser.end().data }
}
