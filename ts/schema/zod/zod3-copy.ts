import type { ZodParser } from './node.js'

type Call = (...parameters: unknown[]) => unknown

/**
 * A copy of a Zod 3 schema, whose refinements and transforms leave no rejection unhandled when a
 * synchronous run drops their promise.
 */
export function handledCopy(root: ZodParser): ZodParser {
  const copies = new WeakMap<object, ZodParser>()

  function copyOf(part: unknown): unknown {
    if (Array.isArray(part)) return part.map(copyOf)
    if (part instanceof Map) return new Map([...part].map(([key, item]) => [key, copyOf(item)]))
    if (typeof part !== 'object' || part === null || !('_def' in part)) return part
    if (!copies.has(part)) {
      const definition = mapValues(part._def as object, fieldOf)
      copies.set(part, Reflect.construct(part.constructor, [definition]))
    }
    return copies.get(part)
  }

  function fieldOf(field: unknown, key: string): unknown {
    if (key === 'shape') return () => mapValues((field as () => object)(), copyOf)
    if (key === 'getter') return () => copyOf((field as Call)())
    return key === 'effect' ? mapValues(field as object, handled) : copyOf(field)
  }

  return copyOf(root) as ZodParser
}

function handled(field: unknown): unknown {
  if (typeof field !== 'function') return field
  return (...parameters: unknown[]) => {
    const result = field(...parameters)
    if (result instanceof Promise) result.catch(() => {})
    return result
  }
}

function mapValues(object: object, change: (value: unknown, key: string) => unknown): object {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]))
}
