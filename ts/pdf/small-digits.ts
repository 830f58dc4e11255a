// The library may give 250³ as the one word "2503". Its box shows that some digits are of another size,
// but not which.

import type { ParsedPage, TextItem } from '@llamaindex/liteparse-wasm'
import { addTo } from '../data/lists.js'
import { countOf, median, most, RIGHT_TO_LEFT, sum } from './layout/word.js'
import { codesOf } from './right-to-left.js'

/** In ems: how much narrower kerning may make a pair such as "11". A small digit saves 0.1 or more. */
const KERNED = 0.08
/** More than this is a whole text that was squeezed to fit. */
const MAX_SAVED = 1.2

/** The items of a page with a number that may hold a raised digit. */
export function itemsWithSmallDigits({ textItems, complexity }: ParsedPage): Set<TextItem> {
  // The text layer of a scan is stretched to fit the picture.
  const level = complexity?.fullPageImage ? [] : textItems.filter(({ rotation }) => rotation === 0)
  // The library measures an item in one font, and among Hebrew the hyphen of "B-220" is of another.
  const mixesFonts = level.some(({ text }) => RIGHT_TO_LEFT.test(text))
  // The box of a Chinese character may hold only its ink.
  const unmeasurable = mixesFonts ? /\p{L}/u : /\p{sc=Han}/u
  const byFont = new Map<string | undefined, TextItem[]>()
  for (const item of level) {
    if (!item.textWidth || codesOf(item).length === 0 || unmeasurable.test(item.text)) continue
    addTo(byFont, item.fontName, item)
  }
  const odd = [...byFont.values()].flatMap((items) => {
    // A font may be set tightly throughout.
    const widest = most(items, (item) => drawnWidthOf(item) / fontWidthOf(item))
    const scale = items.length > 1 ? Math.min(widest, 1) : 1
    const lowest = -most(items, (item) => -heightInEms(item))
    return items.filter((item) => /\d\d/.test(item.text) && hasOtherWidth(item, scale, lowest))
  })
  return new Set([...odd, ...level.filter(hasTallNumber)])
}

function heightInEms({ height, fontHeight = height }: TextItem): number {
  return height / fontHeight
}

function drawnWidthOf({ words, width }: TextItem): number {
  return words?.length ? sum(words, (word) => word.width) : width
}

/** How wide its words would be if all were of the size of its first character. */
function fontWidthOf({ textWidth = 0, fontHeight = 1, fontSize = 1 }: TextItem): number {
  return (textWidth * fontHeight) / fontSize
}

function hasOtherWidth(item: TextItem, scale: number, usualHeight: number): boolean {
  const { text, height, fontHeight = height } = item
  const [drawn, expected] = [drawnWidthOf(item), scale * fontWidthOf(item)]
  // In "⁴75.00" it is the first digit that is small.
  if (drawn > 1.12 * expected) return /^\d\d/.test(text) && heightInEms(item) > 1.45
  const saved = (expected - drawn) / fontHeight
  if (saved < KERNED || saved > MAX_SAVED) return false
  // Small cents after a point are read rightly, unlike 12.5¹.
  const hasCents = /^[^\p{L}\d]*\d[\d.,' ]*[.,]\d\d[^\p{L}\d]*$/u.test(text)
  if (hasCents && heightInEms(item) < 1.05 * usualHeight) return false
  return saved > KERNED * (1 + countOf(/1(?=1)|7[.,4]/, text) + countOf(/\p{L}/u, text) / 2)
}

/** In a long line, kerning hides what a small digit saves, but the digit may stand out above the line. */
function hasTallNumber({ text, words = [] }: TextItem): boolean {
  if (words.length < 2 || !/\d\d/.test(text)) return false
  const plain = words.filter((word) => /^[!-~]+$/.test(word.text))
  const height = median(plain.map((word) => word.height))
  const bottom = median(plain.map((word) => word.y + word.height))
  // A number in a larger font also reaches lower.
  return plain.some(
    (word) =>
      /^[\d.,]*\d\d[.,]?$/.test(word.text) &&
      word.height > 1.05 * height &&
      Math.abs(word.y + word.height - bottom) < 0.005 * height,
  )
}
