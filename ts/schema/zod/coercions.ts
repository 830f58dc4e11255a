import { CONVERTERS, type Coercion, findMisreadings, type Intake } from '../coercion.js'
import type { Validator } from '../library.js'
import { definitionOf, holds, isAsync, isMini, type ZodDefinition, type ZodParser } from './node.js'
import { hasOtherTag, judgesOf, outlineOf } from './outline.js'

/** A schema, or the function of a transform, which has no schema of its own in Zod 3. */
type Stage = ZodParser | NonNullable<ZodDefinition['transform']>

/** Finds the parts of a value that a `z.coerce` or `.transform(Number)` in `schema` would misread. */
export function misreadingsIn(schema: ZodParser): Validator['misreadings'] {
  const coerces = (part: ZodDefinition) => part.coerce === true || CONVERTERS.has(functionOf(part))
  if (!holds(schema, coerces)) return () => []
  return (value) => findMisreadings<Stage>(schema, value, intakeOf)
}

function functionOf({ transform, effect }: ZodDefinition): ZodDefinition['transform'] {
  return transform ?? effect?.transform
}

function intakeOf(schema: Stage, value: unknown): Intake<Stage> {
  if (typeof schema === 'function') return { transform: schema }
  const definition = definitionOf(schema)
  const { type, isCoerced, inner, parts, rest } = outlineOf(schema)
  if (isCoerced) return { coercion: type as Coercion }
  switch (type) {
    case 'preprocess':
    case 'transform':
      return definition.in ? { inner: [definition.in] } : { transform: functionOf(definition) }
    case 'effects':
      return pipeIntake(definition.schema, functionOf(definition), value)
    case 'catch':
      return { inner, isCaught: true }
    case 'nullable':
      return value === null ? {} : { inner }
    case 'optional':
    case 'default':
    case 'prefault':
      return value === undefined ? {} : { inner }
    case 'union': {
      const branches = inner.filter((branch) => !hasOtherTag(outlineOf(branch), value))
      const last = branches.findIndex((branch) => surelyTakes(branch, value))
      const tried = last < 0 ? branches : branches.slice(0, last + 1)
      return { inner: tried, isChoice: tried.length > 1 }
    }
    case 'pipe':
    case 'pipeline':
      return pipeIntake(definition.in, functionOf(definition) ?? definition.out, value)
    default:
      if (inner.length > 0) return { inner }
      if (Array.isArray(value) !== (type === 'array' || type === 'tuple')) return {}
      return { keys: parts.keys(), partAt: (key) => parts.get(key) ?? rest }
  }
}

/** The second stage of a pipe is followed where the first hands the value on as it is. */
function pipeIntake(
  first: ZodParser | undefined,
  out: Stage | undefined,
  value: unknown,
): Intake<Stage> {
  if (!first) return {}
  const { type, isCoerced } = outlineOf(first)
  const isPlain = /^(string|number|boolean)$/.test(type)
  const isStopped = isPlain && type !== typeof value
  const mayBeFilled = value === undefined || typeof value === 'object'
  const changesValue = (part: ZodDefinition) =>
    Boolean(functionOf(part) ?? part.catchValue) ||
    (mayBeFilled && value !== null && 'defaultValue' in part)
  if (!out || isStopped || (!isPlain && holds(first, changesValue))) return { inner: [first] }
  const isOpen =
    isCoerced || judgesOf([first], value).some(({ type }) => /^(any|unknown)$/.test(type))
  return isOpen ? { inner: [first, out] } : { inner: [first], piped: [out] }
}

/** Whether a branch takes `value` for certain, so that the union tries no later one. */
function surelyTakes(schema: ZodParser, value: unknown): boolean {
  const { check, checks, out, effect } = definitionOf(schema)
  const { type, values, inner } = outlineOf(schema)
  if (check || checks?.length) return false
  if (effect?.type === 'transform' || (out && isImmediateTransform(out))) {
    return inner.every((first) => surelyTakes(first, value))
  }
  if (values) return values.includes(value)
  return value === null ? type === 'null' : type === typeof value && type !== 'object'
}

/**
 * Zod 4's union does not wait for a branch that gives a promise if a later one takes the value. Once any
 * part of a schema has to wait, every transform of Zod Mini gives one.
 */
function isImmediateTransform(schema: ZodParser): boolean {
  const definition = definitionOf(schema)
  return definition.type === 'transform' && !isMini(schema) && !isAsync(definition)
}
