import { fieldStyle, valueLikeness, valuesAgree } from '#wasm/evidence'
import { evidence } from './evidence.js'

/** A string, or a number as JavaScript prints it. */
export interface PrintedValue {
  text: string
  isNumber: boolean
}

/** The style of a field that has shown nothing. */
export const NO_STYLE = 0

/** What the strings of a field show of the order of its dates, and of its decimal mark. */
export function styleOf(texts: string[]): number {
  return evidence.call(() => fieldStyle(texts))
}

/** A number that values share if they are the same, and whether it depends on the style. */
export function readLikeness({ text, isNumber }: PrintedValue, style: number) {
  const bits = evidence.call(() => valueLikeness(text, isNumber, style))
  return { likeness: bits >> 1, needsStyle: (bits & 1) === 1 }
}

/** Whether two values of a field differ only in the way they are written. */
export function agree(a: PrintedValue, b: PrintedValue, style: number): boolean {
  return evidence.call(() => valuesAgree(a.text, a.isNumber, b.text, b.isNumber, style))
}
