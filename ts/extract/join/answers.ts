// Makes one answer of the answers of the parts and of second looks.
import type { Fix } from '../../data/fix.js'
import type { Path } from '../../data/issue.js'
import { isRecord } from '../../options/check-options.js'
import { valueAt } from '../../output/values.js'
import type { FrameMember, FrameNode } from '../../wasm/evidence-frame.js'
import type { Range } from '../../wasm/evidence-places.js'
import type { FinishedPart } from '../checkpoint.js'
import { rangesOf } from '../parts/split.js'
import { type Findings, joinList } from './lists.js'
import { fixesOf, type Item, itemsOf, type Look, type PartReading, readingsOf } from './readings.js'

/** A field outside the lists, with the distinct values that the parts gave. */
export interface Field {
  path: Path
  values: unknown[]
  /** For each value, its place or else the part that gave it. */
  ranges: Range[]
}

/** The joined answer. A field that has several values holds the first, until it is settled. */
export interface Joined extends Findings {
  value: unknown
  fields: Field[]
  /** For each list outside the records, the items of all readings. */
  lists: Item[][]
  fixes: Fix[]
}

/** Joins lists, and takes the one value of each other field. A second look adds only to lists. */
export function joinAnswers(
  text: string,
  root: FrameNode,
  parts: FinishedPart[],
  looks: Look[],
): Joined {
  const readings = readingsOf(text, parts, looks)
  const joined: Joined = {
    value: null,
    fields: [],
    lists: [],
    fixes: [],
    doubts: [],
    mentions: [],
    records: [],
  }
  const listAt = (path: Path, node: FrameNode | undefined) => {
    const items = readings.flatMap((reading) => itemsOf(reading, path))
    joined.lists.push(items)
    return joinList(text, items, path, node, joined)
  }
  /** The answer of a source of one part stays as it is, but for what a second look finds. */
  const alone = (node: FrameNode | undefined, path: Path, value: unknown): unknown => {
    if (Array.isArray(value)) return node?.kind === 'field' ? value : listAt(path, node)
    if (!isRecord(value)) return value
    const member = ([key, one]: [string, unknown]) => [
      key,
      alone(node?.members.get(key)?.node, [...path, key], one),
    ]
    return Object.fromEntries(Object.entries(value).map(member))
  }
  const merge = (member: FrameMember | undefined, path: Path): unknown => {
    const { node, isRequired = false } = member ?? {}
    const all = readings
      .slice(0, parts.length)
      .map((reading) => ({ reading, value: valueAt(reading.value, path) }))
    // A part with no records may answer `[]` for the whole.
    const given = all.filter(
      ({ value }) =>
        value != null && !(path.length === 0 && node?.kind !== 'list' && isEmptyList(value)),
    )
    const values = given.map(({ value }) => value)
    const isNull = isRequired || all.every(({ value }) => value === null)
    const nothing = isNull && node?.takesNull ? null : undefined
    const kind = !node || node.kind === 'open' ? kindOf(values) : node.kind

    if (kind === 'list' && values.every(Array.isArray)) {
      const list = listAt(path, node)
      return values.length + list.length === 0 && (!isRequired || node?.takesNull) ? nothing : list
    }
    if (kind === 'object' && values.every(isRecord)) {
      if ((!isRequired || node?.takesNull) && values.every(isEmpty)) return nothing
      // Parts would differ on keys that nobody asked for.
      const found = node?.isMap === false ? [] : values.flatMap((one) => Object.keys(one))
      const members = [...new Set([...(node?.members.keys() ?? []), ...found])]
        .map((key) => [key, merge(node?.members.get(key), [...path, key])])
        .filter(([, member]) => member !== undefined)
      return Object.fromEntries(members)
    }
    // A model writes "" for what its part does not say.
    const said = given.filter(({ value }) => value !== '')
    const distinct = [...new Map(said.map((one) => [JSON.stringify(one.value), one])).values()]
    const ranges = distinct.map(({ reading }) => rangeOf(reading, path))
    joined.fields.push({ path, values: distinct.map(({ value }) => value), ranges })
    return distinct[0]?.value ?? values[0] ?? nothing
  }
  const isAlone = parts.length === 1
  joined.value = isAlone
    ? alone(root, [], readings[0]?.value)
    : merge({ node: root, isRequired: true }, [])
  joined.fixes = readings.flatMap(fixesOf)
  return joined
}

/** Where a reading found a field or, if the value is not copied from the source, the whole part. */
function rangeOf({ records, part }: PartReading, path: Path): Range {
  const values = records.get(JSON.stringify(path.slice(0, -1)))?.values
  const places = values?.find((value) => value.path.at(-1) === path.at(-1))?.places ?? []
  const isIn = (ranges: Range[]) =>
    places.find(([at]) => ranges.some(([start, end]) => at >= start && at < end))
  const [start, end] = isIn([[part.start, part.end]]) ??
    isIn(rangesOf(part)) ?? [part.start, part.end]
  return [start, end]
}

function kindOf(values: unknown[]): FrameNode['kind'] {
  if (values.length === 0) return 'field'
  return Array.isArray(values[0]) ? 'list' : 'object'
}

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0
}

function isEmpty(value: unknown): boolean {
  return value == null || (isRecord(value) && Object.values(value).every(isEmpty))
}
