import { unescape as unescaped } from 'node:querystring'
import { isRecord } from '../../options/check-options.js'

/** A cell as `toCsv` writes it, and what ends it. */
const CELL = /((?:"[^"]*")+|[^,\r]*)(,|\r\n)/g

/**
 * Puts the columns of a text from `toCsv` in the order of a JSON Schema, after `file` and `record`.
 * Those that it does not name, such as a transform's, come last.
 */
export function inSchemaOrder(csv: string, schema: unknown): string {
  const rows: string[][] = [[]]
  for (const [, cell = '', end] of csv.slice(1).matchAll(CELL)) {
    rows.at(-1)?.push(cell)
    if (end !== ',') rows.push([])
  }
  rows.pop()
  const columns = (rows[0] ?? []).map((cell, at) => {
    const name = cell.slice(1, -1).replaceAll('""', '"')
    const isLeading = at === 0 || (at === 1 && name === 'record')
    return { at, position: isLeading ? [-1] : positionOf(name, [schema], schema) }
  })
  columns.sort((a, b) => {
    const steps = a.position.map((step, depth) => step - (b.position[depth] ?? -1))
    return steps.find(Boolean) ?? a.position.length - b.position.length
  })
  const lines = rows.map((cells) => `${columns.map(({ at }) => cells[at]).join(',')}\r\n`)
  return csv.slice(0, 1) + lines.join('')
}

/** For `rows.amount`, the index of `rows` among the schema's keys, then that of `amount` in it. */
function positionOf(name: string, schemas: unknown[], root: unknown): number[] {
  const members = membersOf(schemas, root)
  // A field named `file` has the column `file (2)`.
  const whole = members.findIndex(([key]) => key === name || `${key} (2)` === name)
  if (whole >= 0) return [whole]
  const outer = members.find(([key]) => name.startsWith(`${key}.`))
  if (!outer) return [members.length]
  const inner = members.filter(([key]) => key === outer[0]).map(([, schema]) => schema)
  return [members.indexOf(outer), ...positionOf(name.slice(outer[0].length + 1), inner, root)]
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
    const others = [targetOf($ref, root), allOf, anyOf, oneOf, prefixItems, items].flat()
    return [...membersOf(others, root, seen), ...Object.entries(Object(properties))]
  })
}

function targetOf(ref: unknown, root: unknown): unknown {
  if (typeof ref !== 'string' || !ref.startsWith('#')) return undefined
  const keys = ref.split('/').slice(1)
  return keys.reduce(
    (parent, key) => Object(parent)[unescaped(key).replaceAll('~1', '/').replaceAll('~0', '~')],
    root,
  )
}
