// The library may give 250³ as the one word "2503". Its box shows that some digits are of another size,
// but not which.
import type { ParsedPage, TextItem } from '@llamaindex/liteparse-wasm'
import { countOf, median, RIGHT_TO_LEFT, sum } from './layout/word.js'
import { codesOf } from './right-to-left.js'

/** In ems: how much narrower kerning may make a pair such as "11". A small digit saves 0.1 or more. */
const KERNED = 0.08
/** More than this is a whole text that was squeezed to fit. */
const MAX_SAVED = 1.2

/** The items of a page with a number that may hold a raised digit. */
export function itemsWithSmallDigits({ textItems, complexity }: ParsedPage): Set<TextItem> {
  // The text layer of a scan is stretched to fit the picture.
  const level = complexity?.fullPageImage ? [] : textItems.filter(({ rotation }) => rotation === 0)
  // The boxes of Hebrew, Arabic and Chinese letters may hold only their ink.
  const measured = level.filter(
    (item) =>
      item.textWidth &&
      codesOf(item).length > 0 &&
      !RIGHT_TO_LEFT.test(item.text) &&
      !/\p{sc=Han}/u.test(item.text),
  )
  // A font may be set tightly throughout.
  const widest = new Map<string | undefined, number>()
  for (const item of measured) {
    widest.set(
      item.fontName,
      Math.max(drawnWidthOf(item) / fontWidthOf(item), widest.get(item.fontName) ?? 0),
    )
  }
  const counts = new Map<string | undefined, number>()
  for (const { fontName } of measured) counts.set(fontName, (counts.get(fontName) ?? 0) + 1)
  const scaleOf = ({ fontName }: TextItem) =>
    counts.get(fontName) === 1 ? 1 : Math.min(widest.get(fontName) ?? 1, 1)
  return new Set(
    measured.filter(
      (item) =>
        /\d\d/.test(item.text) && (hasOtherWidth(item, scaleOf(item)) || hasTallNumber(item)),
    ),
  )
}

function drawnWidthOf({ words, width }: TextItem): number {
  return words?.length ? sum(words, (word) => word.width) : width
}

/** How wide its words would be if all were of the size of its first character. */
function fontWidthOf({ textWidth = 0, fontHeight = 1, fontSize = 1 }: TextItem): number {
  return (textWidth * fontHeight) / fontSize
}

function hasOtherWidth(item: TextItem, scale: number): boolean {
  const { text, height, fontHeight = height } = item
  const [drawn, expected] = [drawnWidthOf(item), scale * fontWidthOf(item)]
  // In "⁴75.00" it is the first digit that is small.
  if (drawn > 1.12 * expected) return /^\d\d/.test(text) && height > 1.45 * fontHeight
  // Small cents after a point are read rightly.
  if (/^\D*\d[\d.,' ]*[.,]\d\d\D*$/.test(text) && !/\p{L}/u.test(text)) return false
  const kerning = KERNED * (1 + countOf(/1(?=1)|7[.,4]/, text) + countOf(/\p{L}/u, text) / 2)
  const saved = (expected - drawn) / fontHeight
  return saved > kerning && saved < MAX_SAVED
}

/** In a long line, kerning hides what a small digit saves, but the digit may stand out above the line. */
function hasTallNumber({ words = [] }: TextItem): boolean {
  const plain = words.filter(({ text }) => /^[!-~]+$/.test(text))
  const [top, height] = [median(plain.map(({ y }) => y)), median(plain.map((word) => word.height))]
  return plain.some(
    (word) =>
      /^[\d.,]*\d\d[.,]?$/.test(word.text) &&
      top - word.y > 0.05 * height &&
      word.height > 1.05 * height,
  )
}
