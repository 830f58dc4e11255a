import { readFileSync } from 'node:fs'
import { sharedData } from '../../tests/support/shared.mjs'

/** The OCR texts of JigsawStack/sob, each with a schema and a value. None, with a note, if absent. */
export function fieldDocuments() {
  const { path, skip } = sharedData('field/documents.jsonl')
  if (skip) console.log(`The field documents were skipped: ${skip}.\n`)
  const lines = skip ? [] : readFileSync(path, 'utf8').trim().split('\n')
  return lines.map((line) => JSON.parse(line))
}
