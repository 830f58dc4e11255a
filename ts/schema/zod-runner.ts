// Zod's `~standard.validate` tries synchronously, swallows any throw, and starts again
// asynchronously. That hides a throw behind a promise, runs an async refinement twice, and leaves
// the first run's rejection unhandled. These runners avoid what they can of it.

import type { StandardResult, StandardSchema } from './standard.js'
import { isZod, type ZodNode, type ZodPayload } from './zod-node.js'

/** A lazy schema that builds a new one at each level has no end, so the search needs one. */
const MAX_NODES = 10_000

/** Runs a Zod 4 schema once. The result is a promise only if the user's code made one. */
export function zodRunner(schema: ZodNode) {
  let async = modeFor(schema)
  let reporter: ZodNode | undefined

  function finish(payload: ZodPayload): StandardResult | Promise<StandardResult> {
    if (payload.issues.length === 0) return { value: payload.value }
    // Only Zod can word its issues, so a twin that validates nothing is handed the finished run.
    reporter ??= new schema._zod.constr(schema._zod.def)
    reporter._zod.run = ({ value }) => value as ZodPayload
    return reporter['~standard'].validate(payload)
  }

  function run(value: unknown): ZodPayload | Promise<ZodPayload> {
    try {
      return schema._zod.run({ value, issues: [] }, { async })
    } catch (error) {
      if (async || !String(error).includes('Encountered Promise')) throw error
      async = true
      return run(value)
    }
  }

  return (value: unknown) => {
    const payload = run(value)
    return payload instanceof Promise ? payload.then(finish) : finish(payload)
  }
}

/**
 * Zod's `async` setting for a schema. `false` is the fastest, for one with no code of the user's.
 * `true` stays synchronous until it meets a promise, but for Zod Mini's transforms, which it always
 * defers. Unset, it defers nothing, and refuses a promise only from those transforms.
 */
function modeFor(schema: ZodNode): boolean | undefined {
  let hasUserCode = false
  let hasMiniTransform = false
  const nodes = new Set([schema])
  for (const { _zod } of nodes) {
    const { def } = _zod
    if (def.type === 'promise' || def.transform?.constructor.name === 'AsyncFunction') return true
    if (nodes.size > MAX_NODES) return undefined
    hasUserCode ||= def.check === 'custom' || def.transform !== undefined
    hasMiniTransform ||= def.type === 'transform' && !_zod.traits.has('ZodTransform')
    if (def.type === 'lazy' && _zod.innerType) nodes.add(_zod.innerType)
    for (const key in def) {
      // Reading a default would call the user's function.
      const part = key === 'defaultValue' ? undefined : def[key as keyof typeof def]
      const children = isZod(part)
        ? [part]
        : typeof part === 'object'
          ? Object.values(part ?? {})
          : []
      for (const child of children) if (isZod(child)) nodes.add(child)
    }
  }
  return hasMiniTransform ? undefined : hasUserCode
}

interface Zod3Schema extends StandardSchema {
  '~standard': StandardSchema['~standard'] & { async?: boolean }
  safeParse(value: unknown): unknown
}

/** Whether `schema` is one of Zod 3, which gives the same vendor name as Zod 4. */
export function isZod3(schema: StandardSchema): schema is Zod3Schema {
  return schema['~standard'].vendor === 'zod' && '_parse' in schema
}

/** Runs a Zod 3 schema, which marks itself `async` when its promise is not a hidden throw. */
export function zod3Runner(schema: Zod3Schema) {
  return (value: unknown) => {
    const result = schema['~standard'].validate(value)
    if (result instanceof Promise && !schema['~standard'].async) {
      result.catch(() => {})
      schema.safeParse(value)
    }
    return result
  }
}
