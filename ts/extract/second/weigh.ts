// What the source says where two readings differ.
import type { Path } from '../../data/issue.js'
import type { PlacedRecord, PlacedValue } from '../placing.js'
import { overlap, type ReadingPlaces } from './places.js'

/** A text of this many words that is copied from nowhere is taken to be freely worded. */
const MIN_WORDS_OF_WORDING = 4

/** `01/02/2018`, whose day and month only its source can tell apart. */
const AMBIGUOUS_DATE = /^\d\d?([/.-])\d\d?\1\d\d/

/** Weighs the values of a second reading against the source, and against the first's. */
export class Scales {
  readonly #first: ReadingPlaces
  readonly #second: ReadingPlaces
  /** For each field, how many more of its values stand at their records than do not. */
  readonly #copied = new Map<string, number>()
  readonly #choices = new Set<unknown>()
  readonly #words = new Intl.Segmenter('en', { granularity: 'word' })

  constructor(first: ReadingPlaces, second: ReadingPlaces, jsonSchema: string) {
    this.#first = first
    this.#second = second
    for (const { draft } of [first, second]) {
      const fields = new Map<number, string>()
      for (const record of draft.placing.records) {
        for (const value of record.values.filter(({ text }) => text.trim())) {
          const field = fields.get(value.field) ?? fieldOf(value.path)
          fields.set(value.field, field)
          this.#copied.set(field, (this.#copied.get(field) ?? 0) + (stands(value, record) ? 1 : -1))
        }
      }
    }
    JSON.parse(jsonSchema, (key, value) => {
      if (key === 'const' || key === 'enum')
        for (const choice of [value].flat()) this.#choices.add(choice)
      return value
    })
  }

  /** Whether one reading copies such a date as it is printed, and the other's stands on that very date. */
  isOneDate(path: Path, otherPath: Path): boolean {
    const [kept, other] = [this.#first.valueIn(path), this.#second.valueIn(otherPath)]
    const isCopyOf = (copy?: PlacedValue, read?: PlacedValue) =>
      AMBIGUOUS_DATE.test(copy?.text ?? '') &&
      !!copy?.places?.some(
        ([start, end, isExact]) =>
          isExact && read?.places?.some(([from, to]) => from === start && to === end),
      )
    return isCopyOf(kept, other) || isCopyOf(other, kept)
  }

  /** Whether two texts are a model's own words, such as summaries, and differ in no figure. */
  isWording(path: Path, kept: unknown, other: unknown): boolean {
    if (typeof kept !== 'string' || typeof other !== 'string') return false
    if (!kept.trim() || !other.trim() || this.#isCopied(path)) return false
    if (this.#choices.has(kept) || this.#choices.has(other)) return false
    const isLong = (text: string) =>
      [...this.#words.segment(text)].filter(({ isWordLike }) => isWordLike).length >=
      MIN_WORDS_OF_WORDING
    const hasOwnFigure = (text: string, rival: string) =>
      figuresIn(text).some((figure) => !figuresIn(rival).includes(figure))
    return (
      (isLong(kept) || isLong(other)) && !(hasOwnFigure(kept, other) && hasOwnFigure(other, kept))
    )
  }

  /** Whether the source bears out the first reading's value, and speaks against the second's. */
  refutesValue(path: Path, otherPath: Path, isKeptBlank: boolean): boolean {
    const other = this.#second.valueIn(otherPath)
    if (!other?.text.trim() || !this.#isCopied(otherPath)) return false
    const places = other.places ?? []
    // A blank cell may rightly be filled from another record's lines.
    if (isKeptBlank) return places.length === 0
    const [kept, record] = [this.#first.valueIn(path), this.#first.recordOf(path)]
    if (!kept || !stands(kept, record) || restates(other, kept)) return false
    if (stands(other, this.#second.recordOf(otherPath))) return false
    // A value from a heading or a footnote may well be the right one.
    return places.every(([start]) => {
      const lines = this.#first.linesAt(start)
      return !!lines && !overlap(lines, record.range)
    })
  }

  /** Whether a record has no lines, and has a value that should be copied and is printed nowhere. */
  refutesRecord({ range, values }: PlacedRecord): boolean {
    return (
      !range &&
      values.some(
        ({ path, text, places }) => text.trim() && !places?.length && this.#isCopied(path),
      )
    )
  }

  #isCopied(path: Path): boolean {
    return (this.#copied.get(fieldOf(path)) ?? -1) >= 0
  }
}

/** The items of a list share their fields. */
function fieldOf(path: Path): string {
  return JSON.stringify(path.map((step) => (typeof step === 'number' ? 0 : step)))
}

/** A field outside the lists has no lines of its own, so any place will do. */
function stands({ own, places = [] }: PlacedValue, { isItem }: PlacedRecord): boolean {
  return isItem ? own !== undefined : places.length > 0
}

/**
 * Whether a value may be what a printed one means: -80 for 80, 0.06 for 6, or "Dover Equipment
 * Rental" for "Dover Equipment", if the source has that name too.
 */
function restates(other: PlacedValue, printed: PlacedValue): boolean {
  const [said, seen] = [other, printed].map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, '')
      .replace(/^0+|0+$/g, ''),
  ) as [string, string]
  const isText = !other.isNumber && !/^\d+$/.test(said)
  return said === seen || (isText && Number(other.places?.length) > 0 && said.includes(seen))
}

function figuresIn(text: string): string[] {
  return (text.match(/\d+(?:[.,]\d+)*/g) ?? []).map((figure) =>
    figure.replace(/[.,]0{1,2}$|\D/g, ''),
  )
}
