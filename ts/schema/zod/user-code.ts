// Zod offers no hook around refinements and transforms, so a schema that has them is rebuilt from
// its definition, with `clone` and `check` in Zod 4 and with its constructor in Zod 3.

import {
  definitionOf,
  fieldsOf,
  instanceClassOf,
  isZod4,
  isZodPart,
  shapeOf,
  type ZodDefinition,
  type ZodNode,
  type ZodParser,
  type ZodPayload,
} from './node.js'

/** Stands between Zod and one call of the user's code, which `call` makes. */
type Guard = (call: () => unknown) => unknown

/** Whether a schema or a check may itself throw or give a promise. */
export function hasUserCode({ type, check = '', transform, effect }: ZodDefinition): boolean {
  return (
    Boolean(transform ?? effect) || type === 'promise' || /^(custom|propert(y|ies))$/.test(check)
  )
}

/** A copy of a schema of any Zod, whose refinements and transforms are called through `guard`. */
export function withGuard(root: ZodParser, guard: Guard): ZodParser {
  const copies = new WeakMap<ZodParser, ZodParser>()

  function copyOf(field: unknown): unknown {
    if (Array.isArray(field)) return field.map(copyOf)
    // The branches of a tagged union in Zod 3.
    if (field instanceof Map) return new Map([...field].map(([tag, part]) => [tag, copyOf(part)]))
    if (!isZodPart(field)) return field
    if (!copies.has(field)) copies.set(field, isZod4(field) ? zod4Copy(field) : zod3Copy(field))
    return copies.get(field)
  }

  function zod3Copy(schema: ZodParser): ZodParser {
    const definition = copiedDefinition(schema)
    const { effect } = definition
    if (effect?.refinement)
      definition.effect = { ...effect, refinement: guarded(effect.refinement) }
    if (effect?.transform) definition.effect = { ...effect, transform: guarded(effect.transform) }
    return Reflect.construct(schema.constructor, [definition])
  }

  function zod4Copy(node: ZodNode): ZodNode {
    // A clone of `z.instanceof` would lose its message.
    if (!node.clone || (instanceClassOf(node) && !node._zod.def.checks)) return node
    const definition = copiedDefinition(node)
    const { type, fn, transform, checks = [] } = definition
    if (fn && type === 'custom') definition.fn = guarded(fn)
    if (transform) definition.transform = guarded(transform)
    definition.checks = []
    const copy = node.clone(definition, { parent: true })
    return checks.length > 0 ? copy.check(...checks.map(guardedCheck)) : copy
  }

  /** The check of `refine` is a schema, and so is copied already. That of `superRefine` is not. */
  function guardedCheck(check: ZodNode) {
    const { def, check: run } = check._zod
    if (def.type || !run || !hasUserCode(def)) return check
    return guarded((payload: ZodPayload) => (def.when?.(payload) ?? true) && run(payload))
  }

  function copiedDefinition(schema: ZodParser): ZodDefinition {
    const original = definitionOf(schema)
    const { getter, shape } = original
    const definition: ZodDefinition = Object.fromEntries(
      fieldsOf(original).map(([key, field]) => [key, copyOf(field)]),
    )
    // A getter, since a default is worked out anew for each value.
    Object.defineProperty(definition, 'defaultValue', {
      get: () => original.defaultValue,
      enumerable: true,
    })
    if (getter) definition.getter = () => copyOf(getter()) as ZodParser
    if (shape) {
      const copy = copiedShape(shapeOf(original))
      definition.shape = typeof shape === 'function' ? () => copy : copy
    }
    return definition
  }

  /** Getters, because an object may hold itself. */
  function copiedShape(shape: Record<string, ZodParser>): Record<string, ZodParser> {
    const copy = {}
    for (const key of Reflect.ownKeys(shape)) {
      const get = () => copyOf(Reflect.get(shape, key))
      Object.defineProperty(copy, key, { get, enumerable: true, configurable: true })
    }
    return copy
  }

  function guarded<Inputs extends unknown[]>(code: (...inputs: Inputs) => unknown) {
    return (...inputs: Inputs) => guard(() => code(...inputs))
  }

  return copyOf(root) as ZodParser
}
