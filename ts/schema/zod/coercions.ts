// The core refuses what `z.coerce` would misread. These are the misreadings that it cannot see: all
// of them where there is no JSON Schema, and a number that is exact in print but not as a bigint.

import type { Issue, Path } from '../../data/issue.js'
import type { Validator } from '../library.js'
import { holds, type ZodDefinition, type ZodParser } from './node.js'
import { judgesOf, type Outline, schemasOfPart } from './outline.js'

const isText = (value: unknown) => typeof value === 'string' && value.trim() !== ''

/** The values that each coercion reads rightly, or refuses by itself. */
const IS_SAFE: Record<string, (value: unknown) => boolean> = {
  number: (value) => typeof value === 'number' || isText(value),
  bigint: (value) => typeof value === 'number' || isText(value),
  string: (value) => value !== undefined && typeof value !== 'object',
  boolean: (value) => [true, false, 0, 1, 'true'].includes(value as boolean),
  date: (value) => value instanceof Date || /^"\d{4}-\d\d-\d\d/.test(JSON.stringify(value)),
}

/** Gives the issues of a value that Zod would misread. */
export function unseenCoercions(schema: ZodParser): Validator['misreadings'] {
  const isNamed = ({ type, typeName }: ZodDefinition, name: RegExp) =>
    name.test(`${typeName ?? type}`)
  const hasBigint = holds(schema, (part) => !!part.coerce && isNamed(part, /bigint/i))
  const isAtRisk = holds(schema, (part) => !!part.coerce || isNamed(part, /date/i))

  function* issuesAt(
    schemas: ZodParser[],
    value: unknown,
    path: Path,
    isGuarded: boolean,
  ): Generator<Issue> {
    const judges = judgesOf(schemas, value)
    // Under `.catch()` the user deals with bad values.
    const isLeftAlone = isGuarded || judges.some(({ type }) => type === 'catch')
    const message = inexactMessage(judges, value) ?? (!isLeftAlone && misfitMessage(judges, value))
    if (message) return yield { path, message }
    if (typeof value !== 'object' || value === null) return
    const keys = Array.isArray(value)
      ? value.keys()
      : new Set([...Object.keys(value), ...sharedKeysOf(judges)])
    for (const key of keys) {
      const parts = schemasOfPart(judges, key)
      if (parts.length > 0)
        yield* issuesAt(parts, Reflect.get(value, key), [...path, key], isLeftAlone)
    }
  }
  return (value, isDescribed) =>
    (isDescribed ? hasBigint : isAtRisk) ? [...issuesAt([schema], value, [], isDescribed)] : []
}

/** The keys that every object among the judges declares, which are judged even when missing. */
function sharedKeysOf(judges: Outline[]): (string | number)[] {
  const [first, ...others] = judges.filter(({ type }) => type === 'object')
  return [...(first?.parts.keys() ?? [])].filter((key) =>
    others.every(({ parts }) => parts.has(key)),
  )
}

/** `BigInt(100000000000000000000000)` is 99999999999999991611392. */
function inexactMessage(judges: Outline[], value: unknown): string | undefined {
  if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return undefined
  const taker = judges.find(({ type }) => type === 'bigint' || type === 'number')
  return taker?.type === 'bigint' && taker.isCoerced
    ? 'This integer is too large to be read exactly as a number: write its digits as a string'
    : undefined
}

function misfitMessage(judges: Outline[], value: unknown): string | undefined {
  if (judges.some((judge) => mayTake(judge, value))) return undefined
  const coerced = judges.find(({ isCoerced }) => isCoerced)
  if (coerced) {
    const received = value === undefined ? 'nothing' : JSON.stringify(value).slice(0, 40)
    return `Expected ${coerced.type === 'date' ? 'an ISO 8601 date' : coerced.type}, received ${received}`
  }
  // Only a program sees this: a schema with no JSON Schema cannot be sent to a model.
  return typeof value === 'string' && judges.some(({ type }) => type === 'date')
    ? 'A string becomes a Date only where the schema has a JSON Schema: wrap it in withJsonSchema'
    : undefined
}

function mayTake({ type, isCoerced, values }: Outline, value: unknown): boolean {
  if (isCoerced) return IS_SAFE[type]?.(value) ?? true
  if (values) return values.includes(value)
  if (/^(any|unknown|custom|transform|preprocess|template_literal)$/.test(type)) return true
  if (value === undefined) return /^(optional|default|prefault|undefined|void)$/.test(type)
  if (value === null) return /^null(able)?$/.test(type)
  if (Array.isArray(value)) return type === 'array' || type === 'tuple'
  return (type === 'record' ? 'object' : type) === typeof value
}
