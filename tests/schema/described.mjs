import { outputInstructions } from 'trueshape'

/** The JSON Schema that a model is shown for `schema`, without its `$schema`. */
export function described(schema) {
  const lines = outputInstructions(schema).split('\n')
  const { $schema: _, ...keywords } = JSON.parse(lines.find((line) => line.startsWith('{')))
  return keywords
}
