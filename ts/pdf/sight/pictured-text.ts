// Writing that a page shows and its text lacks, as in a pasted picture of a table.
import type { ParsedPage } from '@llamaindex/liteparse-wasm'
import { type Rectangle, sum } from '../layout/word.js'
import { holdsMiddleOf } from './marks.js'
import type { PagePixels } from './pixels.js'

/** The height of a letter, in points. A larger one is a logo or a heading. */
const [LOWEST, HIGHEST] = [3, 24]
/** Fewer shapes in a row may be icons. */
const MIN_LETTERS = 4
/** A logo lies within these shares of the page's top and bottom, and has fewer letters than this. */
const LOGO = { top: 0.2, bottom: 0.1, letters: 40 }

/** Whether shapes of the size of letters stand in a row where the page has no text. */
export function showsUnreadText(page: ParsedPage, pixels: PagePixels): boolean {
  const entries = [...(page.formFields ?? []), ...(page.annotations ?? [])]
  const read = [...page.textItems, ...entries.flatMap(({ rect }) => rect ?? [])].map(
    // The text layer of a scan is only near its ink.
    ({ x, y, width, height }) => ({ x: x - 4, y: y - 3, width: width + 8, height: height + 6 }),
  )
  const letters = letterShapesOf(page, pixels).filter(
    (shape) => !read.some((box) => holdsMiddleOf(box, shape)),
  )
  const words = rowsOf(letters).filter((row) => row.length >= MIN_LETTERS)
  const isInBody = ({ y }: Rectangle) =>
    y > LOGO.top * page.height && y < (1 - LOGO.bottom) * page.height
  return words.some((row) => row.some(isInBody)) || sum(words, (row) => row.length) >= LOGO.letters
}

/** The patches of dark or of light that are as large as a letter, and not solid as a bar is. */
function letterShapesOf(page: ParsedPage, pixels: PagePixels): Rectangle[] {
  const { scale } = pixels
  const [columns, rows] = [Math.floor(page.width * scale), Math.floor(page.height * scale)]
  const [SEEN, DARK, LIGHT] = [0, 1, 2]
  // Each row ends with a pixel that counts as seen, so that no patch runs on into the next.
  const stride = columns + 1
  const tones = new Uint8Array(stride * rows)
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++) tones[y * stride + x] = pixels.isDark(x, y) ? DARK : LIGHT
  }
  const steps = [-1, 1, -stride, stride]
  const withCorners = [...steps, -stride - 1, -stride + 1, stride - 1, stride + 1]
  const shapes: Rectangle[] = []
  for (let start = 0; start < tones.length; start++) {
    const tone = tones[start]
    if (tone === SEEN) continue
    tones[start] = SEEN
    const top = Math.floor(start / stride)
    let [left, right, last, area] = [columns, 0, start, 0]
    const open = [start]
    for (let at = open.pop(); at !== undefined; at = open.pop(), area++) {
      left = Math.min(left, at % stride)
      right = Math.max(right, at % stride)
      last = Math.max(last, at)
      for (const step of tone === DARK ? withCorners : steps) {
        if (tones[at + step] !== tone) continue
        tones[at + step] = SEEN
        open.push(at + step)
      }
    }
    const [width, height] = [right - left + 1, Math.floor(last / stride) - top + 1]
    const isSized = height >= LOWEST * scale && height <= HIGHEST * scale && width < 4 * height
    if (!isSized || area > 0.85 * width * height) continue
    shapes.push({ x: left / scale, y: top / scale, width: width / scale, height: height / scale })
  }
  return shapes
}

/** Shapes that follow each other closely on one baseline. */
function rowsOf(shapes: Rectangle[]): Rectangle[][] {
  const rows: Rectangle[][] = []
  let open: Rectangle[][] = []
  for (const shape of shapes.sort((a, b) => a.x - b.x)) {
    const gapAfter = ({ x, width }: Rectangle) => shape.x - x - width
    open = open.filter((row) => gapAfter(row.at(-1) as Rectangle) < HIGHEST)
    const row = open.find((row) => {
      const last = row.at(-1) as Rectangle
      const [low, high] = [Math.min(last.height, shape.height), Math.max(last.height, shape.height)]
      const isLevel = Math.abs(last.y + last.height - shape.y - shape.height) < 0.3 * high
      return isLevel && high < 2 * low && gapAfter(last) > -1 && gapAfter(last) < 1.5 * high
    })
    if (row) row.push(shape)
    else open.push(rows[rows.push([shape]) - 1] as Rectangle[])
  }
  return rows
}
