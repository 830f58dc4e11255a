// Text on top of text. The library drops one of two level texts that overlap, or joins them, and no
// setting stops that.
import type { TextItem } from '@llamaindex/liteparse-wasm'
import { type Rectangle, sum } from '../layout/word.js'
import {
  bodyOf,
  boxAround,
  type Mark,
  type MarkIndex,
  marksOf,
  sharedHeightOf,
  sharedWidthOf,
  tiltOf,
} from './marks.js'
import { distanceOf, type PagePixels } from './pixels.js'

/** The library leaves alone what is tilted by more degrees. */
export const LEVEL = 2
const LARGER = 1.3
/** Black ink can be told from ink that is lighter than this, out of 255. */
const PALE = 140

/** A form's blank, as in `Name:____`, is there to be written on. */
export const isWriting = ({ text }: Mark) => /[\p{L}\p{N}]/u.test(text) && !/[_.…]{3}/.test(text)
const hasDigit = ({ text }: Mark) => /\d/.test(text)

function styleOf(item: TextItem): string {
  return `${item.fillColor} ${Math.round(item.fontHeight ?? 0)} ${Math.round(tiltOf(item))}`
}

/** The items that are stamped over others, and the places where texts of one style run into each other. */
export function overprintsOf(
  marks: MarkIndex,
  isScan: boolean,
): { stamps: Set<TextItem>; clashes: Rectangle[] } {
  const stamps = new Set<TextItem>()
  const clashes: Rectangle[] = []
  const lengths = new Map<string, number>()
  const usageOf = ({ item }: Mark) => {
    const style = styleOf(item)
    if (!lengths.has(style)) {
      lengths.set(
        style,
        sum(marks.all, (mark) => (styleOf(mark.item) === style ? mark.text.length : 0)),
      )
    }
    return lengths.get(style) as number
  }
  for (const mark of marks.all) {
    const body = bodyOf(mark)
    for (const other of marks.touching(body)) {
      if (other.item === mark.item || other.size > mark.size || other.text === mark.text) continue
      const least = Math.min(0.4 * other.size, 0.6 * Math.min(mark.width, other.width))
      if (sharedWidthOf(mark, other) < least || !isWriting(mark) || !isWriting(other)) continue
      const isOfOneColour = mark.item.fillColor === other.item.fillColor
      // The boxes of OCR are rough, and each has a size of its own.
      if (isScan && isOfOneColour) continue
      if (mark.size > LARGER * other.size) stamps.add(mark.item)
      else if (!isOfOneColour || Math.abs(tiltOf(mark.item) - tiltOf(other.item)) > 1) {
        stamps.add((usageOf(mark) < usageOf(other) ? mark : other).item)
      } else if (hasDigit(mark) || hasDigit(other)) clashes.push(mark, other)
    }
  }
  return { stamps, clashes }
}

/**
 * Whether an item of another style stands across a column of numbers, in a row that has none left:
 * `between` two of the column's numbers, or `beside` its first or last.
 */
export function placeInColumnOf(mark: Mark, marks: MarkIndex): 'between' | 'beside' | undefined {
  const { item, size } = mark
  if (tiltOf(item) > LEVEL) return undefined
  const differs = (other: Mark) =>
    size > LARGER * other.size || item.fillColor !== other.item.fillColor
  const row = marks.between(item.y, item.y + item.height).find(differs)
  if (!row) return undefined
  const middle = row.y + row.height / 2
  const numbersAt = (from: number, to: number) =>
    marks
      .between(middle + from * row.size, middle + to * row.size, item.x, item.x + item.width)
      .filter((other) => other.item !== item && hasDigit(other))
      .map((other) => other.item)
  const [above, below] = [numbersAt(-2.6, -0.7), numbersAt(0.7, 2.6)]
  const near = [...above, ...below]
  const isOwnStyle = (other: TextItem) => styleOf(other) === styleOf(item)
  if (near.length === 0 || near.some((other) => areAligned(item, other) || isOwnStyle(other))) {
    return undefined
  }
  const isBetween = above.some((upper) => below.some((lower) => areAligned(upper, lower)))
  if (isBetween && size > LARGER * row.size) return 'between'
  return lightnessOf(mark) > PALE ? 'beside' : undefined
}

function areAligned(a: Rectangle, b: Rectangle): boolean {
  return [0, 0.5, 1].some((share) => Math.abs(a.x + share * a.width - b.x - share * b.width) < 1)
}

function lightnessOf({ colour, opacity }: Mark): number {
  return opacity * distanceOf(colour, 0) + (1 - opacity) * 255
}

/** Whether the box of a coloured or pale text also holds black ink. */
export function hasDarkerInk(mark: Mark, pixels: PagePixels): boolean {
  const [{ item }, lightness] = [mark, lightnessOf(mark)]
  if (distanceOf(pixels.groundOf(item), 0) < 200) return false
  const dark = pixels.columnsOf(bodyOf(item), (pixel) => distanceOf(pixel, 0) < lightness - 60)
  return dark.filter(Boolean).length > 3 && dark.includes(false)
}

/**
 * Whether a stamp is a large, pale watermark that has cost no character: each piece of the tilted copy on
 * its lines is in a word of its own size.
 */
export function isHarmless(stamp: TextItem[], marks: MarkIndex, pieces: MarkIndex): boolean {
  const own = stamp.flatMap(marksOf)
  const { y, height } = boxAround(stamp)
  const level = pieces.between(y, y + height)
  const isLarge = ({ size }: Mark) => LARGER * size > (own[0] as Mark).size
  const isKept = (piece: Mark) =>
    marks
      .touching(bodyOf(piece))
      .some((mark) => isLarge(mark) === isLarge(piece) && mark.text.includes(piece.text))
  const isOwn = (mark: Mark) => stamp.includes(mark.item)
  return (
    own.every((mark) => lightnessOf(mark) > PALE) &&
    marks.between(y, y + height).every((mark) => isOwn(mark) === isLarge(mark)) &&
    level.some(isLarge) &&
    level.every(isKept)
  )
}

/** Some stamps with the rest of their lines, which the library gives in pieces. */
export function stampLinesOf(stamps: Set<TextItem>, items: readonly TextItem[]): TextItem[][] {
  const taken = new Set<TextItem>()
  return [...stamps].flatMap((stamp) => {
    if (taken.has(stamp)) return []
    taken.add(stamp)
    const style = styleOf(stamp)
    const alike = items.filter((item) => styleOf(item) === style)
    const size = stamp.fontHeight || stamp.height
    const angle = (stamp.rotation * Math.PI) / 180
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)]
    const at = ({ x, y, width, height }: Rectangle) => {
      const [right, down] = [x + width / 2, y + height / 2]
      return { along: right * cos + down * sin, across: down * cos - right * sin }
    }
    const line = [stamp]
    for (const piece of line) {
      for (const item of alike) {
        const isNext =
          Math.abs(at(piece).across - at(item).across) < 0.5 * size &&
          Math.min(sharedWidthOf(piece, item), sharedHeightOf(piece, item)) > -size
        if (!isNext || taken.has(item)) continue
        taken.add(item)
        line.push(item)
      }
    }
    return [line.sort((a, b) => at(a).along - at(b).along)]
  })
}
