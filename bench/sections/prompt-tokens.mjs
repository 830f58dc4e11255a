import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { outputInstructions } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { z } from 'zod'
import { fieldDocuments } from '../lib/field-documents.mjs'
import { Orders } from '../lib/records.mjs'
import { printTable, verdict } from '../lib/report.mjs'

/** The instructions if they showed every keyword of the schema, as its library writes it. */
function unshortened(schema) {
  const { $schema, ...keywords } = schema['~standard'].jsonSchema.input({ target: 'draft-2020-12' })
  return `${outputInstructions(schema).split('\n')[0]}\n\n${JSON.stringify(keywords)}`
}

function tokens(schemas) {
  const sum = (show) => schemas.reduce((total, schema) => total + countTokens(show(schema)), 0)
  const mean = (show) => sum(show) / schemas.length
  return {
    whole: mean(unshortened),
    json: mean((schema) => outputInstructions(schema)),
    types: mean((schema) => outputInstructions(schema, { schemaInPrompt: 'typescript' })),
  }
}

export function run() {
  const field = fieldDocuments().map(({ schema }) => jsonSchema(schema))
  const contact = z.object({ at: z.iso.datetime(), email: z.email() })
  const cases = [
    ['One date-time and one email', [contact], 'JSON Schema in 100', ({ json }) => json <= 100],
    ['A list of orders', [Orders]],
    [
      `${field.length} field schemas, mean`,
      field,
      'Types in 65%',
      (it) => it.types <= 0.65 * it.whole,
    ],
  ]
  const rows = cases
    .filter(([, schemas]) => schemas.length > 0)
    .map(([name, schemas, target, isMet]) => {
      const counts = tokens(schemas)
      const share = (count) =>
        `${Math.round(count)} (${((100 * count) / counts.whole).toFixed(1)}%)`
      const result = target ? [target, verdict(isMet(counts))] : ['', '']
      return [name, Math.round(counts.whole), share(counts.json), share(counts.types), ...result]
    })
  printTable(
    'Tokens of the output instructions (o200k_base)',
    ['Schema', 'Every keyword', "`'json-schema'`", "`'typescript'`", 'Target', 'Result'],
    rows,
  )
}
