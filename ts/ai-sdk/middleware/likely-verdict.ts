// A JSON Schema does not show that its validator trims a string, has flags on a pattern or drops
// extra keys. So this is no validator of JSON Schema: it finds only what such a validator would
// still refuse, and takes a keyword that it does not know as met.
import type { Issue } from '../../data/issue.js'
import type { JsonSchemaObject } from '../../data/provider.js'
import { isRecord } from '../../options/check-options.js'
import { cached } from '../../output/cached.js'
import { isContainer, isSameValue } from '../../output/values.js'
import { resolve } from '../../schema/derive/keywords.js'

/** A value without the keys that its validator would drop, and its first issue if it has any. */
type LikelyVerdict = { value: unknown; issues?: undefined } | { value: unknown; issues: Issue[] }

/**
 * Judges as the validator behind `root` is likely to. With `mayCatch`, a field may be anything if
 * it has a default and is yet required, which is how Zod 4 writes a `.catch()`.
 */
export function likelyVerdict(
  whole: unknown,
  root: JsonSchemaObject,
  mayCatch = false,
): LikelyVerdict {
  // Without this, each level of a recursive union would double the work.
  const seen = new Map<object, Map<unknown, LikelyVerdict>>()
  const catches = (schema: unknown) => mayCatch && isRecord(schema) && looksCaught(schema)

  function judge(value: unknown, part: unknown): LikelyVerdict {
    if (!isRecord(part)) return part === false ? refused(value, 'Leave this out.') : { value }
    const schema = part as JsonSchemaObject
    if (value === null && schema.nullable === true) return { value }
    const { $ref, allOf = [] } = schema as { $ref?: string; allOf?: unknown[] }
    const branches = schema.anyOf ?? schema.oneOf
    const message = ownIssue(value, schema)
    const verdicts = [
      ...(message ? [refused(value, message)] : []),
      ...(typeof $ref === 'string' ? [judgeTarget(value, resolve(root, $ref))] : []),
      ...(Array.isArray(branches) ? [judgeBranches(value, branches)] : []),
      // Each side of an intersection would drop the keys of the other.
      ...Array.from(allOf, (side) => ({ ...judge(value, side), value })),
      judgeMembers(value, schema),
    ]
    const kept = (verdicts.find((verdict) => verdict.value !== value) ?? { value }).value
    const issues = verdicts.find(({ issues }) => issues)?.issues
    return issues ? { value: kept, issues } : { value: kept }
  }

  function judgeTarget(value: unknown, target: object | undefined): LikelyVerdict {
    if (target === undefined) return { value }
    const verdicts = seen.get(target) ?? new Map<unknown, LikelyVerdict>()
    seen.set(target, verdicts)
    if (!verdicts.has(value)) {
      // A reference that leads back to itself ends here.
      verdicts.set(value, { value })
      verdicts.set(value, judge(value, target))
    }
    return verdicts.get(value) as LikelyVerdict
  }

  function judgeBranches(value: unknown, branches: unknown[]): LikelyVerdict {
    for (const branch of branches) {
      const verdict = judge(value, branch)
      if (!verdict.issues) return verdict
    }
    return refused(value, 'This fits none of the forms that the schema allows.')
  }

  function judgeMembers(value: unknown, schema: JsonSchemaObject): LikelyVerdict {
    if (!isContainer(value)) return { value }
    const isList = Array.isArray(value)
    const properties = Object(schema.properties)
    const required = !isList && Array.isArray(schema.required) ? schema.required : []
    const absent = required.find((key) => !Object.hasOwn(value, key) && !catches(properties[key]))
    let issues: Issue[] | undefined =
      absent === undefined ? undefined : [{ path: [absent], message: 'This field is required.' }]
    const members: [string | number, unknown][] = []
    for (const [key, member] of isList ? value.entries() : Object.entries(value)) {
      const memberSchema = schemaOfMember(schema, key)
      if (memberSchema === false && !isList && !Object.hasOwn(properties, key)) continue
      const verdict = judge(member, memberSchema)
      members.push([key, verdict.value])
      if (catches(memberSchema) && (isList || required.includes(key))) continue
      issues ??= verdict.issues?.map(({ path, message }) => ({ path: [key, ...path], message }))
    }
    const kept = isList ? members.map(([, member]) => member) : Object.fromEntries(members)
    return issues ? { value: kept, issues } : { value: kept }
  }

  return judge(whole, root)
}

/** Keywords that `likelyVerdict` takes as met. A converter's `format` comes with a `pattern`. */
const UNJUDGED =
  /^(multipleOf|uniqueItems|contains|not|if|(min|max)Properties|dependen(cies|tRequired|tSchemas))$/

/**
 * The schema without what a validator may forgive, if it has keywords that `likelyVerdict` does not
 * judge. A validator of JSON Schema can then judge those.
 */
export function unjudgedPart(schemaText: string): JsonSchemaObject | undefined {
  let hasUnjudged = false
  const rest = JSON.parse(schemaText, (key, part) => {
    if (!isRecord(part) || /^(properties|definitions|\$defs)$/.test(key)) return part
    if (looksCaught(part)) return {}
    const { pattern, maxLength: _length, format, ...others } = part as JsonSchemaObject
    // Validators take URLs that the standard does not.
    const hasFormat = format !== undefined && format !== 'uri' && pattern === undefined
    hasUnjudged ||= hasFormat || Object.keys(others).some((keyword) => UNJUDGED.test(keyword))
    return hasFormat ? { ...others, format } : others
  })
  return hasUnjudged ? rest : undefined
}

/** Zod writes the `default` of a `.catch()` before the type. People write it after. */
function looksCaught(schema: object): boolean {
  const isTelling = (key: string) => /^(default|type|enum|const|\$ref|(any|one|all)Of)$/.test(key)
  return Object.keys(schema).find(isTelling) === 'default'
}

function refused(value: unknown, message: string): LikelyVerdict {
  return { value, issues: [{ path: [], message }] }
}

function schemaOfMember(schema: JsonSchemaObject, key: string | number): unknown {
  if (typeof key === 'number') {
    const { items, prefixItems, additionalItems } = schema
    if (Array.isArray(items)) return items[key] ?? additionalItems
    return Object(prefixItems)[key] ?? items
  }
  if (Object.hasOwn(Object(schema.properties), key)) return Object(schema.properties)[key]
  const patterns = Object.entries(Object(schema.patternProperties))
  const [, matched] = patterns.find(([pattern]) => mayMatch(key, pattern, schema)) ?? []
  return matched ?? schema.additionalProperties
}

/** What is wrong with a value itself, apart from its members. */
function ownIssue(value: unknown, schema: JsonSchemaObject): string | undefined {
  const types = [schema.type ?? []].flat()
  if (types.length > 0 && !types.some((type) => hasType(value, type))) {
    return `Expected the type ${types.join(' or ')}.`
  }
  const options = 'const' in schema ? [schema.const] : schema.enum
  if (Array.isArray(options) && !options.some((option) => isSameValue(option, value))) {
    return `Expected one of ${JSON.stringify(options)}.`
  }
  const broken = Object.entries(LIMITS).find(([keyword, breaks]) => {
    const limit = schema[keyword]
    return typeof limit === 'number' && breaks(value, limit)
  })
  if (broken) return `This must meet "${broken[0]}": ${schema[broken[0]]}.`
  const { pattern } = schema
  if (typeof value !== 'string' || typeof pattern !== 'string') return undefined
  const matches = mayMatch(value, pattern, schema) || mayMatch(value.trim(), pattern, schema)
  return matches ? undefined : `This must match the pattern ${pattern}.`
}

const TYPES = ['null', 'array', 'object', 'string', 'number', 'boolean']

function hasType(value: unknown, type: unknown): boolean {
  if (type === 'integer') return Number.isInteger(value)
  const own = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value
  return type === own || !TYPES.includes(type as string)
}

/** Whether a value breaks each limit. A string's length is counted in the way that favours it. */
const LIMITS: Record<string, (value: unknown, limit: number) => boolean> = {
  minimum: (value, limit) => typeof value === 'number' && value < limit,
  maximum: (value, limit) => typeof value === 'number' && value > limit,
  exclusiveMinimum: (value, limit) => typeof value === 'number' && value <= limit,
  exclusiveMaximum: (value, limit) => typeof value === 'number' && value >= limit,
  minLength: (value, limit) => typeof value === 'string' && value.length < limit,
  maxLength: (value, limit) => typeof value === 'string' && [...value.trim()].length > limit,
  minItems: (value, limit) => Array.isArray(value) && value.length < limit,
  maxItems: (value, limit) => Array.isArray(value) && value.length > limit,
}

/** Whether a pattern matches under the flags that its converter may have left out. */
function mayMatch(text: string, pattern: string, owner: object): boolean {
  const readings = cached(owner, pattern, () =>
    ['', 'u', 'ims', 'imsu'].flatMap((flags) => {
      try {
        return new RegExp(pattern, flags)
      } catch {
        return []
      }
    }),
  )
  return readings.length === 0 || readings.some((reading) => reading.test(text))
}
