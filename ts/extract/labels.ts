// Holds a number outside any list against the line that prints its field's name, as "Total 1,250.00".
import { addTo } from '../data/lists.js'
import type { Range } from '../wasm/evidence-places.js'
import type { RawDoubt } from './doubts.js'
import type { PlacedValue, Placing } from './placing.js'

/** A label may go on for this many words after a field's name, as "Closing balance" does for `closing`. */
const MAX_FURTHER_WORDS = 2

/** A few words that open a cell, and the numbers that end it or fill the next cells. */
const LABELLED = new RegExp(
  [
    String.raw`(?<![\p{L}\p{N}] ?)(\p{L}{1,30}(?: \p{L}{1,30}){0,4})`,
    String.raw`[^\p{L}\p{N}\r\n]{0,200}(?:[A-Z]{2,3} ?)?`,
    String.raw`(\d(?:[\d.,'’ \u00a0\t|\p{Sc}()]{0,200}\d)?)`,
    String.raw`(?=\)?-? ?(?:[A-Z]{2,3}|\p{Sc})?\*{0,2}(?: ?$| ?\||\t| {2}))`,
  ].join(''),
  'gmu',
)

interface LabelledLine {
  range: Range
  /** The digits of each number. One with spaces, as "1 250,00", is there whole and in pieces. */
  numbers: string[]
}

/** Digits without the zeros at their ends, so that 1250 is also "1,250.00", its cents and its negative. */
const significant = (number: string) => number.replace(/\D/g, '').replace(/^0+|(?<!0)0+$/g, '')

const wordsOf = (name: string) =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? []

/**
 * The numbers whose field's name is printed only beside other numbers. One that is printed elsewhere
 * may be right, as a `total` under "Amount due" is, so it needs to be swapped with another field.
 */
export function mislabelled({ records }: Placing, text: string): RawDoubt[] {
  const nameOf = ({ path }: PlacedValue) => wordsOf(String(path.at(-1) ?? '')).join(' ')
  const values = records
    .flatMap(({ isItem, values }) => (isItem ? [] : values))
    .filter(({ text, isNumber }) => (isNumber || /^-?\d+\.\d+$/.test(text)) && significant(text))
  if (values.length === 0) return []
  const lines = labelledLines(text, new Set(values.map(nameOf)))

  const printed = new Map([...lines].map(([name, all]) => [name, printedOn(all)]))
  const unfit = values.filter((it) => printed.get(nameOf(it))?.has(digitsOf(it)) === false)
  const lacking = new Set(unfit.map(nameOf))
  const wanted = new Set([...lacking].flatMap((name) => [...(printed.get(name) ?? [])]))
  return unfit
    .filter((value) => !value.places?.length || wanted.has(digitsOf(value)))
    .map((value) => ({
      kind: 'apart',
      message: "The source prints this field's name beside another number.",
      path: value.path,
      ranges:
        lines
          .get(nameOf(value))
          ?.slice(-1)
          .map(({ range }) => range) ?? [],
      isAside: true,
    }))
}

/** A sum such as 0.1 + 0.2 has noise in its last digits. */
function digitsOf({ text }: PlacedValue): string {
  return significant(Number(text).toExponential(13).replace(/e.*/, ''))
}

/** The significant digits of each number on some lines, and of their sum, as of each page's total. */
function printedOn(lines: LabelledLine[]): Set<string> {
  const sum = lines.reduce((sum, { numbers }) => sum + Number(numbers.at(-1)), 0)
  return new Set([...lines.flatMap(({ numbers }) => numbers), String(sum)].map(significant))
}

function labelledLines(text: string, names: Set<string>): Map<string, LabelledLine[]> {
  const lines = new Map<string, LabelledLine[]>()
  for (const { 0: whole, 1: label = '', 2: cells = '', index } of text.matchAll(LABELLED)) {
    const words = wordsOf(label)
    for (let further = 0; further <= MAX_FURTHER_WORDS && further < words.length; further++) {
      const name = words.slice(0, words.length - further).join(' ')
      if (!names.has(name)) continue
      const numbers = [/\d[\d.,'’]*/g, /\d(?:[\d.,'’]|\s(?=\d{3}))*/g]
        .flatMap((number) => cells.match(number) ?? [])
        .map((number) => number.replace(/\D/g, ''))
      addTo(lines, name, { range: [index, index + whole.length], numbers })
    }
  }
  return lines
}
