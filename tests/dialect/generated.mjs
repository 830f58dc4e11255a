// Generates a schema together with values that fit it. Each value comes with the way to spell it in
// a dialect, which is written here from the documented forms and shares nothing with the core.
import fc from 'fast-check'

const key = fc.constantFrom('a', 'b', 'c', 'key', 'value', '0', 'snake_case')
const text = fc.constantFrom('', 'x', 'null', '12', 'true', '{"a":1}', '[1]', 'é "\\\n😀')
const anyValue = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(text, fc.constantFrom(null, true, 0, -2.5)),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(key, tie('value'), { maxKeys: 2, noNullPrototype: true }),
  ),
})).value

const LEAVES = [
  [{ type: 'string' }, text],
  [{ type: 'string', minLength: 2, pattern: '^(?!x)' }, fc.constant('yes')],
  [{ type: 'integer', minimum: 0, exclusiveMaximum: 10 }, fc.nat(9)],
  [{ type: 'number' }, fc.constantFrom(0, -1.5, 1e21)],
  [{ type: 'boolean' }, fc.boolean()],
  [{ type: 'null' }, fc.constant(null)],
  [{ type: ['string', 'null'] }, fc.option(text, { freq: 2 })],
  [{ enum: ['low', 2, null] }, fc.constantFrom('low', 2, null)],
  [{ const: true }, fc.constant(true)],
]

const kind = (name, parts) => fc.record({ kind: fc.constant(name), ...parts })

const { shape: anyShape } = fc.letrec((tie) => {
  const shape = tie('shape')
  const some = (item, minLength) => fc.array(item, { minLength, maxLength: 3 })
  const fields = fc.uniqueArray(fc.record({ key, shape, optional: fc.boolean() }), {
    selector: (field) => field.key,
    minLength: 1,
    maxLength: 3,
  })
  const style = fc.constantFrom('plain', 'closed', 'joined', 'recursive')
  const object = kind('object', { fields, style })
  return {
    shape: fc.oneof(
      { maxDepth: 3, depthIdentifier: 'shape' },
      { weight: 5, arbitrary: kind('leaf', { index: fc.nat(LEAVES.length - 1) }) },
      { weight: 4, arbitrary: object },
      kind('any'),
      kind('list', { shape }),
      kind('map', { shape }),
      kind('tuple', { shapes: some(shape, 1), rest: fc.option(shape, { freq: 2 }) }),
      kind('reference', { shape, described: fc.boolean() }),
      kind('tagged', { branches: some(fields, 2) }),
      { weight: 2, arbitrary: kind('union', { shapes: some(shape, 2) }) },
    ),
  }
})

/** A value, and `spell(wire)`: its form where `wire` is `{ strict, absent(label, key) }`. */
const sample = (value, spell = () => value) => ({ value, spell })
const valuesOf = (samples) => samples.map(({ value }) => value)
const spellAll = (samples, wire) => samples.map(({ spell }) => spell(wire))

/** Turns a shape into its schema and `samples(depth)`, where `depth` bounds recursion. */
function realise(shape, document) {
  const inner = (part) => realise(part, document)
  switch (shape.kind) {
    case 'leaf': {
      const [schema, values] = LEAVES[shape.index]
      return { schema, samples: () => values.map((value) => sample(value)) }
    }
    case 'any':
      return { schema: {}, samples: () => anyValue.map(anySample), anything: true }
    case 'list': {
      const item = inner(shape.shape)
      const samples = (depth) => fc.array(item.samples(depth), { maxLength: 2 }).map(listSample)
      return { schema: { type: 'array', items: item.schema }, samples }
    }
    case 'map':
      return realiseMap(inner(shape.shape))
    case 'tuple':
      return realiseTuple(shape.shapes.map(inner), shape.rest && inner(shape.rest))
    case 'object':
      return realiseObject(shape, document)
    case 'reference': {
      const target = inner(shape.shape)
      const name = `Part${document.count++}`
      document.$defs[name] = target.schema
      const described = shape.described && { description: 'A part' }
      return { ...target, schema: { $ref: `#/$defs/${name}`, ...described } }
    }
    case 'tagged':
      return realiseUnion(
        'oneOf',
        shape.branches.map((fields, tag) => realiseObject({ fields, tag }, document)),
      )
    default:
      return realiseUnion('anyOf', shape.shapes.map(inner))
  }
}

const anySample = (value) =>
  sample(value, (wire) => (wire.strict ? { $json: JSON.stringify(value) } : value))

const listSample = (items) => sample(valuesOf(items), (wire) => spellAll(items, wire))

function realiseUnion(keyword, branches) {
  const anything = branches.some((branch) => branch.anything)
  const samples = (depth) => {
    const chosen = fc.oneof(...branches.map((branch) => branch.samples(depth)))
    return anything ? chosen.map(({ value }) => anySample(value)) : chosen
  }
  return { schema: { [keyword]: branches.map(({ schema }) => schema) }, samples, anything }
}

function realiseMap(entry) {
  const samples = (depth) =>
    fc.dictionary(key, entry.samples(depth), { maxKeys: 2 }).map((map) => {
      const pairs = (pick) => Object.entries(map).map(([key, item]) => [key, pick(item)])
      return sample(Object.fromEntries(pairs((item) => item.value)), (wire) => {
        const spelt = pairs((item) => item.spell(wire))
        return wire.strict
          ? spelt.map(([key, value]) => ({ key, value }))
          : Object.fromEntries(spelt)
      })
    })
  return { schema: { type: 'object', additionalProperties: entry.schema }, samples }
}

function realiseTuple(items, rest) {
  const prefixItems = items.map(({ schema }) => schema)
  const schema = {
    type: 'array',
    prefixItems,
    items: rest?.schema ?? false,
    minItems: items.length,
  }
  const samples = (depth) => {
    const fixed = fc.tuple(...items.map((item) => item.samples(depth)))
    if (rest) {
      const more = fc.array(rest.samples(depth), { maxLength: 2 })
      return fc.tuple(fixed, more).map((parts) => listSample(parts.flat()))
    }
    return fixed.map((parts) =>
      sample(valuesOf(parts), (wire) =>
        Object.assign(wire.strict ? {} : [], spellAll(parts, wire)),
      ),
    )
  }
  return { schema, samples }
}

function realiseObject({ fields, style, tag }, document) {
  const parts = fields.map((field) => ({ ...field, ...realise(field.shape, document) }))
  if (tag !== undefined) {
    const name = `tag${tag}`
    parts.unshift({ key: 'tag', schema: { const: name }, samples: () => fc.constant(sample(name)) })
  }
  if (style === 'recursive') {
    const samples = (depth) => document.root.samples(depth - 1)
    parts.push({ key: 'next', optional: true, recursive: true, schema: { $ref: '#' }, samples })
  }
  const declare = (some) => ({
    type: 'object',
    properties: Object.fromEntries(some.map(({ key, schema }) => [key, schema])),
    required: some.filter((part) => !part.optional).map(({ key }) => key),
  })
  const schema =
    style === 'joined'
      ? { allOf: [declare(parts.slice(0, 1)), declare(parts.slice(1))] }
      : { ...declare(parts), ...(style === 'closed' && { additionalProperties: false }) }
  // A required key that only this object has would tell the branches of a union apart, so the
  // object is found again in the rewritten schema by the rule that its description records.
  const label = `(maxProperties: ${100 + document.count})`
  schema.maxProperties = 100 + document.count++

  const samples = (depth) => {
    const members = parts.map((part) => {
      if (part.recursive && depth === 0) return fc.constant(null)
      return part.optional ? fc.option(part.samples(depth), { freq: 2 }) : part.samples(depth)
    })
    return fc.tuple(...members).map((chosen) => {
      const build = (pick) =>
        Object.fromEntries(
          parts
            .map(({ key }, index) => [key, pick(chosen[index], key)])
            .filter(([, value]) => value !== undefined),
        )
      return sample(
        build((member) => member?.value),
        (wire) => build((member, key) => (member ? member.spell(wire) : wire.absent(label, key))),
      )
    })
  }
  return { schema, samples }
}

/** A JSON Schema, and a few samples of it. */
export const schemaWithSamples = anyShape.chain((shape) => {
  const document = { count: 0, $defs: {} }
  document.root = realise(shape, document)
  const { $defs, root } = document
  const schema = { ...root.schema, ...(Object.keys($defs).length > 0 && { $defs }) }
  const samples = fc.array(root.samples(1), { minLength: 1, maxLength: 3 })
  return fc.record({ schema: fc.constant(schema), samples })
})

/** A sample as a model that keeps to the rewritten schema would write it. */
export function spell({ spell }, { dialect, strict, schema }, wrapped) {
  const absent = (label, key) => {
    if (!['openai-strict', 'llama-cpp-strict'].includes(dialect)) return undefined
    const last = findLabelled(schema, label).properties[key].anyOf.at(-1)
    return last.type === 'null' ? null : { $omit: true }
  }
  const spelt = spell({ strict, absent })
  return wrapped ? { value: spelt } : spelt
}

function findLabelled(node, label) {
  if (typeof node !== 'object' || node === null) return undefined
  if (node.description?.includes?.(label)) return node
  return Object.values(node).reduce((found, part) => found ?? findLabelled(part, label), undefined)
}

/** Whether a dialect sends this generated schema inside `{"value": …}`. */
export function isWrapped(schema, dialect) {
  const root = schema.$ref ? schema.$defs[schema.$ref.split('/').at(-1)] : schema
  if (root.$ref) return isWrapped({ ...root, $defs: schema.$defs }, dialect)
  if (dialect === 'plain' || dialect === 'ollama-format') return false
  if (['object-root', 'llama-cpp', 'ollama-tool'].includes(dialect)) return root.type !== 'object'
  return !(root.properties || root.allOf || (root.type === 'object' && dialect === 'gemini'))
}
