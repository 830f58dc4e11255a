// Holds a second reading against the answer. The answer stays as it is: that a value stands in the
// source does not prove it right, so whatever speaks for the second reading becomes a doubt.

import { isSamePlainValue } from '../../compare/compare.js'
import type { Path } from '../../data/issue.js'
import { indexAt } from '../../data/lists.js'
import { isRecord } from '../../options/check-options.js'
import { valueAt } from '../../output/values.js'
import type { FrameNode } from '../../wasm/evidence-frame.js'
import type { Range } from '../../wasm/evidence-places.js'
import type { RawDoubt } from '../doubts.js'
import type { JoinedDraft } from '../draft.js'
import type { Job } from '../job.js'
import { united } from '../parts/split.js'
import type { Agreement } from '../result.js'
import { isContainer } from '../walk.js'
import { areEqual, partnersOf } from './partners.js'
import { overlap, ReadingPlaces, type ReadingRow } from './places.js'
import type { SecondReading } from './reader.js'
import { Scales } from './weigh.js'

const MESSAGES = {
  differs: 'The second model read this otherwise.',
  leftEmpty: 'The second model left this empty.',
  onlyFirst: 'The second model does not have this item.',
  onlySecond: 'The second model has an item that this list lacks.',
  unread: 'The second model gave no valid answer for these lines, so they were read only once.',
}

/** All doubts about an answer that was read twice, and how far the readings agree. */
export interface CrossCheck {
  doubts: RawDoubt[]
  agreement: Agreement
}

/** A value of one reading, and where that reading has it. */
type ReadValue = Pick<ReadingRow, 'path' | 'value'>

export function crossCheck(job: Job, first: JoinedDraft, second: SecondReading): CrossCheck {
  const disputes = new Disputes(job, first, second)
  disputes.visit(
    { path: [], value: first.value },
    { path: [], value: second.draft.value },
    job.schema.root,
  )
  const unread = second.unread.map(({ start, end }): RawDoubt => {
    return { kind: 'disputed', message: MESSAGES.unread, ranges: [[start, end]] }
  })
  const doubts = [...withoutLines(first.doubts, disputes.offered), ...unread, ...disputes.doubts]
  return { doubts, agreement: disputes.agreement }
}

class Disputes {
  readonly doubts: RawDoubt[] = []
  readonly agreement: Agreement
  /** The lines of disputed records that only the second reading has there. */
  readonly offered: Range[] = []
  readonly #first: ReadingPlaces
  readonly #second: ReadingPlaces
  readonly #scales: Scales
  readonly #unread: Range[]

  constructor(job: Job, first: JoinedDraft, { draft, unread }: SecondReading) {
    this.#first = new ReadingPlaces(first)
    this.#second = new ReadingPlaces(draft)
    this.#scales = new Scales(this.#first, this.#second, job.schema.text)
    this.#unread = united(unread.map(({ start, end }) => [start, end]))
    this.agreement = {
      agreed: 0,
      settled: 0,
      disputed: 0,
      unchecked: 0,
      unreadParts: unread.length,
    }
  }

  visit(kept: ReadValue, other: ReadValue, node: FrameNode | undefined): void {
    const theirs = isBlank(other.value) ? undefined : other.value
    const isList = Array.isArray(kept.value) && Array.isArray(theirs ?? [])
    // In a tuple, or a row of cells such as `['Al', 20]`, the position says what a value is.
    const isRow =
      isList && typeof kept.path.at(-1) === 'number' && !(kept.value as unknown[]).some(isContainer)
    if (isList && !isRow && node?.kind !== 'field') {
      const rows = this.#first.rowsOf(kept.value as unknown[], kept.path)
      const others = this.#second.rowsOf((theirs ?? []) as unknown[], other.path)
      this.#visitRows(kept.path, rows, others, node?.items)
    } else if (isList || (isRecord(kept.value) && isRecord(theirs ?? {}))) {
      for (const name of Object.keys({ ...Object(kept.value), ...Object(theirs) })) {
        // The validator strips a key that the schema does not name.
        if (node?.kind === 'object' && !node.isMap && !node.members.has(name)) continue
        const key = isList ? Number(name) : name
        const member = ({ path, value }: ReadValue) => ({
          path: [...path, key],
          value: valueAt(value, [key]),
        })
        this.visit(member(kept), member(other), node?.members.get(name)?.node)
      }
    } else this.#visitValue(kept, other)
  }

  #visitValue(kept: ReadValue, other: ReadValue): void {
    const { path, value } = kept
    const [isEmpty, isOtherEmpty] = [isBlank(value), isBlank(other.value)]
    if (isEmpty && isOtherEmpty) return
    const isPlain = !isContainer(value) && !isContainer(other.value)
    const count = Math.max(countOf(value), countOf(other.value))
    const isSame = () =>
      isSamePlainValue(value, other.value) || this.#scales.isOneDate(path, other.path)
    if (isPlain && isSame()) this.agreement.agreed++
    else if (isOtherEmpty && this.#mayBeUnread(path)) this.agreement.unchecked += count
    else if (this.#scales.isWording(path, value, other.value)) this.agreement.unchecked++
    else if (isPlain && this.#scales.refutesValue(path, other.path, isEmpty))
      this.agreement.settled++
    else this.#dispute(isOtherEmpty ? MESSAGES.leftEmpty : MESSAGES.differs, path, kept, other)
  }

  #visitRows(
    list: Path,
    rows: ReadingRow[],
    others: ReadingRow[],
    node: FrameNode | undefined,
  ): void {
    const partners = partnersOf(rows, others)
    for (const row of rows) {
      const [partner, count] = [partners.get(row), countOf(row.value)]
      if (partner) this.visit(row, partner, node)
      else if (this.#mayBeUnread(row.path)) this.agreement.unchecked += count
      else this.#dispute(MESSAGES.onlyFirst, row.path, row, undefined)
    }
    const paired = new Set(partners.values())
    const byLines = new Map([...paired].map((row) => [String(row.record?.range), row]))
    for (const row of others.filter((row) => !paired.has(row))) {
      const { path, value, record } = row
      const twin = record?.range && byLines.get(String(record.range))
      byLines.set(String(record?.range), twin || row)
      const isRefuted = record
        ? this.#scales.refutesRecord(record) || (!!twin && areEqual(twin, row))
        : this.#scales.refutesValue(list, path, true)
      if (isRefuted) this.agreement.settled += countOf(value)
      else this.#dispute(MESSAGES.onlySecond, list, undefined, row)
    }
  }

  /** Disputes what the first reading has at `path`, or what it lacks there. */
  #dispute(
    message: string,
    path: Path,
    kept: ReadValue | undefined,
    other: ReadValue | undefined,
  ): void {
    const rangesBy = (way: 'linesOf' | 'partOf') =>
      [kept && this.#first[way](kept.path), other && this.#second[way](other.path)].filter(
        (range) => !!range,
      )
    const lines = rangesBy('linesOf')
    const ranges = united(lines.length > 0 ? lines : rangesBy('partOf'))
    const value = other?.value
    this.doubts.push({
      kind: 'disputed',
      message,
      path,
      ranges,
      ...(value !== undefined && { value }),
    })
    this.agreement.disputed += Math.max(countOf(kept?.value), countOf(value))
    const hasOnlyOtherLines = other && !(kept && this.#first.recordOf(kept.path).range)
    const record = hasOnlyOtherLines ? this.#second.recordOf(other.path) : undefined
    if (record?.isItem && record.range) this.offered.push(record.range)
  }

  /** Whether the second model may lack a value only because it failed at a part. */
  #mayBeUnread(path: Path): boolean {
    if (this.#unread.length === 0) return false
    if (!this.#first.recordOf(path).isItem) return true
    const lines = this.#first.linesOf(path) ?? this.#first.partOf(path)
    return this.#unread.some((range) => overlap(range, lines))
  }
}

/** Takes lines that a dispute offers a record for out of the other doubts, so that it is added only once. */
function withoutLines(doubts: RawDoubt[], offered: Range[]): RawDoubt[] {
  const lines = united(offered)
  const starts = lines.map(([start]) => start)
  return doubts.flatMap((doubt) => {
    if (doubt.kind !== 'skipped' && !doubt.lacksRecords) return doubt
    const ranges = doubt.ranges.filter(
      (range) => !overlap(lines[indexAt(starts, range[1] - 1)], range),
    )
    return ranges.length > 0 ? { ...doubt, ranges } : []
  })
}

function isBlank(value: unknown): boolean {
  return countOf(value) === 0
}

/** How many plain values that say something a value is, or holds. */
function countOf(value: unknown): number {
  if (!isContainer(value)) return Number(value != null && String(value).trim() !== '')
  return Object.values(value).reduce((count, member) => count + countOf(member), 0)
}
