// A schema may sort or filter a list before it is checked. An issue's index then names another item
// than the one that the model wrote there, so such an issue marks no item.

import type { Issue, Path } from '../../data/issue.js'
import { isContainer, valueAt } from '../../output/values.js'
import { MAX_ISSUES, mayBeCapped, type ValidateVariant } from './changes.js'
import { Marks } from './marks.js'
import { isObject, mapMembers } from './values.js'

/** The issues of a check of `data`, as they lie in the `written` answer that it was made of. */
export function anchorByData(issues: Issue[], written: unknown, data: unknown): Issue[] {
  const hasDrifted = (path: Path, depth: number) => {
    const [items, made] = [valueAt(written, path, depth), valueAt(data, path, depth)]
    if (!Array.isArray(items)) return false
    if (!Array.isArray(made) || made.length !== items.length) return true
    const values = new Set(valuesOf(valueAt(data, path, depth + 1)))
    const likeness = (item: unknown) => valuesOf(item).filter((one) => values.has(one)).length
    const own = likeness(valueAt(written, path, depth + 1))
    return items.some((item) => likeness(item) > own)
  }
  const sample = issues.slice(0, MAX_ISSUES)
  const isAdrift = sample.some(({ path }) => path.some((_, depth) => hasDrifted(path, depth)))
  return isAdrift ? outsideItems(issues, written) : issues
}

/** The schema gives no data with its issues. They have drifted if they outlast their items. */
export async function anchorByTrial(issues: Issue[], written: unknown, validate: ValidateVariant) {
  if (mayBeCapped(issues)) return issues
  const marks = Marks.of(issues, written)
  if (!marks.areAllInItems(written)) return issues
  const kindOf = ({ path, message }: Issue) =>
    `${path.map((step) => +step >= 0 || step)} ${message}`
  const kinds = new Set(issues.map(kindOf))
  const found = await validate(withoutMarked(written, marks))
  return found.issues.some((issue) => kinds.has(kindOf(issue)))
    ? outsideItems(issues, written)
    : issues
}

function withoutMarked(value: unknown, marks: Marks | undefined): unknown {
  if (!marks) return value
  if (isObject(value))
    return mapMembers(value, (member, key) => withoutMarked(member, marks.at(key)))
  return (value as unknown[]).flatMap((item, at) => {
    const own = marks.at(at)
    return !own || (isObject(item) && own.areAllInItems(item)) ? [withoutMarked(item, own)] : []
  })
}

function valuesOf(item: unknown): unknown[] {
  return isContainer(item) ? Object.values(item) : [item]
}

function outsideItems(issues: Issue[], written: unknown): Issue[] {
  return issues.filter(
    ({ path }) => !path.some((_, at) => Array.isArray(valueAt(written, path, at))),
  )
}
