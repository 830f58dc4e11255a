import type { JsonSchemaObject } from '../../data/provider.js'
import { ConfigError } from '../../errors.js'
import { cached } from '../../output/cached.js'
import type { SchemaToSend } from '../../output/schema-plan.js'
import { deriveJsonSchema } from '../../schema/derive.js'
import type { StandardSchema } from '../../schema/standard.js'
import { instructionsText, type SchemaInPrompt } from '../../wasm/prompts.js'
import type { Settings } from './settings.js'

/** What a run with a schema asks for. */
export interface OutputContract extends SchemaToSend {
  schema: StandardSchema
  /** The name of the tool to answer with, in `tool` mode. */
  answerTool: string | undefined
}

/** What a run asks of the model, if it has a schema. */
export function outputContract(settings: Settings): OutputContract | undefined {
  const { outputSchema: schema, outputJsonSchema: given, outputMode, tools } = settings
  if (!schema) return undefined
  let answerTool: string | undefined
  if (outputMode === 'tool') {
    answerTool = 'final_answer'
    const names = tools.map(({ name }) => name)
    for (let suffix = 2; names.includes(answerTool); suffix++) answerTool = `final_answer_${suffix}`
  }
  const jsonSchemaText = given
    ? cached(given, 'text', () => textOf(given))
    : deriveJsonSchema(schema)
  return { schema, jsonSchemaText, source: given ?? schema, isGiven: !!given, answerTool }
}

/** The part of the system prompt that asks for the answer. */
export function contractInstructions(
  { source, jsonSchemaText, answerTool }: OutputContract,
  view: SchemaInPrompt,
): string {
  return cached(source, `prompt ${view} ${answerTool}`, () =>
    instructionsText(jsonSchemaText, answerTool, view),
  )
}

function textOf(jsonSchema: JsonSchemaObject): string {
  try {
    return JSON.stringify(jsonSchema)
  } catch (cause) {
    throw new ConfigError('`outputJsonSchema` must be plain JSON. Write a cycle as a `$ref`.', {
      cause,
    })
  }
}
