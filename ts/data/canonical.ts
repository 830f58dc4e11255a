/**
 * A text that is the same for equal data, in whatever order its keys stand. An instance of a class
 * other than `Date` may hide its content, so it is equal to nothing.
 */
export function canonical(value: unknown): string {
  if (typeof value === 'string' || value instanceof Date) return JSON.stringify(value)
  if (typeof value !== 'object' || value === null) return String(value)
  if (Array.isArray(value)) return `[${value.map(canonical)}]`
  if (Object.getPrototypeOf(value) !== Object.prototype) return `#${Math.random()}`
  const members = Object.entries(value).map(([key, each]) => `${canonical(key)}:${canonical(each)}`)
  return `{${members.sort()}}`
}
