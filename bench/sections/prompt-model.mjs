// `DOCUMENTS=3 npm run bench -- prompt-model` asks about fewer documents.
import { isDeepStrictEqual } from 'node:util'
import { Agent, InvalidOutputError } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { openaiCompatible } from 'trueshape/providers'
import { MODEL_ID, startModel } from '../../scripts/setup/model.mjs'
import { fieldDocuments } from '../lib/field-documents.mjs'
import { printTable } from '../lib/report.mjs'

const DOCUMENTS = Number(process.env.DOCUMENTS ?? 12)
const MAX_OUTPUT_TOKENS = 256

/** Each scalar of a value, with the path to it. */
function leaves(value, path = []) {
  if (typeof value !== 'object' || value === null) return [[path, value]]
  return Object.entries(value).flatMap(([key, part]) => leaves(part, [...path, key]))
}

async function ask(model, options, { source, schema, gold }) {
  const agent = new Agent({
    name: 'extract',
    instructions: "Extract the facts from the user's document.",
    model,
    outputSchema: jsonSchema(schema),
    temperature: 0,
    maxOutputTokens: MAX_OUTPUT_TOKENS,
    maxOutputRetries: 0,
    ...options,
  })
  const { output, usage, reason } = await agent.run(source).catch((error) => {
    if (error instanceof InvalidOutputError) return error
    throw error
  })
  const at = (path) => path.reduce((part, key) => part?.[key], reason ? undefined : output)
  const right = leaves(gold).filter(([path, value]) => isDeepStrictEqual(at(path), value)).length
  return { valid: !reason, cut: reason === 'truncated', right, tokens: usage.inputTokens }
}

export async function run() {
  // The shortest, so that a run takes minutes on two cores and the right answer fits the limit.
  const length = ({ source, gold }) => source.length + 4 * JSON.stringify(gold).length
  const documents = fieldDocuments()
    .sort((a, b) => length(a) - length(b))
    .slice(0, DOCUMENTS)
  if (documents.length === 0) return
  const values = documents.flatMap(({ gold }) => leaves(gold)).length
  const { baseUrl, stop } = await startModel()
  const rows = []
  try {
    const model = openaiCompatible(MODEL_ID, { baseUrl })
    for (const outputMode of ['prompt', 'auto']) {
      for (const schemaInPrompt of ['json-schema', 'typescript']) {
        const results = []
        for (const document of documents) {
          results.push(await ask(model, { outputMode, schemaInPrompt }, document))
        }
        const sum = (key) => results.reduce((total, result) => total + result[key], 0)
        rows.push([
          `\`${outputMode}\``,
          `\`${schemaInPrompt}\``,
          Math.round(sum('tokens') / documents.length),
          sum('valid'),
          sum('cut'),
          `${sum('right')} of ${values}`,
        ])
      }
    }
  } finally {
    await stop()
  }
  printTable(
    `${MODEL_ID} on the ${documents.length} shortest field documents, with no repair`,
    ['Mode', 'Schema shown as', 'Mean input tokens', 'Valid', 'Cut', 'Values equal to `gold`'],
    rows,
  )
}
