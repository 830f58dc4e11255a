import type { Path } from '../../../data/issue.js'
import { isRecord } from '../../../options/check-options.js'
import type { AnswerNode } from './answer-node.js'
import { typeOf, type ValueType } from './typed.js'

/** A field as all records have it. The page has no schema, so this is what it knows of one. */
export interface FieldKind {
  /** The keys that lead to it from the value that is being written. */
  path: Path
  /** The one type of its values, apart from null. */
  type: ValueType | undefined
  /** What an empty input stands for: null or nothing, where other records have that. */
  blank: { value: unknown } | undefined
}

/** The values at a node's place in every record, as given and as corrected. */
export function columnOf(node: AnswerNode): unknown[] {
  const { parent, key } = node
  if (!parent) return [node.given, node.value]
  return parent.isList ? itemsOf(columnOf(parent)) : fieldsAt(columnOf(parent), key as string)
}

export function itemsOf(column: unknown[]): unknown[] {
  return column.filter(Array.isArray).flat()
}

function fieldsAt(column: unknown[], key: string): unknown[] {
  return column.filter(isRecord).map((each) => (Object.hasOwn(each, key) ? each[key] : undefined))
}

export function kindOf(column: unknown[], path: Path = []): FieldKind {
  const types = new Set(column.map(typeOf))
  const [takesNull, isOptional] = [types.delete('null'), types.delete('absent')]
  if (types.has('text')) types.delete('date')
  const holdsLists = column.some(Array.isArray)
  const blank = takesNull ? { value: null } : isOptional ? { value: undefined } : undefined
  const type = types.size === 1 ? [...types][0] : undefined
  return { path, type, blank: holdsLists ? { value: [] } : blank }
}

/** Every field that the objects of a column have, or the column itself if it has no objects. */
export function fieldKindsOf(column: unknown[], path: Path = []): FieldKind[] {
  const keys = new Set(column.filter(isRecord).flatMap(Object.keys))
  if (keys.size === 0) return [kindOf(column, path)]
  return [...keys].flatMap((key) => fieldKindsOf(fieldsAt(column, key), [...path, key]))
}
