// Writes the labelled replies as the fuzzers' first inputs.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'

const at = (path) => new URL(path, import.meta.url)
const cases = readFileSync(at('../tests/fixtures/corpus/cases.jsonl'), 'utf8').trim().split('\n')

for (const target of ['reader', 'aligner']) mkdirSync(at(`corpus/${target}`), { recursive: true })
for (const { id, schema, text } of cases.map((line) => JSON.parse(line))) {
  writeFileSync(at(`corpus/reader/${id}`), `\x10\0${text}`)
  writeFileSync(at(`corpus/aligner/${id}`), `\0\0${JSON.stringify(schema)}\n${text}`)
}
