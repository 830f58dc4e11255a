// From what a person types to a value. Like a model's reply, it is taken only if it has one reading.

import { isContainer } from '../../../output/values.js'

/** What a field is to hold. `absent` leaves its key out. */
export type ValueType = 'text' | 'number' | 'date' | 'boolean' | 'null' | 'json' | 'absent'

/** A value, or why there is none, with the values that may have been meant. */
export type Typed = { value: unknown } | { problem: string; offers?: (string | number)[] }

const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i

/** In much of the world, `1.250` is over a thousand. */
const POINT_OR_THOUSANDS = /^-?[1-9]\d{0,2}\.\d{3}$/

/** For each decimal mark, digits that are grouped by the other: `1,250.00`, `12,34,567`, `1 250,5`. */
const WRITTEN_NUMBERS = [
  /^(-?)(\d*|[1-9]\d{0,2}(?:[,' ]\d{2,3})*[,' ]\d{3})(?:\.(\d+))?$/,
  /^(-?)(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?$/,
]

export function typeOf(value: unknown): ValueType {
  if (value === undefined) return 'absent'
  if (value === null) return 'null'
  if (isContainer(value)) return 'json'
  if (typeof value === 'string') return isDay(value) ? 'date' : 'text'
  return typeof value === 'number' ? 'number' : 'boolean'
}

export function readTyped(text: string, type: ValueType): Typed {
  switch (type) {
    case 'text':
      return { value: text }
    case 'number':
      return readNumber(text)
    case 'date':
      return isDay(text.trim())
        ? { value: text.trim() }
        : { problem: 'Write a date that exists as year-month-day, such as 2025-03-31.' }
    case 'boolean':
      return text ? { value: text === 'true' } : { problem: 'Choose true or false.' }
    case 'json':
      return readJson(text)
    default:
      return { value: type === 'null' ? null : undefined }
  }
}

/** The numbers that a text may stand for. `1,250` has two. */
export function numbersIn(text: string): number[] {
  const plain = plainForm(text)
  const spellings = WRITTEN_NUMBERS.flatMap((form) => {
    const [, sign, whole = '', fraction = ''] = form.exec(plain) ?? []
    return whole || fraction ? `${sign}${whole.replace(/\D/g, '')}.${fraction}` : []
  })
  return [...new Set(spellings.filter(isExact).map((spelling) => Number(spelling) || 0))]
}

function readNumber(text: string): Typed {
  const plain = plainForm(text)
  if (PLAIN_NUMBER.test(plain) && !POINT_OR_THOUSANDS.test(plain)) {
    if (isExact(plain)) return { value: Number(plain) || 0 }
    return { problem: 'A number cannot hold all these digits.', offers: [text.trim()] }
  }
  const numbers = numbersIn(text)
  if (/^0\d+$/.test(plain)) {
    return { problem: 'A number has no leading zeros.', offers: [...numbers, text.trim()] }
  }
  if (numbers.length === 0) return { problem: 'Write a number in digits, such as -1250.5.' }
  return { problem: 'Which number do you mean?', offers: numbers }
}

function readJson(text: string): Typed {
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch {
    // The message below says more to a clerk than the parser's.
  }
  if (!isContainer(value)) return { problem: 'Write JSON, such as [] or {"name": "Al"}.' }
  const tokens = text.match(/"(?:[^"\\]|\\.)*"|-?\d[\d.e+-]*/gi) ?? []
  const rounded = tokens.find((token) => token[0] !== '"' && !isExact(token))
  if (!rounded) return { value }
  return { problem: `A number cannot hold all the digits of ${rounded}. Put it in quotes.` }
}

/** Wide digits and other spellings of signs and spaces, as ASCII. `10²` stays what it is. */
function plainForm(text: string): string {
  const narrow = text.replace(/[！-～]/g, (wide) => wide.normalize('NFKC'))
  return narrow.trim().replace(/\s/g, ' ').replace('−', '-').replaceAll('’', "'").replace(/^\+/, '')
}

/** Whether a number comes back with the digits that it was written with. */
function isExact(spelling: string): boolean {
  const digits = (text: string) => text.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '')
  const number = Number(spelling)
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && digits(String(number)) === digits(spelling)
}

function isDay(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.slice(0, 10) === text
}
