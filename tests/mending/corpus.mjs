import { readFileSync } from 'node:fs'
import { jsonSchema } from 'trueshape/json-schema'

function load(file) {
  const lines = readFileSync(new URL(`../fixtures/corpus/${file}`, import.meta.url), 'utf8')
  return lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map((entry) => ({ ...entry, schema: jsonSchema(entry.schema) }))
}

/** Labelled replies: those written to be hard, those written after bug reports, and a real model's. */
export const corpus = [
  'cases.jsonl',
  'reported.jsonl',
  'failing.jsonl',
  'real-replies.jsonl',
].flatMap(load)
