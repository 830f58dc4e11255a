/** A JSON object whose keys we do not know. */
export type JsonObject = Record<string, unknown>

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The value of JSON text, or `undefined` when it is not JSON. */
export function tryParse(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/**
 * Parses valid JSON, but leaves each outermost object under `key` as its source text. Parsing a
 * tool's arguments would round long integers and hide repeated keys before the core could object.
 */
export function parseKeepingSource<T>(json: string, key: string): T {
  const opening = new RegExp(`"${key}"\\s*:\\s*\\{`, 'y')
  let quoted = ''
  let copied = 0
  let depth = 0
  for (let at = 0; at < json.length; at++) {
    const char = json[at]
    if (char === '"') {
      opening.lastIndex = at
      if (depth === 0 && opening.test(json)) {
        at = opening.lastIndex - 1
        quoted += json.slice(copied, at)
        copied = at
        depth = 1
      } else {
        while (++at < json.length && json[at] !== '"') if (json[at] === '\\') at++
      }
    } else if (depth > 0 && char === '{') {
      depth++
    } else if (depth > 0 && char === '}' && --depth === 0) {
      quoted += JSON.stringify(json.slice(copied, at + 1))
      copied = at + 1
    }
  }
  return JSON.parse(quoted + json.slice(copied))
}

/** Lays `extra` over `base` without changing either. Objects merge; anything else replaces. */
export function deepMerge(base: JsonObject, extra: Readonly<JsonObject>): JsonObject {
  const merged = new Map(Object.entries(base))
  for (const [key, value] of Object.entries(extra)) {
    const below = merged.get(key)
    merged.set(key, isObject(below) && isObject(value) ? deepMerge(below, value) : value)
  }
  return Object.fromEntries(merged)
}
