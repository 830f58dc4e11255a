// Whether a correction is of the item that it stands for, and not of another.

import { canonical } from '../../data/canonical.js'
import { isContainer } from '../../output/values.js'
import { Marks } from './marks.js'

/** Among fewer plain values than this, such as labels, two may well be equal by chance. */
const MIN_DISTINCT_VALUES = 4

/** The place of the first correction that belongs to another item, or is a copy of one. */
export function findImpostor(
  items: unknown[],
  corrections: Map<number, unknown>,
  marks: Marks,
): number | undefined {
  const good = items.filter((_, at) => !marks.at(at))
  const texts = new Set(good.map(canonical))
  const fewest = isContainer(good[0]) ? 2 : MIN_DISTINCT_VALUES
  const areDistinct = texts.size === good.length && good.length >= fewest
  const owners = ownersOfFields(items)

  for (const [at, again] of corrections) {
    const own = marks.at(at) as Marks
    const [fields, written] = [own.goodFields(items[at]), new Set(own.goodFields(again))]
    const shared = fields.filter((field) => written.has(field))
    if (shared.length < fields.length) {
      const values = new Marks().goodFields(again).map(valueOfField)
      const isKept = (field: string) => values.some((value) => holds(value, valueOfField(field)))
      if (!own.isMarked && !fields.some(isKept)) return at
      if (mostShared(written, owners, items, own) > shared.length) return at
    }
    // Fields that most rows share do not show that this row was the twin of another.
    const tellsRowsApart = () => shared.some((field) => owners.get(field)?.length === 2)
    if (areDistinct && texts.has(canonical(again)) && !tellsRowsApart()) return at
  }
  return undefined
}

function valueOfField(field: string): string {
  return field.slice(field.lastIndexOf('\0') + 1)
}

/** A value may move to another field, as when two columns were swapped, and a text may be completed. */
function holds(json: string, earlier: string): boolean {
  return json === earlier || (earlier[0] === '"' && json.includes(earlier.slice(1, -1)))
}

/** The places of the items that have each field with each value. */
function ownersOfFields(items: unknown[]): Map<string, number[]> {
  const owners = new Map<string, number[]>()
  const none = new Marks()
  items.forEach((item, at) => {
    for (const field of none.goodFields(item)) {
      if (!owners.get(field)?.push(at)) owners.set(field, [at])
    }
  })
  return owners
}

/** How many of these fields the most like item has. It is sought among those with the rarest field. */
function mostShared(
  fields: Set<string>,
  owners: Map<string, number[]>,
  items: unknown[],
  marks: Marks,
): number {
  const places = [...fields].map((field) => owners.get(field)).filter((list) => !!list)
  const rarest = places.sort((a, b) => a.length - b.length)[0] ?? []
  const count = (at: number) => marks.goodFields(items[at]).filter((one) => fields.has(one)).length
  return Math.max(0, ...rarest.slice(0, 64).map(count))
}
