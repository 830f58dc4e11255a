// Writes the labelled replies, and one in each rewritten form, as the fuzzers' first inputs.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'

const at = (path) => new URL(path, import.meta.url)
const linesOf = (name) =>
  readFileSync(at(`../tests/fixtures/corpus/${name}`), 'utf8')
    .trim()
    .split('\n')
const cases = ['cases.jsonl', 'reported.jsonl', 'failing.jsonl'].flatMap(linesOf)

for (const target of ['reader', 'aligner']) mkdirSync(at(`corpus/${target}`), { recursive: true })
for (const { id, schema, text } of cases.map((line) => JSON.parse(line))) {
  writeFileSync(at(`corpus/reader/${id}`), `\x10\0${text}`)
  writeFileSync(at(`corpus/aligner/${id}`), `\0\0${JSON.stringify(schema)}\n${text}`)
}

const object = (properties) => ({ type: 'object', properties })
const rewritten = object({
  map: { type: 'object', additionalProperties: object({ any: {} }) },
  pair: { type: 'array', prefixItems: [{ type: 'array' }, { type: 'number' }] },
  note: { type: ['string', 'null'] },
})
const value = {
  map: [{ key: 'a', value: { any: { $json: '[1]' } } }],
  pair: { 0: [], 1: 2 },
  note: { $omit: true },
}
const EVERY_REWRITE = '\xf0\x03'
const input = `${EVERY_REWRITE}${JSON.stringify(rewritten)}\n${JSON.stringify({ value })}`
writeFileSync(at('corpus/aligner/rewritten'), input, 'latin1')
