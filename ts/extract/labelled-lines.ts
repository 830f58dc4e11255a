// Finds the numbers and dates that a text prints after a label, as in "Total 1,250.00".
import type { Range } from '../wasm/evidence-places.js'
import { type Name, nameOf } from './names.js'

/** A few words that open a cell, as "Total (EUR)". They end before a pattern, if one is given. */
const labelBefore = (end = '(?!)') =>
  String.raw`(?<![\p{L}\p{N}] ?)(?<label>\p{L}{1,30}(?:[ -](?!${end})\p{L}{1,30}){0,4}(?: ?\(\p{L}{1,12}\))?)`

/** What may stand between a label and its amount: "19%", "(19%)" or "as at 31 March 2025". */
const RATE = String.raw`\(?(?:@ ?)?\d[\d.,]{0,5} ?%\)?`
const DAY = String.raw`(?:\p{L}{2,3} ){0,2}(?:\d{1,4}[./-]\d\d?[./-]\d{1,4}|\d\d?\.? \p{L}{3,9}(?: \d{4}|(?! \d{4}(?![.,]\d)))|\p{L}{3,9} \d\d?, \d{4})`

/**
 * A label, and the numbers that end its cell or fill the next cells. A currency may follow, but no
 * other unit, since an answer may convert "1.5 hrs".
 */
const WITH_NUMBERS = new RegExp(
  [
    labelBefore(DAY),
    `(?: (?<aside>${RATE}|${DAY})(?=[:*|\\s]))?`,
    String.raw`[^\p{L}\p{N}\r\n]{0,200}(?:[A-Z]{2,3} ?)?`,
    String.raw`(?<printed>\d(?:[\d.,'’ \u00a0\t|\p{Sc}()]{0,200}\d)?)`,
    String.raw`(?=\)?-? ?(?:[A-Z]{2,3}|[\p{Sc}円元원]|kr\.?|zł|Kč|Ft)?\*{0,2}(?: ?$| ?\||\t| {2}))`,
  ].join(''),
  'gmu',
)

/** A label, and a short text with a digit that ends its cell. Only a colon or a gap parts it from a word. */
const WITH_TEXT = new RegExp(
  [
    labelBefore(),
    String.raw`(?:\.?\*{0,2}(?: ?[:|\t#]| {2})[ \t|*#]{0,200}|\.? (?=\d))`,
    String.raw`(?<printed>(?:\p{L}{1,12}\.?[ /-]?)?\d(?:[ ,./:-]{0,2}[\p{L}\d]){0,30}?)`,
    String.raw`(?=\*{0,2}(?:\.? ?$| ?\||\t| {2}))`,
  ].join(''),
  'gmu',
)

/** The label that a text ends with, perhaps before a currency's code. */
const LAST_LABEL = new RegExp(
  String.raw`${labelBefore('[A-Z]{3} ?$')}[^\p{L}\p{N}]+(?:[A-Z]{3} ?)?$`,
  'u',
)
/** How far before a value its label is looked for. */
const MAX_LABEL_DISTANCE = 160

/** The label right before an offset, on its line or above it. */
export function labelAt(text: string, offset: number): string | undefined {
  const before = text.slice(Math.max(0, offset - MAX_LABEL_DISTANCE), offset)
  return LAST_LABEL.exec(before)?.groups?.label
}

export interface LabelledLine {
  label: string
  name: Name
  /** What follows the label. */
  printed: string
  /** A rate or a day between the two. */
  aside: string
  range: Range
}

export const labelledNumbers = (text: string) => labelledBy(WITH_NUMBERS, text)
export const labelledTexts = (text: string) => labelledBy(WITH_TEXT, text)

function labelledBy(pattern: RegExp, text: string): LabelledLine[] {
  const names = new Map<string, Name>()
  return Array.from(text.matchAll(pattern), ({ 0: whole, groups = {}, index }) => {
    const { label = '', printed = '', aside = '' } = groups
    const name = names.get(label) ?? nameOf(label)
    names.set(label, name)
    return { label, name, printed, aside, range: [index, index + whole.length] }
  })
}

/** The digits of each number of a line. One with spaces, as "1 250,00", is there whole and in pieces. */
export function numbersOf({ aside, printed }: LabelledLine): string[] {
  return [/\d[\d.,'’]*/g, /\d(?:[\d.,'’]|\s(?=\d{3}))*/g]
    .flatMap((number) => `${aside};${printed}`.match(number) ?? [])
    .map((number) => number.replace(/\D/g, ''))
}

/** The last number of a line, without its sign. */
export function amountOf({ printed }: LabelledLine): number {
  return sizeOf(printed.match(/\d(?:[\d.,'’]|\s(?=\d{3}))*/g)?.at(-1) ?? '')
}

/** An amount without its sign. One or two last digits after a point or a comma are its decimals. */
export function sizeOf(amount: string): number {
  const decimals = /[.,](\d\d?)\D*$/.exec(amount)?.[1]?.length ?? 0
  return Number(amount.replace(/\D/g, '')) / 10 ** decimals
}
