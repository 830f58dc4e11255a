// Which rows of two readings are one record. Lines come first, since rows may be alike or equal.
import { compare, pairRows } from '../../compare/compare.js'
import { overlap, type ReadingRow } from './places.js'

type Sides = [first: ReadingRow[], second: ReadingRow[]]

/** For each row of the first reading that the second has too, the second's row. */
export function partnersOf(first: ReadingRow[], second: ReadingRow[]): Map<ReadingRow, ReadingRow> {
  const partners = new Map<ReadingRow, ReadingRow>()
  const taken = new Set<ReadingRow>()
  const free = ([ours, theirs]: Sides): Sides => [
    ours.filter((row) => !partners.has(row)),
    theirs.filter((row) => !taken.has(row)),
  ]
  const pair = (row: ReadingRow, other: ReadingRow | undefined) => {
    if (!other) return
    partners.set(row, other)
    taken.add(other)
  }
  const byContent = (
    [ours, theirs]: Sides,
    fits = (_row: ReadingRow, _other: ReadingRow) => true,
  ) => {
    if (ours.length === 0 || theirs.length === 0) return
    const indexes = pairRows(valuesOf(ours), valuesOf(theirs))
    for (const [at, row] of ours.entries()) {
      const other = theirs[indexes[at] as number]
      if (other && fits(row, other)) pair(row, other)
    }
  }

  for (const group of byLines([first, second])) {
    if (group.flat().length > 2) byContent(group)
    const [ours, theirs] = free(group)
    for (const row of ours) {
      const isThere = (other: ReadingRow) =>
        !taken.has(other) && overlap(row.record?.range, other.record?.range)
      pair(row, theirs.find(isThere))
    }
  }
  const lineless = byPart([first, second])
  for (const group of lineless) byContent(group)
  // Two rows that each have lines of their own are two records, however alike they are.
  byContent(
    free([first, second]),
    (row, other) => !hasOwnLines(row) || !hasOwnLines(other) || areEqual(row, other),
  )
  // Nothing but their order ties together rows that are worded freely.
  for (const [ours, theirs] of lineless.map(free)) {
    for (const [at, row] of ours.entries()) pair(row, theirs[at])
  }
  return partners
}

export function areEqual(row: ReadingRow, other: ReadingRow): boolean {
  return compare(row.value, other.value).differences.length === 0
}

function valuesOf(rows: ReadingRow[]): unknown[] {
  return rows.map(({ value }) => value)
}

function hasOwnLines({ record }: ReadingRow): boolean {
  return !!record?.range && record.repeats === -1
}

/** The rows that have lines, in groups whose lines overlap. */
function byLines(sides: Sides): Sides[] {
  const placed = sides.flatMap((rows, side) =>
    rows.flatMap((row) => (row.record?.range ? { row, side, range: row.record.range } : [])),
  )
  const groups: Sides[] = []
  let end = -1
  for (const { row, side, range } of placed.sort((a, b) => a.range[0] - b.range[0])) {
    if (range[0] >= end) groups.push([[], []])
    groups.at(-1)?.[side]?.push(row)
    end = Math.max(end, range[1])
  }
  return groups
}

/** The rows that have no lines, in a group for each part. */
function byPart(sides: Sides): Sides[] {
  const groups = new Map<number | undefined, Sides>()
  for (const [side, rows] of sides.entries()) {
    for (const row of rows.filter(({ record }) => !record?.range)) {
      const group = groups.get(row.part?.[0]) ?? [[], []]
      groups.set(row.part?.[0], group)
      group[side]?.push(row)
    }
  }
  return [...groups.values()]
}
