// Holds a value outside any list against the line that prints its field's name, as "Total 1,250.00".
import { addTo } from '../data/lists.js'
import { readLikeness } from '../wasm/evidence-values.js'
import type { RawDoubt } from './doubts.js'
import {
  amountOf,
  type LabelledLine,
  labelledNumbers,
  labelledTexts,
  numbersOf,
} from './labelled-lines.js'
import {
  areCounterparts,
  includesName,
  isSameName,
  keyOf,
  type Name,
  nameOf,
  shapeOf,
  spellingOf,
} from './names.js'
import type { PlacedValue, Placing } from './placing.js'

/** A label may go on for this many words after a field's name, as "Closing balance" does for `closing`. */
const MAX_FURTHER_WORDS = 2
/** The most labelled lines from a subtotal to its total. */
const MAX_ADDENDS = 8
/** A value under more labels than this tells none from another. */
const MAX_LABELS = 16
/** What may make an amount negative, from its label to just after it on its line. */
const SIGN_MARK = /^.*(?:[-−–(▲△]|\d ?[CDO][RD]?\b)/

/** A value outside any list. Its `sense` is shared by the lines that print it. */
interface NamedValue extends PlacedValue {
  name: Name
  sense: string
}

/** The labelled lines of a source, and an answer's values of the same kind: numbers, or dates and codes. */
interface LabelledValues {
  areAmounts: boolean
  lines: LabelledLine[]
  values: NamedValue[]
  senseOf: (line: LabelledLine) => string
  /** Whether no line with a value's name prints it, not even as a rate or in a sum. */
  isUnfit: (value: NamedValue) => boolean
}

/** The values whose field's name is printed only beside other values. */
export function mislabelled({ records }: Placing, text: string): RawDoubt[] {
  const all = records.flatMap(({ isItem, values }) => (isItem ? [] : values))
  const isAmount = ({ text, isNumber }: PlacedValue) => isNumber || /^-?\d+\.\d+$/.test(text)
  const named = (value: PlacedValue, sense: string) => {
    return { ...value, name: nameOf(keyOf(value.path)), sense }
  }
  const amounts = all
    .filter((it) => isAmount(it) && significant(it.text))
    .map((it) => named(it, Math.abs(Number(it.text)).toFixed(2)))
  const texts = all
    .filter((it) => !isAmount(it) && /\d/.test(it.text) && it.places?.length)
    .map((it) => {
      const [start, end] = it.places?.[0] ?? []
      return named(it, senseOfText(text.slice(start, end)))
    })
  const numbers = amounts.length > 0 ? labelledNumbers(text) : []
  const unfit = unfitNumbers(amounts, numbers)
  const taken = [
    ...takenFromOtherLabels({
      areAmounts: true,
      lines: numbers,
      values: amounts,
      senseOf: (line) => amountOf(line).toFixed(2),
      isUnfit: (value) => unfit.has(value),
    }),
    ...takenFromOtherLabels({
      areAmounts: false,
      lines: texts.length > 0 ? labelledTexts(text) : [],
      values: texts,
      senseOf: ({ printed }) => senseOfText(printed),
      isUnfit: () => false,
    }),
  ]
  const byPath = new Map(taken.map((doubt) => [doubt.path, doubt]))
  for (const [value, { line, isSwapped }] of unfit) {
    // One that is printed elsewhere may be right, as a `total` under "Amount due" is.
    if (byPath.has(value.path) || (value.places?.length && !isSwapped)) continue
    const message = `The source prints this field's name beside another number: "${line.label}" has ${line.printed}.`
    byPath.set(value.path, doubtAt(value, line, message))
  }
  for (const doubt of negatedWholes(amounts, numbers, text)) byPath.set(doubt.path, doubt)
  return all.flatMap(({ path }) => byPath.get(path) ?? [])
}

/** A negative `total` below a positive `subtotal`, where neither is printed with a sign. */
function negatedWholes(values: NamedValue[], lines: LabelledLine[], text: string): RawDoubt[] {
  const fields = new Map(values.map((it) => [spellingOf(it.name), it]))
  const unsignedOn = (line: LabelledLine) => {
    const value = fields.get(spellingOf(line.name))
    if (value?.sense !== amountOf(line).toFixed(2)) return undefined
    const [start, end] = line.range
    return SIGN_MARK.test(text.slice(start + line.label.length, end + 4)) ? undefined : value
  }
  return lines.flatMap((whole, at): RawDoubt[] => {
    const value = unsignedOn(whole)
    if (!value?.text.startsWith('-')) return []
    const part = lines
      .slice(Math.max(0, at - MAX_ADDENDS), at)
      .find((it) => endsWith(it.name, whole.name) && Number(unsignedOn(it)?.text) > 0)
    if (!part) return []
    const message = `This number is negative, though "${whole.label}" is printed with no sign, as "${part.label}" is.`
    return [{ ...doubtAt(value, whole, message), kind: 'sign' }]
  })
}

function doubtAt({ path }: PlacedValue, { range }: LabelledLine, message: string): RawDoubt {
  return { kind: 'apart', message, path, ranges: [range], isAside: true }
}

/** "3 March 2025" and "2025-03-03" have one sense. */
function senseOfText(text: string): string {
  return String(readLikeness({ text, isNumber: false, style: 0 }).likeness)
}

/** Digits without the zeros at their ends, so that 1250 is also "1,250.00", its cents and its negative. */
const significant = (number: string) => number.replace(/\D/g, '').replace(/^0+|(?<!0)0+$/g, '')

/** A sum such as 0.1 + 0.2 has noise in its last digits. */
function digitsOf({ text }: PlacedValue): string {
  return significant(Number(text).toExponential(13).replace(/e.*/, ''))
}

/** The significant digits of each number on some lines, and of their sum, as of each page's total. */
function printedOn(lines: LabelledLine[]): Set<string> {
  const numbers = lines.map(numbersOf)
  const sum = numbers.reduce((sum, all) => sum + Number(all.at(-1)), 0)
  return new Set([...numbers.flat(), String(sum)].map(significant))
}

/**
 * The numbers that no line with their field's name prints, each with the last such line, and with
 * whether it is printed at the name of another such field, while a field has the number of that line.
 */
function unfitNumbers(values: NamedValue[], all: LabelledLine[]) {
  const names = new Set(values.map(({ name }) => spellingOf(name)))
  const lines = new Map<string, LabelledLine[]>()
  for (const line of all) {
    const { length } = line.name
    for (let further = 0; further <= MAX_FURTHER_WORDS && further < length; further++) {
      const name = spellingOf(line.name.slice(0, length - further))
      if (names.has(name)) addTo(lines, name, line)
    }
  }
  const printed = new Map([...lines].map(([name, all]) => [name, printedOn(all)]))
  const unfit = values.filter((it) => printed.get(spellingOf(it.name))?.has(digitsOf(it)) === false)
  const lacking = new Set(unfit.map(({ name }) => spellingOf(name)))
  const wanted = new Set([...lacking].flatMap((name) => [...(printed.get(name) ?? [])]))
  const held = new Set(values.map(digitsOf))
  return new Map(
    unfit.map((value) => {
      const line = lines.get(spellingOf(value.name))?.at(-1) as LabelledLine
      const isTaken = numbersOf(line).some((number) => held.has(significant(number)))
      return [value, { line, isSwapped: isTaken && wanted.has(digitsOf(value)) }]
    }),
  )
}

/** The values that stand under a label which is shown not to be theirs, while their own has another. */
function takenFromOtherLabels(labelled: LabelledValues): RawDoubt[] {
  const { areAmounts, lines, values, senseOf, isUnfit } = labelled
  const lastNamed = new Map(lines.map(({ name }, at) => [spellingOf(name), at]))
  const sought = values.filter(({ name }) => lastNamed.has(spellingOf(name)))
  if (sought.length === 0) return []
  const bySense = new Map<string, number[]>()
  for (const [at, line] of lines.entries()) addTo(bySense, senseOf(line), at)
  const fields = new Map(values.map((it) => [spellingOf(it.name), it]))

  return sought.flatMap((value): RawDoubt[] => {
    const ownAt = lastNamed.get(spellingOf(value.name)) as number
    const own = lines[ownAt] as LabelledLine
    const usedAt = bySense.get(value.sense) ?? []
    if (usedAt.length > MAX_LABELS) return []
    const labels = usedAt.map((at) => (lines[at] as LabelledLine).name)
    if (labels.some((name) => isSameName(name, value.name))) return []
    // "Grand total" names a `total`. So does "Sub total", which only its place tells from that.
    const isNamed = labels.some((name) => includesName(name, value.name))
    const isAllAbove = usedAt.every((at) => at < ownAt)
    for (const at of usedAt) {
      const used = lines[at] as LabelledLine
      const isComparable = areAmounts
        ? !numbersOf(own).includes(numbersOf(used).at(-1) ?? '')
        : shapeOf(used.printed) === shapeOf(own.printed)
      if (!isComparable) continue
      const owner = fields.get(spellingOf(used.name))
      const isSwapped = owner?.sense === senseOf(own)
      const isRepeated = owner?.sense === value.sense
      const isPart = areAmounts && isAllAbove && isPartOf(lines, at, ownAt)
      // "Total payable" may be the `totalAmount`, if it is "Total amount" with a tax.
      const isLater = areAmounts && addsUp(lines, ownAt, at)
      const isAlike = areCounterparts(used.name, value.name) || endsWith(value.name, used.name)
      const isAnothers = isAlike ? isRepeated || !isLater : isRepeated && !isLater && isUnfit(value)
      if (!isSwapped && !isPart && (isNamed || !isAnothers)) continue
      const message = `\`${keyOf(value.path)}\` is taken from "${used.label}", though "${own.label}" is printed beside ${own.printed}.`
      const misnamed = { used: used.name, isMixedUp: isSwapped || isRepeated }
      return [{ ...doubtAt(value, own, message), misnamed }]
    }
    return []
  })
}

/** As "Subtotal" ends with "Total", and "Due date" with "Date". */
const endsWith = (name: Name, end: Name) => spellingOf(name).endsWith(spellingOf(end))

/** Whether a line is a step on the way to a later one, as "Subtotal" or "Net" is to "Total". */
function isPartOf(lines: LabelledLine[], from: number, to: number): boolean {
  const [part, whole] = [lines[from], lines[to]] as [LabelledLine, LabelledLine]
  const isCompound = endsWith(part.name, whole.name)
  if (amountOf(part) < amountOf(whole)) {
    return (isCompound && to - from <= MAX_ADDENDS) || addsUp(lines, from, to)
  }
  // "Subtotal" less a discount is the total, but "Grand total" less its tax is only that of a section.
  return isCompound && part.name.length === 1 && addsUp(lines, from, to)
}

/** Whether the lines between two, each added or taken away, lead from the first to the last. */
function addsUp(lines: LabelledLine[], from: number, to: number): boolean {
  if (to - from < 2 || to - from > MAX_ADDENDS) return false
  const [first = 0, ...steps] = lines.slice(from, to + 1).map(amountOf)
  const last = steps.pop() as number
  const sums = steps.reduce(
    (sums, step) => sums.flatMap((sum) => [sum + step, sum - step]),
    [first],
  )
  return sums.some((sum) => Math.abs(sum - last) < 0.005)
}
