// Curves and slanted lines through numbers. The library gives only the box around a shape, so their
// course comes from the file's own instructions.
import type { ParsedPage } from '@llamaindex/liteparse-wasm'
import type { Rectangle } from '../layout/word.js'
import { listOf, numbersOf, type PdfObjects, withAncestors } from '../objects.js'
import type { ResourceNames } from '../resources.js'
import type { Layer } from './drawing.js'
import { IDENTITY, type Matrix, moved, product, type Stroke } from './geometry.js'
import type { Mark, MarkIndex } from './marks.js'
import { distanceOf, type PagePixels } from './pixels.js'
import { MAX_DEPTH, MAX_FORMS } from './runs.js'
import { HIGHEST, LOWEST } from './strikes.js'
import { middleOf } from './tilted-copy.js'

/** The strokes of a page or a form, and the number and the place of each form that it draws. */
export interface Sketch {
  strokes: Stroke[]
  forms: { number: number; matrix: Matrix }[]
  layers: Layer[]
  /** Those of its forms and pictures. */
  names: ResourceNames
}

/** Only a map has more. */
const MAX_STROKES = 1e5
/** Out of 255. A line that differs less from its ground is a pattern behind the text. */
const PALE = 50

export const valuesOf = (list = '') => (list.match(/-?[\d.]+/g) ?? []).map(Number)

/** The strokes of the page with an object's number, on that page as it is when turned upright from `turn`. */
export function strokesOfPage(
  number: number,
  sketches: ReadonlyMap<number, Sketch>,
  objects: PdfObjects,
  page: ParsedPage,
  turn: number,
): Stroke[] {
  const body = objects.get(number)?.body ?? ''
  const strokes = numbersOf(listOf('Annots', body, objects)).flatMap((annotation) =>
    penStrokesOf(objects.get(annotation)?.body ?? ''),
  )
  let count = 0
  const add = (drawn: number, place: Matrix, depth: number) => {
    const sketch = sketches.get(drawn)
    if (!sketch || depth > MAX_DEPTH || count++ > MAX_FORMS || strokes.length > MAX_STROKES) return
    const matrix = placeOfForm(drawn, place, objects)
    for (const stroke of sketch.strokes) strokes.push(moved(stroke, matrix))
    for (const form of sketch.forms) add(form.number, product(form.matrix, matrix), depth + 1)
  }
  add(number, IDENTITY, 0)
  if (strokes.length === 0) return []
  const upright = uprightOf(body, objects, page, turn)
  return strokes.map((stroke) => moved(stroke, upright))
}

/** From the coordinates of the form with a number, which is drawn at some place, to the page's. */
export function placeOfForm(form: number, place: Matrix, objects: PdfObjects): Matrix {
  const own = valuesOf(listOf('Matrix', objects.get(form)?.body ?? '', objects))
  return own.length === 6 ? product(own as unknown as Matrix, place) : place
}

/** From the coordinates of the page with a body to those of the library, once it is turned upright. */
export function uprightOf(
  body: string,
  objects: PdfObjects,
  { width, height }: ParsedPage,
  turn: number,
): Matrix {
  const rotation = /\/Rotate\s+(-?\d+)/.exec(withAncestors(body, objects).join())?.[1] ?? 0
  const angle = ((Number(rotation) - turn) * Math.PI) / 180
  const [cos, sin, [x = 0, y = 0]] = [Math.cos(angle), Math.sin(angle), middleOf(body, objects)]
  return product([1, 0, 0, -1, -x, y], [cos, sin, -sin, cos, width / 2, height / 2])
}

/** Those of an annotation that is ink, a line or a polygon. */
function penStrokesOf(annotation: string): Stroke[] {
  const paths = /\/(?:InkList|Vertices|L)\s*\[([^/>]*)/.exec(annotation)?.[1]?.split(']') ?? []
  return paths.map(valuesOf).flatMap((path) => {
    const length = Math.floor(path.length / 2) - 1
    return Array.from({ length }, (_, at) => path.slice(2 * at, 2 * at + 4) as Stroke)
  })
}

/**
 * The numbers through whose middle a stroke runs, and all that is drawn across each. A ring around a
 * number, or a signature that grazes it, stays out of its middle.
 */
export function scribbledOf(strokes: readonly Stroke[], numbers: MarkIndex): Map<Mark, Stroke[]> {
  const scribbled = new Map<Mark, Stroke[]>()
  for (const stroke of strokes) {
    const [x, y, toX, toY] = stroke
    const [top, bottom] = [Math.min(y, toY) - 10, Math.max(y, toY) + 10]
    for (const number of numbers.between(top, bottom, Math.min(x, toX), Math.max(x, toX))) {
      const part = partIn(coreOf(number), stroke) && partIn(number, stroke)
      if (part && !scribbled.get(number)?.push(part)) scribbled.set(number, [part])
    }
  }
  return scribbled
}

/** The middle of a number, which a scribble has to cross. */
export function coreOf({ x, y, width, height, size }: Mark): Rectangle {
  const margin = 0.3 * Math.min(size, width)
  return {
    x: x + margin,
    y: y + HIGHEST * height,
    width: width - 2 * margin,
    height: (LOWEST - HIGHEST) * height,
  }
}

function partIn(box: Rectangle, [x, y, toX, toY]: Stroke): Stroke | undefined {
  const [across, down] = [toX - x, toY - y]
  const sides = [box.x, box.x + box.width].map((side) => (side - x) / across)
  const levels = [box.y, box.y + box.height].map((level) => (level - y) / down)
  const from = Math.max(0, Math.min(...sides), Math.min(...levels))
  const to = Math.min(1, Math.max(...sides), Math.max(...levels))
  if (!(from < to)) return undefined
  return [x + from * across, y + from * down, x + to * across, y + to * down]
}

/** Whether the picture has ink all along some strokes. A chart's line may run behind the ground of a label. */
export function showsStrokes(number: Mark, strokes: Stroke[], pixels: PagePixels): boolean {
  const [ground, aside] = [pixels.commonestIn(number), 0.5 / pixels.scale]
  const hasInk = (x: number, y: number) => distanceOf(pixels.colourAt(x, y), ground) > PALE
  const ink = strokes.flatMap(([x, y, toX, toY]) => {
    const length = Math.ceil(Math.hypot(toX - x, toY - y) * pixels.scale)
    return Array.from({ length }, (_, at) => {
      const [right, lower] = [x + ((toX - x) * at) / length, y + ((toY - y) * at) / length]
      return [0, -aside, aside].some((by) => hasInk(right + by, lower) || hasInk(right, lower + by))
    })
  })
  // A dense scribble is itself the commonest colour there.
  const isBlotted = distanceOf(ground, pixels.groundOf(number)) > PALE
  return isBlotted || ink.filter(Boolean).length >= 0.9 * ink.length
}
