// Pictures, filled shapes and stamps that are painted over a number. Most of such a thing may be
// transparent, so the page is drawn again without it, and the two pictures are compared.
import type { ParsedPage } from '@llamaindex/liteparse-wasm'
import type { Rectangle } from '../layout/word.js'
import { listOf, numbersOf, type PdfObjects } from '../objects.js'
import type { Layer } from './drawing.js'
import { boxOf, IDENTITY, type Matrix, product } from './geometry.js'
import { mayBeScan } from './hidden.js'
import { bodyOf, type Mark, type MarkIndex } from './marks.js'
import { distanceOf, lookAlike, lumaOf, type PagePixels } from './pixels.js'
import { MAX_DEPTH, MAX_FORMS } from './runs.js'
import { coreOf, placeOfForm, type Sketch, uprightOf, valuesOf } from './scribbles.js'
import { HIGHEST } from './strikes.js'

/** An annotation, or the `span` of the content of a page or a form that paints something. */
export interface Overlay extends Layer {
  object: number
}

/** Only a map has more. */
const MAX_LAYERS = 1e5
/** Out of 255: the least by which a small point differs from its ground, and a pen more than a highlighter. */
const [FAINT, STRONG] = [30, 110]

/** What the page with an object's number paints, in order, and in the file's own coordinates. */
function layersOf(
  page: number,
  sketches: ReadonlyMap<number, Sketch>,
  objects: PdfObjects,
): Overlay[] {
  const layers: Overlay[] = []
  let count = 0
  const add = (object: number, place: Matrix, depth: number) => {
    if (depth > MAX_DEPTH || count++ > MAX_FORMS || layers.length > MAX_LAYERS) return
    const [sketch, own] = [sketches.get(object), placeOfForm(object, place, objects)]
    for (const { kind, span, name = '', matrix: inside } of sketch?.layers ?? []) {
      const [form = -1, matrix] = [sketch?.names.get(name), product(inside, own)]
      if (sketches.has(form)) add(form, matrix, depth + 1)
      else layers.push({ kind, span, matrix, object })
    }
  }
  add(page, IDENTITY, 0)
  for (const object of numbersOf(listOf('Annots', objects.get(page)?.body ?? '', objects))) {
    const body = objects.get(object)?.body ?? ''
    if (!/\/Subtype\s*\/Stamp\b/.test(body)) continue
    const [x = 0, y = 0, right = 0, top = 0] = valuesOf(listOf('Rect', body, objects))
    layers.push({ kind: 'stamp', matrix: [right - x, 0, 0, top - y, x, y], object })
  }
  return layers
}

/** The numbers over which something is painted later, on a page that is turned upright from `turn`. */
export function overlaidOf(
  object: number,
  sketches: ReadonlyMap<number, Sketch>,
  objects: PdfObjects,
  page: ParsedPage,
  turn: number,
  numbers: MarkIndex,
): Map<Mark, Overlay[]> {
  const layers = layersOf(object, sketches, objects)
  const upright = uprightOf(objects.get(object)?.body ?? '', objects, page, turn)
  /** Where the text that draws each number begins, as far as is known yet, and what came after it. */
  const found = new Map<Mark, { x: number; y: number; overlays: Overlay[] }>()
  const isScan = mayBeScan(page)
  for (const layer of layers) {
    const matrix = product(layer.matrix, upright)
    if (layer.kind === 'text') {
      const [, , c, d, x, y] = matrix
      for (const number of numbers.between(y - Math.hypot(c, d), y, x)) {
        const isNearer = x > (found.get(number)?.x ?? -Infinity) - 0.01
        if (isNearer && y < number.y + number.height) found.set(number, { x, y, overlays: [] })
      }
      // A scan may be painted over its own text.
    } else if (layer.kind !== 'picture' || !isScan) {
      const { x, y, width, height } = boxOf(matrix)
      for (const number of numbers.between(y - 20, y + height + 20, x + 0.5, x + width - 0.5)) {
        const start = found.get(number)
        // An underline is below the baseline, and the rule of a table above the digits.
        if (start && y < start.y - 0.2 && y + height > number.y + HIGHEST * number.height)
          start.overlays.push(layer)
      }
    }
  }
  return new Map(
    [...found].flatMap(([number, { overlays }]) => (overlays[0] ? [[number, overlays]] : [])),
  )
}

/**
 * What overlays do to a number, given the page with and without them: they add ink to its middle, or
 * take some of its own away. A pale watermark or a highlighter does neither.
 */
export function changeOf(
  number: Mark,
  shown: PagePixels,
  bare: PagePixels,
): 'struck' | 'hidden' | undefined {
  // With no ink of its own, the number is the overlay's text.
  if (!bare.inkOf(bodyOf(number)).includes(true)) return undefined
  const [ground, paper] = [shown.commonestIn(number), bare.commonestIn(number)]
  const hasPixel = (box: Rectangle, test: (now: number, before: number) => boolean) =>
    shown
      .columnsOf(box, (now, column, row) => test(now, bare.colourOfPixel(column, row)))
      .includes(true)
  const isAdded = (now: number, before: number) =>
    lookAlike(before, paper) && Math.abs(lumaOf(now) - lumaOf(before)) > STRONG
  if (hasPixel(coreOf(number), isAdded)) return 'struck'
  const isLost = (now: number, before: number) =>
    distanceOf(before, paper) > FAINT && lookAlike(now, ground) && !lookAlike(now, before)
  return hasPixel(bodyOf(number), isLost) ? 'hidden' : undefined
}
