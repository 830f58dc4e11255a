// The frame of an answer: the objects that lead to its lists and fields. What lies inside a list is
// the same for a part as for the whole.

import type { Path } from '../data/issue.js'
import { ConfigError } from '../errors.js'
import { isRecord } from '../options/check-options.js'
import { type Keywords, resolve } from '../schema/derive/keywords.js'

/** One place in the frame. Where the schema leaves it `open`, the parts' values show what it is. */
export interface Plan {
  kind: 'list' | 'object' | 'field' | 'open'
  schema: Keywords
  isRequired: boolean
  takesNull: boolean
  members: Map<string, Plan>
  /** Whether it is meant to have keys that it does not name. */
  isMap: boolean
  minItems: number
}

/** Rules that only a whole list or object can keep. */
const OF_THE_WHOLE = [
  ...['minItems', 'contains', 'minContains', 'minProperties', 'dependentRequired'],
  ...['dependentSchemas', 'dependencies', 'if', 'then', 'else', 'not'],
]
const ROOT_KEYWORDS = ['$schema', '$id', '$defs', 'definitions']
const WHOLE = 'wholeAnswer'

const keywordsOf = (value: unknown) => (isRecord(value) ? (value as Keywords) : {})
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const branchesOf = ({ anyOf, oneOf, allOf }: Keywords) => [anyOf, oneOf, allOf].flatMap(listOf)
const typesOf = ({ type }: Keywords) => [type ?? []].flat()
const without = (schema: Keywords, keys: string[]) =>
  Object.fromEntries(Object.entries(schema).filter(([key]) => !keys.includes(key)))

/** A JSON Schema, and the schemas that are made from it for a part and for open fields. */
export class AnswerSchema {
  readonly plan: Plan
  /** The schema of the whole answer. */
  readonly whole: Keywords
  readonly #root: Keywords

  constructor(text: string) {
    this.whole = JSON.parse(text)
    // A pointer into the frame must go on meaning the frame as it was.
    let isMoved = false
    const root: Keywords = JSON.parse(text, (key, value) => {
      if (key !== '$ref' || !/^#($|\/(?!\$defs\/|definitions\/))/.test(value)) return value
      isMoved = true
      return `#/$defs/${WHOLE}${value.slice(1)}`
    })
    const $defs = { ...keywordsOf(root.$defs), [WHOLE]: without(root, ROOT_KEYWORDS) }
    this.#root = isMoved ? { ...root, $defs } : root
    this.plan = this.#planOf(without(root, ROOT_KEYWORDS), true, [])
  }

  /** The schema of a part: any list may be empty, and any other field absent or null. */
  forPart(): Keywords {
    return this.#asRoot(this.#relaxed(this.plan.schema, []))
  }

  /** The schema of an answer that has only these fields. */
  forFields(paths: Path[]): Keywords {
    const pick = (plan: Plan | undefined, paths: Path[]): Keywords => {
      if (paths.some((path) => path.length === 0)) return plan?.schema ?? {}
      const keys = [...new Set(paths.map((path) => String(path[0])))]
      const under = (key: string) => paths.filter(([at]) => at === key).map((path) => path.slice(1))
      const properties = keys.map((key) => [key, pick(plan?.members.get(key), under(key))])
      const required = keys.filter((key) => plan?.members.get(key)?.isRequired ?? true)
      return { type: 'object', properties: Object.fromEntries(properties), required }
    }
    return this.#asRoot(pick(this.plan, paths))
  }

  /** Refuses a `grounded` path that leads nowhere, since it would check nothing. */
  checkPath(path: Readonly<Path>): void {
    let { plan } = this
    for (const step of path) {
      const { kind, members, isMap } = plan
      const { schema } = this.#sole(plan.schema, [])
      const isAny = step === '*'
      if (kind === 'open' || (kind === 'object' && (isMap || isAny))) return
      if (kind === 'field' && typesOf(schema).includes('array')) return
      const next =
        kind === 'list' && (isAny || typeof step === 'number')
          ? this.#planOf(schema.items, true, [])
          : members.get(String(step))
      if (!next) {
        const cure = kind === 'list' ? " Write '*' for the items of a list." : ''
        throw new ConfigError(
          `The path ${JSON.stringify(path)} in \`grounded\` is not in the schema: there is no ${JSON.stringify(step)}.${cure}`,
        )
      }
      plan = next
    }
  }

  #asRoot(schema: Keywords): Keywords {
    const shared = Object.entries(this.#root).filter(([key]) => ROOT_KEYWORDS.includes(key))
    return { ...schema, ...Object.fromEntries(shared) }
  }

  /** Follows references, a lone branch and "this or null". `refs` are those already on the way. */
  #sole(given: unknown, refs: string[]): { schema: Keywords; takesNull: boolean; refs: string[] } {
    const schema = keywordsOf(given)
    const { $ref } = schema
    if (typeof $ref === 'string' && $ref.startsWith('#/') && !refs.includes($ref)) {
      const target = resolve(this.#root, $ref)
      return this.#sole({ ...keywordsOf(target), ...without(schema, ['$ref']) }, [...refs, $ref])
    }
    const branches = branchesOf(schema)
    const others = branches.filter((branch) => keywordsOf(branch).type !== 'null')
    const takesNull = others.length < branches.length || typesOf(schema).includes('null')
    if (others.length !== 1 || schema.properties) return { schema, takesNull, refs }
    const rest = without(schema, ['anyOf', 'oneOf', 'allOf'])
    const sole = this.#sole({ ...keywordsOf(others[0]), ...rest }, refs)
    return { ...sole, takesNull: takesNull || sole.takesNull }
  }

  #planOf(given: unknown, isRequired: boolean, outerRefs: string[]): Plan {
    const { schema, takesNull, refs } = this.#sole(given, outerRefs)
    const members = new Map<string, Plan>()
    const kind = kindOf(schema)
    for (const [key, member] of Object.entries(keywordsOf(schema.properties))) {
      members.set(key, this.#planOf(member, listOf(schema.required).includes(key), refs))
    }
    const isMap =
      members.size === 0 ||
      branchesOf(schema).length > 0 ||
      Boolean(schema.additionalProperties || schema.patternProperties)
    const minItems = Number(schema.minItems ?? 0)
    return { kind, schema: keywordsOf(given), isRequired, takesNull, members, isMap, minItems }
  }

  #relaxed(given: unknown, outerRefs: string[]): Keywords {
    const { schema, takesNull, refs } = this.#sole(given, outerRefs)
    const kind = kindOf(schema)
    const orNull = (one: Keywords) => ({ anyOf: [one, { type: 'null' }] })
    if (kind === 'field' || schema.$ref) {
      return takesNull ? keywordsOf(given) : orNull(keywordsOf(given))
    }
    const relaxed = without(schema, [...OF_THE_WHOLE, 'oneOf', '$id', '$anchor'])
    const relax = (member: unknown) => this.#relaxed(member, refs)
    if (schema.properties) {
      const members = Object.entries(keywordsOf(schema.properties))
      relaxed.properties = Object.fromEntries(members.map(([key, one]) => [key, relax(one)]))
    }
    if (schema.required) {
      // A list stays required, or an answer under a wrong key would pass for an empty one.
      const plan = this.#planOf(schema, true, refs)
      relaxed.required = [...plan.members].filter(([, one]) => needsList(one)).map(([key]) => key)
    }
    const union = schema.anyOf ?? schema.oneOf
    if (union) relaxed.anyOf = listOf(union).map(relax)
    if (schema.allOf) relaxed.allOf = listOf(schema.allOf).map(relax)
    return takesNull && !union && !typesOf(schema).includes('null') ? orNull(relaxed) : relaxed
  }
}

/** Whether every part's answer must have this, for a list that it is or holds. */
export function needsList({ kind, isRequired, members }: Plan): boolean {
  return isRequired && (kind === 'list' || [...members.values()].some(needsList))
}

function kindOf(schema: Keywords): Plan['kind'] {
  const [type, other] = typesOf(schema).filter((type) => type !== 'null')
  if (other) return 'open'
  // A tuple is one value.
  if (schema.prefixItems || Array.isArray(schema.items)) return 'field'
  if (type === 'array' || (!type && schema.items)) return 'list'
  if (type === 'object' || (!type && schema.properties)) return 'object'
  return type || schema.enum || 'const' in schema || schema.type === 'null' ? 'field' : 'open'
}
