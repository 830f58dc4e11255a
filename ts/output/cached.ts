const caches = new WeakMap<object, Map<string, unknown>>()

/** Computes a fact about a schema once, and keeps it as long as the schema lives. */
export function cached<Value>(owner: object, key: string, compute: () => Value): Value {
  let cache = caches.get(owner)
  if (!cache) {
    cache = new Map()
    caches.set(owner, cache)
  }
  if (!cache.has(key)) cache.set(key, compute())
  return cache.get(key) as Value
}
