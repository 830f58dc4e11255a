import { fieldsOf, isZod, type ZodDefinition, type ZodNode, type ZodPayload } from './node.js'

/** Stands between Zod and one call of the user's code, which `call` makes. */
export type Watcher = (node: ZodNode, payload: ZodPayload, call: () => unknown) => unknown

/** Whether `node` is a check that runs the user's code, and so may give a promise. */
export function isRefinement({ _zod: { def } }: ZodNode): boolean {
  return /^(custom|propert(y|ies))$/.test(def.check ?? '')
}

/** A copy of a Zod 4 schema, whose refinements and transforms are all called through `watch`. */
export function watchedCopy(root: ZodNode, watch: Watcher): ZodNode {
  const copies = new WeakMap<ZodNode, ZodNode>()

  function copyOf(node: ZodNode): ZodNode {
    let copy = copies.get(node)
    if (!copy) {
      copy = node.clone?.(definitionOf(node), { parent: true }) ?? node
      // `z.custom()` is a schema and its own check.
      if (copy !== node && isRefinement(node)) copy._zod.check = watchedCheck(node)
      copies.set(node, copy)
    }
    return copy
  }

  function definitionOf(node: ZodNode): ZodDefinition {
    const { def } = node._zod
    const { getter, shape, transform } = def
    const checks = def.checks?.map((check) =>
      isRefinement(check)
        ? { ...check, _zod: changed(check._zod, { check: watchedCheck(check) }) }
        : check,
    )
    // Built afresh, since Zod keeps the schema that the old getter gave in the old definition.
    if (getter) return { type: 'lazy', error: def.error, checks, getter: () => copyOf(getter()) }

    const changes: Record<string, unknown> & ZodDefinition = {}
    for (const [key, field] of fieldsOf(def)) {
      if (key === 'checks') changes.checks = checks
      else if (isZod(field)) changes[key] = copyOf(field)
      else if (Array.isArray(field)) changes[key] = field.map((at) => (isZod(at) ? copyOf(at) : at))
    }
    if (shape) changes.shape = shapeOf(shape)
    if (transform) {
      changes.transform = (value, payload) => watch(node, payload, () => transform(value, payload))
    }
    return changed(def, changes)
  }

  /** Getters, because an object may hold itself. */
  function shapeOf(shape: Record<string, ZodNode>): Record<string, ZodNode> {
    const copy = {}
    for (const key of Reflect.ownKeys(shape)) {
      const get = () => copyOf(Reflect.get(shape, key))
      Object.defineProperty(copy, key, { get, enumerable: true, configurable: true })
    }
    return copy
  }

  function watchedCheck(node: ZodNode) {
    return (payload: ZodPayload) => watch(node, payload, () => node._zod.check?.(payload))
  }

  return copyOf(root)
}

/** Like a spread, but a getter stays a getter: a default is worked out anew for each value. */
function changed<T extends object>(original: T, changes: Partial<T>): T {
  return Object.create(Object.getPrototypeOf(original), {
    ...Object.getOwnPropertyDescriptors(original),
    ...Object.getOwnPropertyDescriptors(changes),
  })
}
