/**
 * The JSON of a tool's value. Left alone, a bigint would throw, so that a call that worked looked
 * failed and was made again, and a `Map` or `Set` would pass for empty.
 */
export function toJson(value: unknown): string {
  return JSON.stringify(value, plain) ?? 'null'
}

function plain(_key: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set) return [...value]
  return typeof value === 'bigint' ? `${value}` : value
}
