// Which characters the codes of a font stand for.
import { listOf, numbersOf, type PdfObjects, unpacked } from './objects.js'
import { contentOfString, textOf, utf16Of } from './strings.js'

/** The glyphs of one instruction that shows text. */
export interface Glyphs {
  /** One character for each glyph. */
  codes: string
  /** Whether each code has two bytes. */
  isWide: boolean
  /** Where the font does not say, a code stands for itself. That is mostly right for digits. */
  characters: string
}

export type Font = (bytes: string) => Glyphs

/** A font has no more codes, however long the ranges that its table claims. */
const MAX_CODES = 0x10000

/** Gives the font in an object, which it reads once. */
export function fontsOf(objects: PdfObjects): (number: number | undefined) => Font {
  const fonts = new Map<number, Font>()
  return (number = -1) => {
    const font = fonts.get(number) ?? fontOf(objects.get(number)?.body ?? '', objects)
    fonts.set(number, font)
    return font
  }
}

function fontOf(body: string, objects: PdfObjects): Font {
  const isWide = /\/Subtype\s*\/Type0\b/.test(body)
  const table = objects.get(numbersOf(listOf('ToUnicode', body, objects))[0] ?? -1)
  const meanings = meaningsOf(textOf((table && unpacked(table)) ?? new Uint8Array()))
  return (bytes) => {
    const codes = isWide ? utf16Of(bytes) : bytes
    if (meanings.size === 0) return { codes, isWide, characters: codes }
    let characters = ''
    for (let at = 0; at < codes.length; at++) {
      characters += meanings.get(codes.charCodeAt(at)) ?? codes[at]
    }
    return { codes, isWide, characters }
  }
}

/** Reads entries such as `<14> <0031>`, `<13> <1c> <0030>` and `<13> <14> [<0030> <0031>]`. */
function meaningsOf(table: string): Map<number, string> {
  const meanings = new Map<number, string>()
  let room = MAX_CODES
  const codeOf = (hex: string) => Number.parseInt(hex.slice(1), 16)
  // A ligature has a few characters at most.
  const meaningOf = (hex: string) => utf16Of(contentOfString(hex)).slice(0, 8)
  for (const section of table.split('beginbf').slice(1)) {
    const isRange = section.startsWith('range')
    const values = section.split('endbf')[0]?.match(/<[^<>]*>|\[[^[\]]*\]/g) ?? []
    for (let at = 0; at < values.length; at += isRange ? 3 : 2) {
      const [from = '', second = '', third = ''] = values.slice(at, at + 3)
      const [to, target] = isRange ? [second, third] : [from, second]
      const [first = '', ...rest] = (target.match(/<[^<>]*>/g) ?? []).map(meaningOf)
      const next = (step: number) =>
        first.slice(0, -1) + String.fromCharCode(first.charCodeAt(first.length - 1) + step)
      const [low, high] = [codeOf(from), codeOf(to)]
      for (let step = 0; step <= high - low && room-- > 0; step++) {
        meanings.set(low + step, step === 0 ? first : (rest[step - 1] ?? next(step)))
      }
    }
  }
  return meanings
}
