// Valibot's schemas are plain data, read here directly. Its official converter loses the content of
// `v.required()`, states checks that follow `v.trim()` as if they came first, and gives
// `v.isoDateTime()` a format of which Valibot accepts no string.

import { ABSENT, HIDDEN_DEFAULT, instancesOf, type Keywords, UNFIT } from '../derive/keywords.js'
import type { Describer } from '../derive.js'
import { applyActions } from './actions.js'
import { isValibotNode, stepsOf, type ValibotNode } from './node.js'

const OPTIONAL = ['optional', 'exact_optional', 'nullish']

/** The JSON Schema of a Valibot schema's input. */
export const valibotDescriber: Describer = {
  describe: (schema) =>
    isValibotNode(schema) ? (refers) => describeValibot(schema, refers) : undefined,
}

/** With `refers`, each container is a definition. */
function describeValibot(root: ValibotNode, refers: boolean): Keywords {
  const $defs: Keywords = {}
  let count = 0
  // A lazy schema is known by its getter as well, which may build a new object at each call.
  const references = new Map<unknown, string>([[root, '#']])

  function refer(getter: NonNullable<ValibotNode['getter']>): Keywords {
    const $ref = references.get(getter)
    if ($ref) return { $ref }
    const target = getter(undefined)
    // An async getter's schema is not known until a value is validated.
    if (target instanceof Promise) return {}
    return define(target, getter)
  }

  function define(target: ValibotNode, alias: unknown = target): Keywords {
    let $ref = references.get(target)
    if ($ref) return { $ref }
    const name = `schema${count++}`
    $ref = `#/$defs/${name}`
    references.set(alias, $ref).set(target, $ref)
    $defs[name] = {}
    $defs[name] = writeOut(target)
    return { $ref }
  }

  function describe(node: ValibotNode): Keywords {
    const isContainer = node.entries ?? node.items ?? node.item ?? node.value ?? node.options
    return refers && isContainer ? define(node) : writeOut(node)
  }

  function writeOut(node: ValibotNode): Keywords {
    const schema = describeType(node)
    if (node.default !== undefined) {
      const value = typeof node.default === 'function' ? node.default() : node.default
      if (value instanceof Promise) value.catch(() => {})
      else if (typeof value !== 'bigint') schema.default = value
    }
    const hasDefault = node.default !== undefined || 'fallback' in node
    if (hasDefault && schema.default === undefined) schema[HIDDEN_DEFAULT] = true
    applyActions(schema, stepsOf(node).slice(1))
    return schema
  }

  function describeType(node: ValibotNode): Keywords {
    const { type, entries, items, wrapped, getter, options = [] } = node
    if (entries) return describeObject(node, entries)
    if (items) return describeTuple(node, items)
    if (wrapped) return describeWrapper(type, wrapped)
    if (getter) return refer(getter)
    switch (type) {
      case 'string':
      case 'number':
      case 'boolean':
      case 'null':
        return { type }
      case 'array':
        return { type, items: describe(node.item as ValibotNode) }
      case 'record':
        return {
          type: 'object',
          propertyNames: describe(node.key as ValibotNode),
          additionalProperties: describe(node.value as ValibotNode),
        }
      case 'literal':
        return describeValues([node.literal])
      case 'enum':
      case 'picklist':
        return describeValues(options)
      case 'union':
      case 'variant':
        return { anyOf: (options as ValibotNode[]).map(describe) }
      case 'intersect':
        return { allOf: (options as ValibotNode[]).map(describe) }
      case 'never':
        return { not: {} }
      case 'undefined':
      case 'void':
        return { [ABSENT]: true }
      default:
        return /^(date|instance|map|set|bigint|symbol|blob|file|function|promise|nan)$/.test(type)
          ? instancesOf(node.class?.name ?? node.expects)
          : {}
    }
  }

  function describeObject(node: ValibotNode, entries: Record<string, ValibotNode>): Keywords {
    const fields = Object.entries(entries)
    return {
      type: 'object',
      properties: Object.fromEntries(fields.map(([key, field]) => [key, describe(field)])),
      required: fields.filter(([, field]) => !OPTIONAL.includes(field.type)).map(([key]) => key),
      additionalProperties: describeRest(node),
    }
  }

  function describeTuple(node: ValibotNode, items: ValibotNode[]): Keywords {
    return {
      type: 'array',
      prefixItems: items.length > 0 ? items.map(describe) : undefined,
      minItems: items.findLastIndex((item) => !OPTIONAL.includes(item.type)) + 1,
      items: describeRest(node),
    }
  }

  function describeRest({ type, rest }: ValibotNode): Keywords | boolean | undefined {
    if (rest) return describe(rest)
    // A plain tuple would drop further items in silence, so the model is told to write none.
    return type.startsWith('strict') || type === 'tuple'
      ? false
      : type.startsWith('loose') || undefined
  }

  function describeWrapper(type: string, wrapped: ValibotNode): Keywords {
    if (type.startsWith('null')) return { anyOf: [describe(wrapped), { type: 'null' }] }
    const refusesNull = type.startsWith('non_null') && wrapped.type.startsWith('null')
    return describe(refusesNull ? (wrapped.wrapped ?? wrapped) : wrapped)
  }

  const schema = { $schema: 'https://json-schema.org/draft/2020-12/schema', ...writeOut(root) }
  return count > 0 ? { ...schema, $defs } : schema
}

function describeValues(all: unknown[]): Keywords {
  const values = all.filter((value) => typeof value !== 'bigint' && typeof value !== 'symbol')
  if (values.length === 0) return all.length > 0 ? { [UNFIT]: typeof all[0] } : { not: {} }
  const type = typeof values[0]
  return {
    type: values.every((value) => typeof value === type) ? type : undefined,
    ...(values.length === 1 ? { const: values[0] } : { enum: values }),
  }
}
