import { BamlRuntime, setLogLevel } from '@boundaryml/baml'
import { LlmJson, LlmSchemaConverter, OpenApiConverter } from '@typia/utils'
import * as ai from 'ai'
import { jsonrepair } from 'jsonrepair'
import { sdkModel } from '../lib/sdk-model.mjs'
import { toBaml } from './baml-types.mjs'
import { withoutAbsent } from './schema-walk.mjs'

setLogLevel('OFF')

/**
 * Each peer takes a schema and gives a reader, which returns a value or throws. Only the reader may
 * throw: a schema that we failed to translate stops the benchmark, and is not counted as a miss.
 */
export const PEERS = {
  'AI SDK': (schema) => async (text) => {
    const model = ai.wrapLanguageModel({
      model: sdkModel(() => [{ type: 'text', text }]),
      middleware: [ai.extractJsonMiddleware(), ai.extractReasoningMiddleware({ tagName: 'think' })],
    })
    const output = ai.Output.object({ schema: ai.jsonSchema(schema) })
    return (await ai.generateText({ model, output, prompt: 'Answer.' })).output
  },

  jsonrepair: () => (text) => JSON.parse(jsonrepair(text)),

  typia(schema) {
    const parameters = toTypia(schema)
    return (text) => {
      const result = LlmJson.parse(text, parameters)
      if (!result.success) throw new Error('refused')
      return result.data
    }
  },

  BAML(schema) {
    const { source, keys } = toBaml(schema)
    const runtime = BamlRuntime.fromFiles('baml_src', { 'main.baml': source }, {})
    return (text) => {
      const context = runtime.createContextManager()
      const value = runtime.parseLlmResponse('Extract', text, false, context, null, null, {})
      const rename = (name) => keys.get(name.slice(1, -1)) ?? name.slice(1, -1)
      const json = JSON.stringify(value).replace(/"aliased_\d+"/g, (name) =>
        JSON.stringify(rename(name)),
      )
      return withoutAbsent(JSON.parse(json), schema)
    }
  },
}

/** The schema in typia's own form, by way of its converters, so that it can coerce types. */
function toTypia(schema) {
  // Its converter reads a `type` beside a `const` as a union of the two.
  const plain = JSON.stringify(schema, (_, node) =>
    typeof node?.const === 'string' ? { const: node.const } : node,
  )
  const { $defs, ...root } = JSON.parse(plain, (key, value) =>
    key === '$ref'
      ? `#/components/schemas/${value === '#' ? 'Root' : value.split('/').at(-1)}`
      : value,
  )
  const source = { schemas: { ...$defs, Root: root } }
  const definitions = {}
  const converted = LlmSchemaConverter.schema({
    components: OpenApiConverter.upgradeComponents(source),
    schema: OpenApiConverter.upgradeSchema({ components: source, schema: root }),
    $defs: definitions,
  })
  if (!converted.success) throw new Error(`typia cannot take ${JSON.stringify(schema)}`)
  const text = JSON.stringify({ ...converted.value, $defs: definitions })
  return JSON.parse(text, (_, node) => (node?.anyOf ? withDiscriminator(node) : node))
}

/** typia's compiler names the tag of a union, without which it coerces nothing inside one. */
function withDiscriminator(union) {
  const isTag = (key) => union.anyOf.every((branch) => branch.properties?.[key]?.enum?.length === 1)
  const propertyName = Object.keys(union.anyOf[0]?.properties ?? {}).find(isTag)
  return propertyName ? { ...union, 'x-discriminator': { propertyName } } : union
}
