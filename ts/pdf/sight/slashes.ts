// Slanted lines through text. The library gives only the box around such a line, so the picture must
// tell it from any other shape.
import type { ParsedPage } from '@llamaindex/liteparse-wasm'
import type { Rectangle } from '../layout/word.js'
import { type Mark, type MarkIndex, sharedWidthOf, tiltOf } from './marks.js'
import { LEVEL } from './overprints.js'
import { type Colour, lookAlike, type PagePixels } from './pixels.js'
import { HIGHEST, isRuleOverLarge, LOWEST } from './strikes.js'

/** A shape that may be a slanted line, and the marks that it could strike. */
export interface Slash {
  box: Rectangle
  marks: Mark[]
}

interface Segment {
  x: number
  y: number
  across: number
  down: number
}

/** In heights of the text. A taller line belongs to a chart, or cancels an empty space. */
const MAX_HEIGHT = 3
/** In points: how much room a box may leave around its line, and how far beside the line there is no ink. */
const [MARGINS, BESIDE] = [[0, 0.5, 1, 1.5, 2, 2.5, 3, 4], 3]
const SAMPLES = 40

export function slashesOf(
  { vectorGraphics, annotations = [] }: ParsedPage,
  all: MarkIndex,
): Slash[] {
  const boxes = [
    ...(vectorGraphics?.shapes ?? []).flatMap(({ bbox, hasCurve }) => (hasCurve ? [] : bbox)),
    ...annotations.flatMap(
      ({ subtype, rect }) => (['line', 'ink'].includes(subtype) && rect) || [],
    ),
  ]
  return boxes.flatMap((box) => {
    const marks = all
      .touching(box)
      .filter(
        (mark) =>
          box.height < MAX_HEIGHT * mark.height &&
          sharedWidthOf(box, mark) > 0.4 * mark.size &&
          tiltOf(mark.item) <= LEVEL &&
          !isRuleOverLarge(box, mark),
      )
    return marks.length > 0 ? { box, marks } : []
  })
}

/** The marks that a diagonal of the shape's box is seen to run through. */
export function slashedOf({ box, marks }: Slash, pixels: PagePixels): Mark[] {
  const first = marks[0] as Mark
  // A highlighter on a part of a word is the ground there. A flat box is mostly its line.
  const ground = box.height > first.height / 2 ? pixels.commonestIn(box) : pixels.groundOf(first)
  const lines = diagonalsOf(box).filter((line) => showsSegment(line, ground, pixels))
  return marks.filter((mark) => lines.some((line) => runsThrough(line, mark)))
}

function diagonalsOf({ x, y, width, height }: Rectangle): Segment[] {
  return MARGINS.flatMap((margin) => {
    const [across, down] = [width - 2 * margin, height - 2 * margin]
    if (across < 3 || down < 1) return []
    return [
      { x: x + margin, y: y + margin, across, down },
      { x: x + margin, y: y + margin + down, across, down: -down },
    ]
  })
}

/** A filled box has ink along its diagonal too, but also beside it. */
function showsSegment(
  { x, y, across, down }: Segment,
  ground: Colour,
  pixels: PagePixels,
): boolean {
  const length = Math.hypot(across, down)
  const hasInk = (share: number, aside: number) => {
    const [right, lower] = [(-aside * down) / length, (aside * across) / length]
    return !lookAlike(pixels.colourAt(x + share * across + right, y + share * down + lower), ground)
  }
  let clear = 0
  for (let step = 0.5; step < SAMPLES; step++) {
    const share = step / SAMPLES
    if (![0, -0.5, 0.5].some((aside) => hasInk(share, aside / pixels.scale))) return false
    if (!hasInk(share, BESIDE) && !hasInk(share, -BESIDE)) clear++
  }
  return clear > SAMPLES / 10
}

/** A line that only grazes a corner of a word strikes nothing. */
function runsThrough({ x, y, across, down }: Segment, mark: Mark): boolean {
  const left = Math.max(x, mark.x + 0.2 * mark.width)
  const right = Math.min(x + across, mark.x + 0.8 * mark.width)
  const shares = [left, right].map((at) => (y + ((at - x) * down) / across - mark.y) / mark.height)
  return left < right && Math.min(...shares) < LOWEST && Math.max(...shares) > HIGHEST
}
