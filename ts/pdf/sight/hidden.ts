// Text that the file has and the page does not show: white, transparent, covered or clipped.
import type { ParsedPage } from '@llamaindex/liteparse-wasm'
import { advanceOf } from '../../extract/document.js'
import { type Rectangle, sum } from '../layout/word.js'
import { picturedShareOf } from '../page-state.js'
import {
  bodyOf,
  boxAround,
  type Fill,
  holdsMiddleOf,
  type Mark,
  type MarkIndex,
  sharedHeightOf,
  sharedWidthOf,
  WHITE,
} from './marks.js'
import { distanceOf, lookAlike, type PagePixels } from './pixels.js'

/** A page with more of a picture may be a scan, whose text is invisible and only near its ink. */
const SCANNED = 0.25
/** Boxes that hold more of a page's text are the grounds of its cells. */
const MAX_PATCHED = 0.3
const LEGIBLE = /[\p{L}\p{N}\p{Sc}\p{Pd}−+().,]/u
/** The characters whose widths are known well enough to tell where each of them stands. */
const NUMBER = /^[!-~£¥€−]{2,}$/

export function mayBeScan(page: ParsedPage): boolean {
  return picturedShareOf(page) > SCANNED
}

/** The marks that are transparent, or of the colour of what is filled in at their place. */
export function camouflagedOf(page: ParsedPage, marks: MarkIndex, fills: readonly Fill[]): Mark[] {
  const grounds = new Map<Mark, number>()
  for (const fill of fills) for (const mark of marks.touching(fill)) grounds.set(mark, fill.colour)
  return marks.all.filter((mark) =>
    mark.opacity < 0.03 ? !mayBeScan(page) : lookAlike(mark.colour, grounds.get(mark) ?? WHITE),
  )
}

/** The marks that the picture does not show, and the numbers of which it shows only a part. */
export function hiddenOf(
  page: ParsedPage,
  marks: readonly Mark[],
  camouflaged: ReadonlySet<Mark>,
  pixels: PagePixels,
): { whole: Mark[]; partly: Mark[] } {
  const fields = (page.formFields ?? []).flatMap(({ rect }) => rect ?? [])
  const isScan = mayBeScan(page)
  // The library draws nothing for a font that the file leaves out and that it has no stand-in for.
  const glyphsOf = ({ text, item }: Mark) =>
    [...text].map((character) => item.fontName + (character < '\u0100' ? '' : character))
  const drawn = new Set<string>()
  const blank: Mark[] = []
  const partly: Mark[] = []
  for (const mark of marks) {
    if (!LEGIBLE.test(mark.text) || (isScan && !camouflaged.has(mark))) continue
    if (fields.some((field) => holdsMiddleOf(field, mark))) continue
    const ink = pixels.inkOf(bodyOf(mark))
    // The columns at each end may hold the blur of a neighbour.
    if (ink.length < 4) continue
    if (!ink.slice(1, -1).includes(true)) {
      if (!hasInkAtItsEdge(mark, pixels)) blank.push(mark)
      continue
    }
    for (const glyph of glyphsOf(mark)) drawn.add(glyph)
    const isCrossed = camouflaged.has(mark) && isOfItsGround(mark, pixels)
    if (isCrossed || lacksACharacter(mark, ink) || hasBlankDigit(mark, pixels)) partly.push(mark)
  }
  const whole = blank.filter(
    (mark) => camouflaged.has(mark) || glyphsOf(mark).every((glyph) => drawn.has(glyph)),
  )
  return { whole, partly }
}

/** In some fonts a full stop or a comma lies below the body of its box. */
function hasInkAtItsEdge(mark: Mark, pixels: PagePixels): boolean {
  return /^[.,]+$/.test(mark.text) && pixels.inkOf(mark).includes(true)
}

/** White text has ink in its box where a rule runs through it. */
function isOfItsGround(mark: Mark, pixels: PagePixels): boolean {
  return (
    mark.x === mark.item.x &&
    mark.text.length > 3 &&
    lookAlike(mark.colour, pixels.groundOf(bodyOf(mark))) &&
    lookAlike(mark.colour, pixels.groundOf(mark))
  )
}

/** Whether a number has a gap as wide as the character that belongs there, as a white 9 leaves in 920.00. */
function lacksACharacter({ text, width }: Mark, ink: readonly boolean[]): boolean {
  if (!/\d/.test(text) || !NUMBER.test(text) || width < 1) return false
  const gapOf = (character: string) => (ink.length * advanceOf(character)) / advanceOf(text)
  const before = ink.indexOf(true, 1)
  const after = ink.length - 1 - ink.lastIndexOf(true, -2)
  const isLacking = (character: string, gap: number) =>
    /[^.,:;'!|]/.test(character) && gap > Math.max(0.85 * gapOf(character), 3)
  if (isLacking(text[0] as string, before) || isLacking(text.at(-1) as string, after)) return true
  let gap = 0
  return ink.slice(before, -after - 1).some((hasInk) => {
    gap = hasInk ? 0 : gap + 1
    return gap > Math.max(gapOf('0'), 5)
  })
}

/** Whether the place of a digit is all of one colour, as under a bar or outside a clip. */
function hasBlankDigit(mark: Mark, pixels: PagePixels): boolean {
  const { text } = mark
  if (!NUMBER.test(text)) return false
  const [body, em] = [bodyOf(mark), mark.width / advanceOf(text)]
  const width = em * advanceOf('0')
  return [...text.matchAll(/\d/g)].some(({ index }) => {
    const x = mark.x + em * advanceOf(text.slice(0, index))
    const colour = pixels.colourAt(x + width / 2, body.y + body.height / 2)
    const place = { ...body, x: x + 0.15 * width, width: 0.7 * width }
    const columns = pixels.columnsOf(place, (other) => !lookAlike(other, colour))
    if (columns.length < 2 || columns.includes(true)) return false
    // Within a word the places are a guess, and may fall on a gap. A bold 1 is as wide as a narrow bar.
    const isAtEnd = index === 0 || index === text.length - 1
    return lookAlike(colour, pixels.commonestIn(body)) ? isAtEnd : columns.length > 3
  })
}

/** Of some marks at a page's edge, those that lie beyond it, and the numbers that it cuts. */
export function beyondEdgeOf(
  { width, height }: ParsedPage,
  marks: readonly Mark[],
): { whole: Mark[]; partly: Mark[] } {
  const page = { x: 0, y: 0, width, height }
  const [whole, partly]: [Mark[], Mark[]] = [[], []]
  for (const mark of marks) {
    const body = bodyOf(mark)
    const [across, share] = [sharedWidthOf(page, body), sharedHeightOf(page, body) / body.height]
    // Half of a digit or of a minus can still be read.
    const isCut = mark.width - across > 0.25 * mark.size || share < 0.6
    if (across < 0.1 * Math.min(mark.size, mark.width) || share < 0.25) whole.push(mark)
    else if (isCut && /\d/.test(mark.text)) partly.push(mark)
  }
  return { whole, partly }
}

/** The filled boxes that hold text and cannot be told from their surroundings: white on white. */
export function patchesOf(marks: MarkIndex, fills: readonly Fill[]): Fill[] {
  const large = fills.filter(({ height }) => height > 30)
  const patches = fills.filter((fill) => {
    if (fill.isOutlined || marks.touching(fill).length === 0) return false
    const ground = large.findLast(
      (other) =>
        other.width > fill.width && other.height > fill.height && holdsMiddleOf(other, fill),
    )
    return fill.height < 100 && distanceOf(fill.colour, ground?.colour ?? WHITE) < 3
  })
  const lengthOf = (marks: readonly Mark[]) => sum(marks, ({ text }) => text.length)
  const patched = new Set(patches.flatMap((patch) => marks.touching(patch)))
  return patches.length > 3 && lengthOf([...patched]) > MAX_PATCHED * lengthOf(marks.all)
    ? []
    : patches.filter((patch) => !patches.some((other) => isNextCell(patch, other)))
}

function isNextCell(a: Fill, b: Fill): boolean {
  const apart = [a.y - b.y, a.height - b.height, sharedWidthOf(a, b)]
  return apart.every((length) => Math.abs(length) < 1)
}

/**
 * Whether a number may have been covered and typed anew. Of two texts in one place the library gives
 * either, or some characters of each, and it does not say what was painted last.
 */
export function isRetyped(patch: Fill, shown: readonly Mark[], pixels: PagePixels): boolean {
  if (!shown.some(({ text }) => /\d/.test(text))) return false
  const { x, y, width, height } = patch
  const around = { x: x - 1.5, y: y - 1.5, width: width + 3, height: height + 3 }
  if (!lookAlike(patch.colour, pixels.groundOf(around))) return false
  const text = boxAround(shown)
  const { size } = shown[0] as Mark
  // A word processor shades pasted text in white, to its exact width.
  if (Math.abs(text.x - x) < 0.5 && Math.abs(text.width - width) < 0.6 * size) return false
  if (text.height > 2 * size) return false
  const isOneValue = width < text.width + 6 * size && text.width < 12 * size
  return isOneValue || hasUnreadInk({ ...bodyOf(text), x, width }, shown, pixels)
}

function hasUnreadInk(line: Rectangle, shown: readonly Mark[], pixels: PagePixels): boolean {
  const ink = pixels.inkOf(line)
  const unread = ink.filter((hasInk, column) => {
    const near = { ...line, x: line.x + column / pixels.scale - 1, width: 3 }
    return hasInk && !shown.some((mark) => sharedWidthOf(mark, near) > 0)
  })
  return unread.length > 2 && ink.includes(false)
}
