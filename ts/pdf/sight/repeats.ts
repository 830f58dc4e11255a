// A shadow, an outline and faked bold all draw one text several times. The library shuffles the copies
// together, so that "fee 1250" becomes "ffeeee11225500". It is given a file with only one of them.
import type { TextItem } from '@llamaindex/liteparse-wasm'
import { emOf, median, RIGHT_TO_LEFT, sum } from '../layout/word.js'
import { offsetOf, type ShownText } from './drawing.js'
import { type Mark, type MarkIndex, tiltOf } from './marks.js'
import { LEVEL } from './overprints.js'

/** In ems. A shadow lies nearer than this, and the next line or digit further. */
const REACH = 0.52
/** In ems. Places that differ by less are the same. */
const SAME_PLACE = 0.02
/** In ems. Half the width of the narrowest glyph. */
const HALF_GLYPH = 0.1
/** The copies of a text follow each other closely, so only the last few equal texts are looked at. */
const RECENT = 50

/** Empties the strings of each extra copy, and tells whether there was one. */
export function eraseRepeats(content: Uint8Array, blocks: readonly ShownText[][]): boolean {
  const byGlyphs = new Map<string, ShownText[][]>()
  const extra: ShownText[][] = []
  for (const block of blocks) {
    const key = block.map(glyphKeyOf).join()
    const equals = byGlyphs.get(key) ?? []
    byGlyphs.set(key, equals)
    if (equals.some((other) => isOutlineOf(other, block))) extra.push(block)
    else {
      // What is drawn last lies on top.
      for (const under of equals.filter((other) => isCopyOf(other, block))) {
        extra.push(...equals.splice(equals.indexOf(under), 1))
      }
      if (equals.push(block) > RECENT) equals.shift()
    }
  }
  for (const [start, end] of extra.flat().flatMap(({ strings }) => strings)) {
    content.fill(' '.charCodeAt(0), start, end).set(new TextEncoder().encode('()'), start)
  }
  return extra.length > 0
}

/** Chromium draws an outline in fonts of 255 glyphs each, so its codes are the remainders of the text's. */
function glyphKeyOf({ glyphs, meaning }: ShownText): string {
  const remainderOf = (code: string) => `${Number.parseInt(code, 16) % 255} `
  return meaning ?? glyphs.replace(/<(\w+)>/g, (_, hex) => hex.replace(/\w{2,4}/g, remainderOf))
}

/** Whether two blocks have one size and direction, and each text of the second is off by some ems. */
function isShifted(first: ShownText[], second: ShownText[], [along, across]: number[]): boolean {
  return first.every((text, at) => {
    const other = second[at]
    if (!other) return false
    const [x, y] = offsetOf(text, other)
    const [a, b, c, d] = text.matrix
    const resized = Math.hypot(...[a, b, c, d].map((own, at) => own - (other.matrix[at] as number)))
    const moved = Math.hypot(x - (along as number), y - (across as number))
    return resized < SAME_PLACE * Math.hypot(a, b) && moved < SAME_PLACE
  })
}

function isOutlineOf(text: ShownText[], outline: ShownText[]): boolean {
  const hasShorterCodes = ({ glyphs }: ShownText, at: number) =>
    glyphs.length < (text[at]?.glyphs.length ?? 0)
  return outline.some(hasShorterCodes) && isShifted(text, outline, [0, 0])
}

function isCopyOf(under: ShownText[], over: ShownText[]): boolean {
  const [first, second] = [under[0] as ShownText, over[0] as ShownText]
  const offset = offsetOf(first, second)
  const [along, across] = [Math.abs(offset[0]), Math.abs(offset[1])]
  if (!(Math.max(along, across) < REACH)) return false
  // A glyph is written in six characters at most, as in <0014>.
  const fewestGlyphs = sum(under, ({ strings }) =>
    sum(strings, ([start, end]) => Math.max(Math.floor((end - start - 2) / 4), 1)),
  )
  // Some files draw each glyph in a block of its own, and the second l of "all" is no copy.
  const mayFollow = along > HALF_GLYPH * fewestGlyphs && across < SAME_PLACE
  // Nor are the dots of an upright ellipsis.
  const mayBeStacked = fewestGlyphs === 1 && first.colour === second.colour && across > REACH / 2
  const isSame = ({ font, glyphs }: ShownText, at: number) =>
    font === over[at]?.font && glyphs === over[at].glyphs
  return !mayFollow && !mayBeStacked && under.every(isSame) && isShifted(under, over, offset)
}

/** The words that may still hold copies, as in a locked file: those on a line with one that plainly does. */
export function repeatedOf(marks: MarkIndex): Mark[] {
  const fontOf = ({ item }: Mark) => `${item.fontName} ${item.fontHeight}`
  const heights = new Map<string, number>()
  const usualHeightOf = (mark: Mark) => {
    const font = fontOf(mark)
    if (!heights.has(font)) {
      heights.set(
        font,
        median(marks.all.flatMap((other) => (fontOf(other) === font ? other.height : []))),
      )
    }
    return heights.get(font) as number
  }
  const found = new Set<Mark>()
  for (const mark of marks.all) {
    if (found.has(mark) || !hasRepeats(mark, usualHeightOf)) continue
    for (const other of marks.between(mark.y, mark.y + mark.height)) found.add(other)
  }
  return [...found]
}

/** A word that holds copies of its glyphs is too narrow for them. */
function hasRepeats(mark: Mark, usualHeightOf: (mark: Mark) => number): boolean {
  const { text, width, height, item, size } = mark
  // The box of a word in Arabic may hold only some of its letters.
  if (tiltOf(item) > LEVEL || RIGHT_TO_LEFT.test(text)) return false
  if (/(f[fil]|ff[il])\1/.test(text) && hasLigaturesInARow(item)) return true
  // A row of dots or dashes is no word.
  if (!/[\p{L}\p{N}\p{Sc}]/u.test(text)) return false
  const repeated = text.replace(/[._…-]{6,}/g, '').match(/(.)\1+/gu) ?? []
  // Words such as "all" are narrow by nature, and digits are not.
  const least = /\d/.test(text) ? 0.4 : 0.8
  if (sum(repeated, ({ length }) => length) < least * text.length) return false
  const share = emOf([{ text, length: width }]) / size
  // A shadow below a word makes its box taller than those of most words in its font.
  if (height > 1.03 * usualHeightOf(mark)) return share < 0.9
  // In some fonts, 11 is really that narrow.
  return share < 0.65 && !/^[1Iil.,]+$/.test(text)
}

/** The letters of a ligature have no codes. */
function hasLigaturesInARow({ charCodes = [] }: TextItem): boolean {
  return `,${charCodes},`.includes(',0,0,0,0,')
}
