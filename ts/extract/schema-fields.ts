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

/** Whether a JSON Schema has a minimum of 0 or more for the number at a path. */
export function forbidsNegative(root: unknown, path: Path): boolean {
  return schemasAt(root, path).some(({ minimum, exclusiveMinimum }) =>
    [minimum, exclusiveMinimum].some((least) => typeof least === 'number' && least >= 0),
  )
}

/** What a JSON Schema says in words of the field at a path. */
export function descriptionAt(root: unknown, path: Path): string {
  return schemasAt(root, path)
    .flatMap(({ title, description }) => [title, description])
    .filter((text) => typeof text === 'string')
    .join(' ')
}

function schemasAt(root: unknown, path: Path): Record<string, unknown>[] {
  let schemas = [root]
  for (const key of path.filter((step) => typeof step === 'string')) {
    schemas = membersOf(schemas, root).flatMap(([name, schema]) => (name === key ? [schema] : []))
  }
  return branchesOf(schemas, root)
}

/** The keys that some schemas name. */
function membersOf(schemas: unknown[], root: unknown): [key: string, schema: unknown][] {
  return branchesOf(schemas, root).flatMap(({ properties }) => Object.entries(Object(properties)))
}

/** Some schemas, each after those of its lists, branches and references. */
function branchesOf(
  schemas: unknown[],
  root: unknown,
  seen = new Set<unknown>(),
): Record<string, unknown>[] {
  return schemas.flatMap((schema) => {
    if (!isRecord(schema) || seen.has(schema)) return []
    seen.add(schema)
    const { $ref, allOf, anyOf, oneOf, prefixItems, items } = schema
    const target = typeof $ref === 'string' ? resolve(root, $ref) : undefined
    const others = [target, allOf, anyOf, oneOf, prefixItems, items].flat()
    return [...branchesOf(others, root, seen), schema]
  })
}
