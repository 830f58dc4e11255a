import type { Path } from '../data/issue.js'
import { BOOLEAN, checkOptions } from '../options/check-options.js'
import type { FoundDoubt, Range } from '../wasm/evidence-places.js'
import { clipped } from './clipped.js'
import { lostDirections, reversedSigns } from './directions.js'
import type { Box } from './document.js'
import { underOtherHeadings } from './headings.js'
import { mislabelled } from './labels.js'
import { includesName, type Name, nameOf } from './names.js'
import { type PlacedRecord, type Placing, placeAnswers } from './placing.js'
import { inOtherSections } from './sections.js'
import { inOtherColumns } from './sibling-columns.js'
import { documentOf, JoinedSource, pagesOf, type Source, type SourceSpan } from './source.js'
import { swappedFields, swappedLists } from './swaps.js'
import { headedTables } from './tables.js'
import { unclearDoubtsOf } from './unclear.js'
import { checkSize, isContainer } from './walk.js'

/** Something in an answer, or missing from it, that a person should look at. */
export interface Doubt {
  /**
   * - `skipped`: lines that look like the records' lines, and hold none.
   * - `apart`: a value that is absent from its record's lines, though other records have it there, or that
   *   is under another heading or label than its field's.
   * - `sign`: an amount whose sign goes against its printed mark, its column or the running balance.
   * - `doubled`: a record on the same lines as another.
   * - `unplaced`: a record that stands nowhere.
   * - `cut`: a value that ends where the text shown to the model ended.
   * - `disputed`: two parts, or two readings, disagree.
   * - `empty-page`: a page with no text, or a document's page that was only partly read.
   * - `unclear`: a place in a document whose text may differ from what its page shows.
   * - `failed-check`: an issue of `validateOutput` or `grounded` that remains after the model was asked again.
   */
  kind:
    | 'skipped'
    | 'apart'
    | 'sign'
    | 'doubled'
    | 'unplaced'
    | 'cut'
    | 'disputed'
    | 'empty-page'
    | 'unclear'
    | 'failed-check'
  message: string
  /** The value or record in the answer. For `skipped`, the list that lacks a record. */
  path?: Path
  /** Where to look in the source. For `skipped`, one span for each record that seems to be missing. */
  spans: SourceSpan[]
  /** If the source is a document, where the spans stand on its pages: a box for each line. */
  boxes?: Box[]
  /** For `disputed`, the reading that was not kept, unless that has nothing here. */
  value?: unknown
}

/** A doubt whose places are still ranges of the joined text. */
export interface RawDoubt extends Omit<Doubt, 'spans' | 'boxes'> {
  ranges: Range[]
  /** Whether each range counts as a record that the answer lacks. */
  lacksRecords?: boolean
  /** Whether its lines have a reason to hold no record, so that they are not asked for again. */
  isAside?: boolean
  /**
   * For a value from another column or label than has its field's name: the one that was used, and
   * whether that belongs to another field. If not, the schema may have meant it.
   */
  misnamed?: { used: Name; isMixedUp: boolean }
}

/** Beside fields that were filled in, an empty list may be right though the source has a short table. */
const MIN_ROWS_OF_A_LOST_TABLE = 10
/** The most characters of a line that a message quotes. */
const MAX_QUOTED = 80

const MESSAGES: Record<Exclude<FoundDoubt['kind'], 'sum' | 'oneSide' | 'otherSide'>, string> = {
  reversedTotal: 'This number is printed with the other sign, and the rows lead there too:',
  aside:
    'These lines look like records of this list, but seem to be totals, notes or copies. The answer has none for them.',
  leftEmpty: 'This record leaves a field empty, though its line seems to print a value for it.',
  skipped: 'These lines look like records of this list, and the answer has none for them.',
  skippedTable: 'The answer has no records, and the source seems to hold a table.',
  apart: "This value is not on its record's lines, where other records have theirs.",
  misfiled: 'This record is not under the record that holds it, where the others are under theirs.',
  wrongSign:
    'By its printed mark, its column or the running balance, this amount should have the other sign, to fit those of the other records.',
  wrongColumn:
    "This field's numbers are not printed on their records' lines, though each line holds an amount that no field took. This is the first of them.",
  balance: 'This is the running balance, where the other records have the amount that changes it.',
  doubled: 'This record stands on the same lines as another.',
  unplaced: 'This record stands nowhere in the source.',
  unplacedList:
    'The records of this list are not copied from the source, so nothing shows whether one is missing, doubled or invented.',
}

/**
 * Checks a value from anywhere against its source, with no model. With `exhaustive: false`, the value
 * is meant to hold only some of the source's records.
 *
 * @throws {ConfigError} If the source is not text, or either argument is past a limit.
 */
export function findDoubts(
  value: unknown,
  source: Source,
  options: { exhaustive?: boolean | undefined } = {},
): Doubt[] {
  checkOptions(options, { exhaustive: BOOLEAN }, 'findDoubts()')
  const joined = new JoinedSource(source)
  checkSize(value)
  const placing = placeAnswers(joined.text, [value], { wantsDoubts: true })
  return withSpans(doubtsOf(placing, value, joined.text, options), joined, source)
}

interface DoubtSettings {
  exhaustive?: boolean | undefined
  /** Whether the schema forbids a negative number at a path. */
  takesNoSign?: (path: Path) => boolean
  /** What the schema says of the field at a path. */
  describe?: (path: Path) => string
}

/** The doubts about an answer that is placed in a text. */
export function doubtsOf(
  placing: Placing,
  answer: unknown,
  text: string,
  { exhaustive = true, takesNoSign = () => false, describe = () => '' }: DoubtSettings,
): RawDoubt[] {
  const { lost, unsigned } = lostDirections(placing, answer, takesNoSign)
  // 5 has no place in "-5.00", but is right if another field says that it is paid out.
  const keyOf = ({ record, value }: FoundDoubt) => `${record} ${value}`
  const isRight = new Set(unsigned.map(keyOf))
  const tables = headedTables(placing, text)
  const byName = [
    ...tables.flatMap(underOtherHeadings),
    ...swappedFields(placing, text),
    ...mislabelled(placing, text),
    ...swappedLists(placing, tables, text),
    ...inOtherSections(placing, tables, text),
    ...inOtherColumns(placing, text),
  ]
  const named = unlessDescribed(byName, describe)
  // A value has one `apart` doubt, and one that names its heading says the most.
  const paths = new Set(named.map(({ path }) => path))
  const doubts = placing.doubts.filter((it) => {
    const { values } = placing.records[it.record] as PlacedRecord
    const { path = [], text } = values[it.value] ?? {}
    if (it.kind === 'apart') return !isRight.has(keyOf(it)) && !paths.has(path)
    // Of two fields that share a column, the headings tell which is wrong.
    if (it.kind === 'wrongColumn')
      return !values.some((one) => one.text === text && paths.has(one.path))
    return it.kind !== 'reversedTotal' || !takesNoSign(path)
  })
  return [
    ...worded({ ...placing, doubts }, answer, text, exhaustive),
    ...lost,
    ...reversedSigns(placing),
    ...named.filter(({ path }) => paths.delete(path)),
    ...clipped(tables),
  ]
}

/** A description may ask for the heading that was used, though "Gross less tax" may also explain `net`. */
function unlessDescribed(doubts: RawDoubt[], describe: (path: Path) => string): RawDoubt[] {
  const described = new Map<string, Name>()
  return doubts.flatMap((doubt) => {
    const { misnamed, path = [] } = doubt
    if (!misnamed) return doubt
    const field = JSON.stringify(path.filter((step) => typeof step === 'string'))
    const words = described.get(field) ?? nameOf(describe(path))
    described.set(field, words)
    if (!includesName(words, misnamed.used)) return doubt
    return misnamed.isMixedUp ? { ...doubt, misnamed: { ...misnamed, isMixedUp: false } } : []
  })
}

/** The doubts that the core found, in the answer's terms. */
function worded(
  { doubts, records, values: all }: Placing,
  answer: unknown,
  text: string,
  exhaustive: boolean,
): RawDoubt[] {
  return doubts.flatMap(({ kind, record, value, ranges }): RawDoubt[] => {
    if (kind === 'sum' || kind === 'oneSide' || kind === 'otherSide') return []
    const { path: ofRecord, values } = records[record] as PlacedRecord
    const [path, message] = [values[value]?.path ?? ofRecord, MESSAGES[kind]]
    const list = path.slice(0, -1)
    if (kind === 'unplacedList') return [{ kind: 'unplaced', message, path: list, ranges }]
    if (kind === 'wrongSign') return [{ kind: 'sign', message, path, ranges }]
    if (kind === 'reversedTotal') {
      const line = text.slice(...(ranges[0] as Range)).replace(/\s+/g, ' ')
      return [{ kind: 'sign', message: `${message} "${line.slice(0, MAX_QUOTED)}".`, path, ranges }]
    }
    if (kind === 'balance' || kind === 'wrongColumn')
      return [{ kind: 'apart', message, path, ranges, isAside: true }]
    if (kind === 'misfiled' || kind === 'leftEmpty')
      return [{ kind: 'apart', message, path, ranges }]
    const [isAside, isTable] = [kind === 'aside', kind === 'skippedTable']
    if (kind !== 'skipped' && kind !== 'aside' && kind !== 'skippedTable')
      return [{ kind, message, path, ranges }]
    const lacking = isTable ? emptyListIn(answer) : list
    if (!exhaustive || !lacking) return []
    const isShort = all.length > 0 && ranges.length < MIN_ROWS_OF_A_LOST_TABLE
    const lacksRecords = isTable ? !isShort : !isAside
    return [{ kind: 'skipped', message, path: lacking, ranges, lacksRecords, isAside }]
  })
}

/** Doubts in the source's own terms, followed by those about its pages. */
export function withSpans(doubts: RawDoubt[], joined: JoinedSource, source: Source): Doubt[] {
  const placed = doubts.map((raw) => {
    const { ranges, lacksRecords: _lacks, isAside: _isAside, misnamed: _misnamed, ...doubt } = raw
    return { ...doubt, ...joined.located(ranges.flatMap((range) => joined.spansOf(...range))) }
  })
  const empty = (typeof source === 'string' ? [] : pagesOf(source)).flatMap(
    (page, index): Doubt[] => {
      const { isBlank, isPartlyRead } = documentOf(source)?.layouts[index] ?? {}
      const hasText = /\S/.test(page)
      if (hasText ? !isPartlyRead : isBlank) return []
      const message = hasText
        ? 'Part of this page was not read: a picture that may hold writing, or some garbled text. If it is more than a logo or a signature, it needs OCR.'
        : 'This page has no text. If it is a scan, it needs OCR.'
      return [{ kind: 'empty-page', message, ...joined.located([[0, page.length, index]]) }]
    },
  )
  return [...placed, ...empty, ...unclearDoubtsOf(documentOf(source))]
}

function emptyListIn(value: unknown): Path | undefined {
  if (Array.isArray(value)) return value.length === 0 ? [] : undefined
  for (const [key, member] of isContainer(value) ? Object.entries(value) : []) {
    const path = emptyListIn(member)
    if (path) return [key, ...path]
  }
  return undefined
}
