// Any value as JSON. `JSON.stringify` alone throws for a bigint, and without a word writes `{}` for
// a `Map`, an `Error` or a `Response`, `null` for `NaN`, and a number for each byte.

import { isBytes } from './bytes.js'
import { withoutSecrets } from './secrets.js'

/** JSON has no form for a value. The message is its place and its class: `rows.0.body: Response`. */
export class NotJsonError extends TypeError {
  readonly isBinary: boolean

  constructor(path: string[], kind: string, isBinary = false) {
    super(path.length > 0 ? `${path.join('.')}: ${kind}` : kind)
    this.isBinary = isBinary
  }
}

/**
 * A copy of a value as plain JSON, with all that has a plain spelling spelt out. Throws a
 * `NotJsonError` for the rest. `replace` sees each object first, and what it gives is kept as it is.
 */
export function toJsonValue(root: unknown, replace?: (value: object) => unknown): unknown {
  const path: string[] = []
  const ancestors = new Set<object>()

  function convert(value: unknown, mayCallToJson = true): unknown {
    // A database's result may carry its driver's functions beside the rows, which is no fault.
    if (typeof value === 'function' && path.length > 0) return '[function]'
    if (Object(value) !== value) return spellPrimitive(value)
    const object = value as { toJSON?: unknown }
    const replacement = replace?.(object)
    if (replacement !== undefined) return replacement
    if (mayCallToJson && hasJsonForm(object)) {
      return convert(object.toJSON(path.at(-1) ?? ''), false)
    }
    if (isOpaque(object)) throw new NotJsonError(path, classOf(object), isBinary(object))
    if (ancestors.has(object)) throw new NotJsonError(path, '[circular]')
    ancestors.add(object)
    const copy = convertContent(contentOf(object))
    ancestors.delete(object)
    return copy
  }

  function convertContent(content: unknown): unknown {
    if (typeof content !== 'object') return spellPrimitive(content)
    if (Array.isArray(content)) {
      return Array.from(content, (item, index) => convertAt(`${index}`, item) ?? null)
    }
    const fields = Object.entries(content as object).map(([key, field]) => [
      key,
      convertAt(key, field),
    ])
    return Object.fromEntries(fields.filter(([, field]) => field !== undefined))
  }

  function convertAt(key: string, value: unknown): unknown {
    path.push(key)
    const copy = convert(value)
    path.pop()
    return copy
  }

  return convert(root) ?? null
}

/** JSON for someone who watches a run. An object with no JSON form is named: `"[Response]"`. */
export function toDisplayJson(value: unknown): string {
  const name = (each: object) =>
    !hasJsonForm(each) && isOpaque(each) ? `[${classOf(each)}]` : undefined
  return JSON.stringify(toJsonValue(value, name))
}

/** Whether an object's `toJSON` can be trusted. A `Buffer` gives numbers, and an invalid date null. */
export function hasJsonForm(value: object): value is { toJSON(key?: string): unknown } {
  if (typeof Reflect.get(value, 'toJSON') !== 'function' || isBytes(value)) return false
  return tagOf(value) !== 'Date' || !Number.isNaN(Number(value))
}

/** Whether an object's content is out of reach: binary, still to come, or in private fields. */
export function isOpaque(value: object): boolean {
  if (Array.isArray(value)) return false
  if (typeof value === 'function' || isBinary(value) || Symbol.asyncIterator in value) return true
  if (typeof Reflect.get(value, 'then') === 'function') return true
  return hasClassMembers(value) && contentOf(value) === value && Object.keys(value).length === 0
}

/** The built-in kind of a value, such as `Map`. Unlike `instanceof`, it holds across realms. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1)
}

/** What a built-in object holds, in a form that JSON shows. Any other object is its own content. */
function contentOf(value: object): unknown {
  switch (value instanceof Error ? 'Error' : tagOf(value)) {
    case 'Map':
    case 'Set':
      return [...(value as Iterable<unknown>)]
    case 'Date':
    case 'RegExp':
      return String(value)
    case 'String':
    case 'Number':
    case 'Boolean':
      return value.valueOf()
    case 'Error': {
      // As for an error that a tool throws, the stack and the cause stay on the server.
      const { name, message, errors } = value as AggregateError
      return { name, errors, ...value, message: withoutSecrets(String(message)) }
    }
    default:
      return value
  }
}

function spellPrimitive(value: unknown): unknown {
  // JSON has no -0.
  if (typeof value === 'number') return Number.isFinite(value) ? value || 0 : String(value)
  return typeof value === 'bigint' || typeof value === 'symbol' ? String(value) : value
}

/** Only a method or a getter can reach a private field, so an object with neither hides nothing. */
function hasClassMembers(value: object): boolean {
  const prototype = Object.getPrototypeOf(value)
  // The last prototype of the chain is `Object.prototype`.
  if (!prototype || !Object.getPrototypeOf(prototype)) return false
  return (
    Reflect.ownKeys(prototype).some((key) => key !== 'constructor') || hasClassMembers(prototype)
  )
}

function isBinary(value: object): boolean {
  return isBytes(value) || value instanceof Blob
}

function classOf(value: object): string {
  return value.constructor?.name || tagOf(value)
}
