import type { ParsedPage } from '@llamaindex/liteparse-wasm'
import type { Rectangle } from '../layout/word.js'
import { type Mark, type MarkIndex, paintOf, sharedWidthOf, tiltOf, WHITE } from './marks.js'
import { LEVEL } from './overprints.js'
import { lookAlike, type PagePixels } from './pixels.js'

/** A line strikes a word between these shares of its box's height. An underline is at about 0.9. */
const [HIGHEST, LOWEST] = [0.38, 0.68]
/** Points. The rows of a table are smaller. */
const LARGE = 20

/** The marks that a level line runs through, with the height of that line. */
export function crossedOf({ vectorGraphics }: ParsedPage, marks: MarkIndex): Map<Mark, number> {
  const lines: Rectangle[] = []
  for (const { bbox, fill } of vectorGraphics?.shapes ?? []) {
    if (fill && bbox.height < 3) lines.push({ ...bbox, y: bbox.y + bbox.height / 2 })
  }
  for (const { x1, x2, y1, y2, stroke, strokeColor } of vectorGraphics?.lines ?? []) {
    if (!stroke || Math.abs(y1 - y2) > 2 || lookAlike(paintOf(strokeColor).colour, WHITE)) continue
    lines.push({ x: Math.min(x1, x2), y: (y1 + y2) / 2, width: Math.abs(x2 - x1), height: 0 })
  }
  const crossed = new Map<Mark, number>()
  for (const line of lines) {
    for (const mark of marks.between(line.y - 5, line.y + 3, line.x, line.x + line.width)) {
      // A table's rule may run through a watermark.
      const isLarge = mark.size > LARGE && line.width > mark.item.width + mark.size
      if (isLarge || tiltOf(mark.item) > LEVEL) continue
      const share = (line.y - mark.y) / mark.height
      const isThrough = share > HIGHEST && share < LOWEST && line.width > 0.4 * mark.size
      if (isThrough && sharedWidthOf(line, mark) > 0.6 * mark.width) crossed.set(mark, line.y)
    }
  }
  return crossed
}

/** Whether a line shows all along a mark. A frame's line runs behind the ground of its caption. */
export function showsLine(mark: Mark, y: number, pixels: PagePixels): boolean {
  const ground = pixels.groundOf(mark)
  const line = { ...mark, y: y - 1 / pixels.scale, height: 2 / pixels.scale }
  const ink = pixels.columnsOf(line, (colour) => !lookAlike(colour, ground))
  return ink.filter(Boolean).length >= 0.95 * ink.length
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
