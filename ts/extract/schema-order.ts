import type { Path } from '../data/issue.js'
import { isRecord } from '../options/check-options.js'
import { resolve } from '../schema/derive/keywords.js'

/**
 * Compares two fields, each given by the keys that lead to it, by where a JSON Schema names them.
 * Those that it does not name, such as a transform's, come last.
 */
export function bySchemaOrder(root: unknown): (a: Path, b: Path) => number {
  return (a, b) => {
    let schemas = [root]
    for (const [depth, key] of a.slice(0, b.length).entries()) {
      const members = membersOf(schemas, root)
      const indexOf = (wanted: unknown) => {
        const at = members.findIndex(([name]) => name === wanted)
        return at < 0 ? members.length : at
      }
      if (key !== b[depth]) return indexOf(key) - indexOf(b[depth])
      schemas = members.filter(([name]) => name === key).map(([, schema]) => schema)
    }
    return a.length - b.length
  }
}

/** The keys that some schemas name, through their lists, branches and references. */
function membersOf(
  schemas: unknown[],
  root: unknown,
  seen = new Set<unknown>(),
): [key: string, schema: unknown][] {
  return schemas.flatMap((schema) => {
    if (!isRecord(schema) || seen.has(schema)) return []
    seen.add(schema)
    const { $ref, allOf, anyOf, oneOf, prefixItems, items, properties } = schema
    const target = typeof $ref === 'string' ? resolve(root, $ref) : undefined
    const others = [target, allOf, anyOf, oneOf, prefixItems, items].flat()
    return [...membersOf(others, root, seen), ...Object.entries(Object(properties))]
  })
}
