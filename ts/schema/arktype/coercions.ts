// ArkType's parsers are morphs like any other, so they are known by the names that its own keywords
// give them in a type's `json`.

import { CONVERTERS, type Coercion, findMisreadings, type Intake } from '../coercion.js'
import type { Validator } from '../library.js'

/** A type of ArkType, with its scope. */
export interface ArkType {
  json: ArkJson
  $: { type(definition: string): ArkType }
  pipe(morph: unknown): ArkType
  select(kind: 'alias'): { json: { reference?: string }; resolution: ArkType }[]
}

/** A string names a domain, an alias such as `$node`, or a function such as `$ark.parseDate`. */
type ArkJson = string | ArkJson[] | ArkParts

interface ArkParts {
  branches?: ArkJson[]
  /** The first stage of a pipe in ArkType 2. In ArkType 3 that leads `morphs`. */
  in?: ArkJson
  morphs?: ArkJson[]
  required?: { key: string; value: ArkJson }[]
  optional?: { key: string; value: ArkJson }[]
  index?: { value: ArkJson }[]
  sequence?: ArkJson
  prefix?: ArkJson[]
  defaultables?: [ArkJson, unknown][]
  optionals?: ArkJson[]
  variadic?: ArkJson
  postfix?: ArkJson[]
}

/** `string.integer.parse` is left out, since it refuses what it cannot hold. */
const PARSERS: Record<string, Coercion> = {
  'string.numeric.parse': 'number',
  'string.date.parse': 'date',
  'string.date.iso.parse': 'date',
}

/** Finds the parts of a value that a parser within `schema` would misread. */
export function misreadingsIn(schema: ArkType): Validator['misreadings'] {
  const { json, $: scope } = schema
  const aliases = aliasesIn(schema)
  if (!JSON.stringify([json, ...aliases.values()]).includes('"morphs"')) return () => []
  const lastMorph = (type: ArkType) => (type.json as ArkParts).morphs?.at(-1)
  const morphOf = (keyword: string) => lastMorph(scope.type(keyword))
  const converters = new Map(
    Array.from(CONVERTERS.keys(), (each) => [lastMorph(scope.type('string').pipe(each)), each]),
  )
  const parsers = new Map(Object.entries(PARSERS).map(([name, type]) => [morphOf(name), type]))
  const trim = morphOf('string.trim')
  const isFunction = (stage: ArkJson) =>
    typeof stage === 'string' && stage.includes('.') && !aliases.has(stage)

  function intakeOf(node: ArkJson, value: unknown): Intake<ArkJson> {
    if (typeof node === 'string') {
      const target = aliases.get(node)
      if (target) return { inner: target, isChoice: target.length > 1 }
      if (typeof value !== 'string') return {}
      return { coercion: parsers.get(node), transform: converters.get(node) }
    }
    if (Array.isArray(node)) return { inner: node, isChoice: true }
    if (node.branches) return { inner: node.branches, isChoice: true }
    if (!node.morphs) return { partAt: (key) => partOf(node, key, value) }
    const stages = [node.in ?? [], ...node.morphs]
    const last = stages.findIndex((stage) => stage !== trim && isFunction(stage))
    return { piped: last < 0 ? stages : stages.slice(0, last + 1) }
  }

  return (value) => findMisreadings(json, value, intakeOf)
}

/** What each alias of a recursive type stands for. Two scopes may use one name, hence the lists. */
function aliasesIn(root: ArkType): Map<string, ArkJson[]> {
  const aliases = new Map<string, ArkJson[]>()
  const types = new Set([root])
  for (const type of types) {
    for (const { json, resolution } of type.select('alias')) {
      types.add(resolution)
      if (!json.reference) continue
      const known = aliases.get(json.reference) ?? []
      aliases.set(json.reference, [...new Set([...known, resolution.json])])
    }
  }
  return aliases
}

function partOf(node: ArkParts, key: string | number, container: unknown): ArkJson | undefined {
  const { required = [], optional = [], index = [], sequence } = node
  if (typeof key === 'string') {
    const declared = [...required, ...optional].find((entry) => entry.key === key)
    return declared?.value ?? index.map(({ value }) => value)
  }
  const {
    prefix = [],
    defaultables = [],
    optionals = [],
    variadic,
    postfix = [],
  } = Object(sequence) as ArkParts
  const leading = [...prefix, ...defaultables.map(([item]) => item), ...optionals]
  if (leading.length === 0 && !variadic) return sequence
  return leading[key] ?? postfix[key - (container as unknown[]).length + postfix.length] ?? variadic
}
