import type { ParsedPage } from '@llamaindex/liteparse-wasm'
import { advanceOf } from '../../extract/document.js'
import { type Rectangle, sum } from '../layout/word.js'
import { type Mark, type MarkIndex, paintOf, sharedWidthOf, tiltOf, WHITE } from './marks.js'
import { LEVEL } from './overprints.js'
import { lookAlike, type PagePixels } from './pixels.js'
import { type Runs, STEP } from './runs.js'

/** A line strikes a word between these shares of its box's height. An underline is at about 0.9. */
export const [HIGHEST, LOWEST] = [0.38, 0.68]
/** Points. The rows of a table are smaller. */
const LARGE = 20

/** A line along more than this share of a word strikes all of it, unless the word is made of two. */
const MOST = 0.6

/** The part of a level line that lies on a mark. */
export type Crossing = Omit<Rectangle, 'height'> & {
  /** Whether most of the whole line lies on text, as that of a chart does not. */
  isOnText: boolean
}

/** `[start, end)` of the characters of a word that are struck out. */
export type StruckPart = readonly [start: number, end: number]

/** A table's rule may run through a watermark. */
export function isRuleOverLarge(line: Rectangle, mark: Mark): boolean {
  return mark.size > LARGE && line.width > mark.item.width + mark.size
}

/** The level lines and the thin, filled boxes. The `y` of each is that of its middle. */
export function levelLinesOf({ vectorGraphics }: ParsedPage): Rectangle[] {
  const lines: Rectangle[] = []
  for (const { bbox, fill } of vectorGraphics?.shapes ?? []) {
    if (fill && bbox.height < 3) lines.push({ ...bbox, y: bbox.y + bbox.height / 2 })
  }
  for (const { x1, x2, y1, y2, stroke, strokeColor } of vectorGraphics?.lines ?? []) {
    if (!stroke || Math.abs(y1 - y2) > 2 || lookAlike(paintOf(strokeColor).colour, WHITE)) continue
    lines.push({ x: Math.min(x1, x2), y: (y1 + y2) / 2, width: Math.abs(x2 - x1), height: 0 })
  }
  return lines
}

/** The marks that a level line runs through, or through a part of which it runs. */
export function crossedOf(page: ParsedPage, marks: MarkIndex): Map<Mark, Crossing> {
  const crossed = new Map<Mark, Crossing>()
  for (const line of levelLinesOf(page)) {
    const near = marks.between(line.y - 5, line.y + 3, line.x, line.x + line.width)
    const isOnText = 2 * sum(near, (mark) => sharedWidthOf(line, mark)) > line.width
    for (const mark of near) {
      if (isRuleOverLarge(line, mark) || tiltOf(mark.item) > LEVEL) continue
      const share = (line.y - mark.y) / mark.height
      const isThrough = share > HIGHEST && share < LOWEST && line.width > 0.4 * mark.size
      const width = sharedWidthOf(line, mark)
      const least = Math.min(MOST * mark.width, 0.4 * mark.size)
      if (isThrough && width > (crossed.get(mark)?.width ?? least)) {
        crossed.set(mark, { x: Math.max(line.x, mark.x), y: line.y, width, isOnText })
      }
    }
  }
  return crossed
}

/** Whether a line shows all along its crossing. A frame's line runs behind the ground of its caption. */
export function showsLine(
  mark: Mark,
  { x, y, width }: Omit<Rectangle, 'height'>,
  pixels: PagePixels,
): boolean {
  const ground = pixels.groundOf(mark)
  const line = { x, y: y - 1 / pixels.scale, width, height: 2 / pixels.scale }
  const ink = pixels.columnsOf(line, (colour) => !lookAlike(colour, ground))
  return ink.filter(Boolean).length >= 0.95 * ink.length
}

/**
 * What a line strikes of a word. The library gives a struck 199 and the 149 that touches it as "199149",
 * which is parted where the line ends, if the file begins a run there.
 */
export function struckPartOf(
  mark: Mark,
  { x, width, isOnText }: Crossing,
  runs: Runs | undefined,
): StruckPart | 'unsure' | undefined {
  const { text } = mark
  const em = mark.width / advanceOf(text)
  const partingAt = (side: number) => {
    const distanceTo = (at: number) => Math.abs(mark.x + em * advanceOf(text.slice(0, at)) - side)
    const edge = [0, text.length].find((at) => distanceTo(at) < 0.3 * em)
    if (edge !== undefined) return edge
    // The widths of the characters are a guess, which is off by less than one of them.
    const near = runStartsOf(text, runs).filter((at) => distanceTo(at) < 0.5 * em)
    return near.length === 1 ? near[0] : undefined
  }
  const [start, end] = [partingAt(x), partingAt(x + width)]
  const isParted = start !== undefined && end !== undefined && start < end
  if (isParted && /[\p{L}\p{N}]/u.test(text.slice(0, start) + text.slice(end))) {
    return /[\p{L}\p{N}]/u.test(text.slice(start, end)) ? [start, end] : undefined
  }
  if (width > MOST * mark.width) return [0, text.length]
  return isOnText && /\d/.test(text) ? 'unsure' : undefined
}

/** The places within a word at which the page begins a block of text, or else any run. */
function runStartsOf(text: string, runs: Runs | undefined): number[] {
  const { characters = '', steps = '' } = runs ?? {}
  const [blocks, others] = [new Set<number>(), new Set<number>()]
  for (let at = characters.indexOf(text); at >= 0; at = characters.indexOf(text, at + 1)) {
    for (let offset = 1; offset < text.length; offset++) {
      const step = steps[at + offset]
      if (step !== STEP.none) (step === STEP.moved ? others : blocks).add(offset)
    }
  }
  return [...(blocks.size > 0 ? blocks : others)]
}

/** The marks that a reviewer has struck out with an annotation. */
export function annotatedOf({ annotations = [] }: ParsedPage, marks: MarkIndex): Mark[] {
  return annotations
    .filter(({ subtype }) => subtype === 'strikeout')
    .flatMap(({ quadpointRects, rect }) =>
      quadpointRects.length > 0 ? quadpointRects : (rect ?? []),
    )
    .flatMap((box) => marks.touching(box).filter((mark) => sharedWidthOf(box, mark) > 1))
}
