// The small characters that change a number most: a point or a minus that the page hides, and a minus
// that it draws as a line.
import type { ParsedPage } from '@llamaindex/liteparse-wasm'
import { advanceOf } from '../../extract/document.js'
import type { Rectangle } from '../layout/word.js'
import { bodyOf, type Mark, type MarkIndex, sharedHeightOf } from './marks.js'
import { lookAlike, type PagePixels, shadeOf } from './pixels.js'
import type { Runs } from './runs.js'
import { HIGHEST, LOWEST, levelLinesOf } from './strikes.js'

const POINT = /(?<=\d)[.,](?=\d)|(?<![\p{L}\p{N}.])\.(?=\d)/gu
/** As in -20, $-20 and 20-, but not in A-20. */
const MINUS = /(?<![\p{L}\p{N}\p{Pd}])[-−–](?=\p{Sc}?\d)|(?<=\d)[-−–]$/gu

/** In pixels. The point of smaller print is lost in the blur of its digits. */
const MIN_EM = 11

/** Out of 255. Lighter paint cannot be seen on paper. */
const WHITE = 242

/** Whether only a part of a number is painted in white, or like its ground. The point of small print is too fine for the picture to tell. */
export function isPartlyCamouflaged(
  number: Mark,
  { characters, shades }: Runs,
  pixels: PagePixels,
): boolean {
  const { text } = number
  if (!/[.,−–-]/.test(text)) return false
  const ground = shadeOf(pixels.commonestIn(number))
  const isUnseen = (shade: string) =>
    shade.charCodeAt(0) > WHITE || Math.abs(shade.charCodeAt(0) - ground) < 3
  for (let at = characters.indexOf(text); at >= 0; at = characters.indexOf(text, at + 1)) {
    const own = [...shades.slice(at, at + text.length)]
    if (own.some(isUnseen) && !own.every(isUnseen)) return true
  }
  return false
}

/** Whether the picture has nothing at the place of a number's point, comma or minus. */
export function lacksASign(number: Mark, pixels: PagePixels): boolean {
  const { text, width, size } = number
  const [points, minuses] = [[...text.matchAll(POINT)], [...text.matchAll(MINUS)]]
  // The widths of other scripts are not known well enough.
  if (points.length + minuses.length === 0 || /[^!-~\p{Sc}−–]/u.test(text)) return false
  const [body, em] = [bodyOf(number), size * pixels.scale]
  const ground = pixels.commonestIn(body)
  const inkBetween = (top: number, bottom: number) =>
    pixels.columnsOf({ ...body, y: top, height: bottom - top }, (one) => !lookAlike(one, ground))
  const columnOf = (index: number) =>
    (width * pixels.scale * (advanceOf(text.slice(0, index)) + 0.15)) / advanceOf(text) - 0.5

  const all = inkBetween(body.y, body.y + body.height)
  const lacksMinus = ({ index }: RegExpExecArray) => {
    const [start, end] = gapNear(all, columnOf(index), 0)
    return end - start >= Math.max(0.25 * em, 2)
  }
  if (minuses.some(lacksMinus)) return true
  if (em < MIN_EM) return false

  // A point stands low in a gap between digits. In some fonts it is below the body, as an underline is.
  const [waist, step] = [body.y + 0.55 * body.height, 1 / pixels.scale]
  const high = inkBetween(body.y, waist)
  const rows: boolean[][] = []
  for (let y = waist; y < number.y + number.height; y += step) rows.push(inkBetween(y, y + step))
  const low = rows.filter((row) => row.includes(false))
  return points.some(({ index }) => {
    // The second place is for a font whose characters are all as wide.
    const gaps = [columnOf(index), (high.length * (index + 0.5)) / text.length - 0.5]
      .map((column) => gapNear(high, column, 0.2 * em))
      .filter(([start, end]) => end - start >= Math.max(0.25 * em, 3))
    const isShown = gaps.some(([start, end]) => {
      // The ends of the gap may hold the foot of a digit.
      const margin = Math.floor(0.3 * (end - start))
      return low.some((row) => row.slice(start + margin, end - margin).includes(true))
    })
    return gaps.length > 0 && !isShown
  })
}

/** `[start, end)` of the widest run of blank columns that comes within some reach of a column. */
function gapNear(ink: readonly boolean[], column: number, reach: number): [number, number] {
  let widest: [number, number] = [0, 0]
  for (let at = Math.round(column - reach); at <= Math.round(column + reach); at++) {
    let [start, end] = [at, at]
    while (ink[end] === false) end++
    while (end > at && ink[start - 1] === false) start--
    if (end - start > widest[1] - widest[0]) widest = [start, end]
  }
  return widest
}

/** Whether a filled shape is small enough to cover only a sign, and lies on a number. */
export function mayCoverASign({ vectorGraphics }: ParsedPage, numbers: MarkIndex): boolean {
  return (vectorGraphics?.shapes ?? []).some(
    ({ bbox, fill }) =>
      fill &&
      numbers
        .between(bbox.y - 20, bbox.y + bbox.height + 20, bbox.x, bbox.x + bbox.width)
        .some((number) => bbox.width < number.size && sharedHeightOf(bbox, bodyOf(number)) > 0),
  )
}

/** The numbers just before or after which a lone line has the size and the place of a minus. */
export function drawnMinusesOf(page: ParsedPage, numbers: MarkIndex): Map<Mark, Rectangle> {
  const found = new Map<Mark, Rectangle>()
  const lines = levelLinesOf(page)
  for (const line of lines) {
    const { x, y, width, height } = line
    for (const number of numbers.between(y - 10, y + 10, x - 2 * width, x + 3 * width)) {
      const { size, text } = number
      const [gap, share] = [number.x - x - width, (y - number.y) / number.height]
      const isDash = width > Math.max(0.2 * size, 2 * height) && width < 1.05 * size
      const isWithin = (gap: number, ems: number) => gap > -0.1 * size && gap < ems * size
      const isBefore = isWithin(gap, 0.45) && /^\p{Sc}?\.?\d/u.test(text)
      // The labels of a chart stand a third of an em before their ticks, which may have no axis.
      const isAfter = isWithin(x - number.x - number.width, 0.25) && /\d$/.test(text)
      const isLevel = share > HIGHEST && share < LOWEST
      if (!isDash || !isLevel || !(isBefore || isAfter) || found.has(number)) continue
      const isLeader = lines.some(
        (other) =>
          Math.abs(other.y - y) < 0.5 &&
          (isBefore
            ? other.x < x - 1 && other.x + other.width > x - size
            : other.x + other.width > x + width + 1 && other.x < x + width + size),
      )
      // A tick of a chart hangs on its axis.
      const isTick = page.vectorGraphics?.lines.some(
        ({ x1, x2, y1, y2 }) =>
          Math.abs(x1 - x2) < 0.5 &&
          Math.abs(x1 - x - width / 2) < width / 2 + 0.5 &&
          Math.abs(y1 - y2) > size &&
          Math.abs((y1 + y2) / 2 - y) < Math.abs(y1 - y2) / 2 + 1,
      )
      if (!isLeader && !isTick) found.set(number, line)
    }
  }
  return found
}
