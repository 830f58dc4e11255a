/**
 * The JSON of a tool's value. Left alone, a bigint would throw, so that a call that worked looked
 * failed and was made again, and a `Map` or `Set` would pass for empty.
 */
export function toJson(value: unknown, replace = (each: unknown) => each): string {
  return JSON.stringify(value, (_key, each) => plain(replace(each))) ?? 'null'
}

function plain(value: unknown): unknown {
  if (value instanceof Map || value instanceof Set) return [...value]
  return typeof value === 'bigint' ? `${value}` : value
}
