import { fieldStyle, valueLikeness, valuesAgree } from '#wasm/evidence'
import { evidence } from './evidence.js'

/** A string, or a number as JavaScript prints it. */
export interface PrintedValue {
  text: string
  isNumber: boolean
  /** A set of bits from `styleOf`, or 0 if none has been looked for. */
  style: number
}

/** What the strings of a field show of the order of its dates, and of its decimal mark. */
export function styleOf(texts: string[]): number {
  return evidence.call(() => fieldStyle(texts))
}

/** A number that values share if they are the same, and whether it depends on the style. */
export function readLikeness({ text, isNumber, style }: PrintedValue) {
  const bits = evidence.call(() => valueLikeness(text, isNumber, style))
  return { likeness: bits >> 1, needsStyle: (bits & 1) === 1 }
}

/** Whether two values of a field differ only in the way they are written. */
export function agree(a: PrintedValue, b: PrintedValue): boolean {
  return evidence.call(() => valuesAgree(a.text, a.isNumber, a.style, b.text, b.isNumber, b.style))
}
