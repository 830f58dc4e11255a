// What a picture of a page shows in a box.
import { inflate } from 'pako'
import { joined } from '../filters.js'
import { median, type Rectangle } from '../layout/word.js'
import type { Picture } from '../pictures.js'

/** Red, green and blue, as in 0xffffff. */
export type Colour = number

/** Colours that are closer than this in each channel look the same, as #f8f8f8 does on white. */
const SAME_COLOUR = 12

/** Out of 255. The thin strokes of small letters come out about this grey. */
const DARK = 170

const SAMPLES = 48

const channelOf = (colour: Colour, channel: number) => (colour >> (8 * channel)) & 255

export function distanceOf(a: Colour, b: Colour): number {
  const apart = (channel: number) => Math.abs(channelOf(a, channel) - channelOf(b, channel))
  return Math.max(apart(0), apart(1), apart(2))
}

/** Out of 255, how light a colour looks. */
export function lumaOf(colour: Colour): number {
  return 0.3 * channelOf(colour, 2) + 0.59 * channelOf(colour, 1) + 0.11 * channelOf(colour, 0)
}

/** Out of 255, the darkest of a colour's red, green and blue. */
export function shadeOf(colour: Colour): number {
  return Math.min(channelOf(colour, 0), channelOf(colour, 1), channelOf(colour, 2))
}

export function lookAlike(a: Colour, b: Colour): boolean {
  return a === b || distanceOf(a, b) < SAME_COLOUR
}

export class PagePixels {
  /** Pixels to the point. */
  readonly scale: number
  readonly #at: (x: number, y: number) => Colour

  /** Boxes are on the page as it is when turned upright from `turn`, and `pageWidth` wide. */
  constructor(rows: Uint8Array, { width, height }: Picture, turn: number, pageWidth: number) {
    const stride = rows.length / height
    const depth = (stride - 1) / width
    const at = (x: number, y: number) => {
      const row = Math.min(Math.max(y, 0), height - 1) * stride
      const index = row + 1 + Math.min(Math.max(x, 0), width - 1) * depth
      return (
        ((rows[index] as number) << 16) |
        ((rows[index + 1] as number) << 8) |
        (rows[index + 2] as number)
      )
    }
    const turned: (typeof at)[] = [
      at,
      (x, y) => at(width - 1 - y, x),
      (x, y) => at(width - 1 - x, height - 1 - y),
      (x, y) => at(y, height - 1 - x),
    ]
    this.#at = turned[turn / 90] ?? at
    this.scale = (turn % 180 === 0 ? width : height) / pageWidth
  }

  colourAt(x: number, y: number): Colour {
    return this.#at(Math.floor(x * this.scale), Math.floor(y * this.scale))
  }

  colourOfPixel(column: number, row: number): Colour {
    return this.#at(column, row)
  }

  /** Whether the pixel in a column and a row is dark enough to be ink on paper. */
  isDark(column: number, row: number): boolean {
    const colour = this.#at(column, row)
    return channelOf(colour, 0) + channelOf(colour, 1) + channelOf(colour, 2) < 3 * DARK
  }

  /** The usual colour along the top and the bottom of a box. */
  groundOf({ x, y, width, height }: Rectangle): Colour {
    const shares = [0.05, 0.25, 0.5, 0.75, 0.95]
    return median(
      shares.flatMap((share) =>
        [y, y + height].map((level) => this.colourAt(x + share * width, level)),
      ),
    )
  }

  /** For each column of pixels that lies wholly in a box, whether some pixel passes a test. */
  columnsOf(
    box: Rectangle,
    test: (colour: Colour, column: number, row: number) => boolean,
  ): boolean[] {
    const { scale } = this
    const [top, bottom] = [Math.round(box.y * scale), Math.round((box.y + box.height) * scale)]
    const columns: boolean[] = []
    for (let x = Math.ceil(box.x * scale); x + 1 <= (box.x + box.width) * scale; x++) {
      let y = top
      while (y < bottom && !test(this.#at(x, y), x, y)) y++
      columns.push(y < bottom)
    }
    return columns
  }

  /** For each column of a box, whether anything is drawn in it. */
  inkOf(box: Rectangle): boolean[] {
    const ground = this.commonestIn(box)
    return this.columnsOf(box, (colour) => !lookAlike(colour, ground))
  }

  /** The ground of a box so tight that its top and bottom run through the letters. */
  commonestIn({ x, y, width, height }: Rectangle): Colour {
    const counts = new Map<Colour, number>()
    let [commonest, most] = [0, 0]
    for (let at = 0.5; at < SAMPLES; at++) {
      // The golden ratio spreads the heights evenly.
      const colour = this.colourAt(x + (width * at) / SAMPLES, y + height * ((at * 0.618) % 1))
      const count = (counts.get(colour) ?? 0) + 1
      counts.set(colour, count)
      if (count > most) [commonest, most] = [colour, count]
    }
    return commonest
  }
}

export function pixelsOf(picture: Picture, turn: number, pageWidth: number): PagePixels {
  return new PagePixels(rowsOf(picture), picture, turn, pageWidth)
}

/** The rows of one of the library's PNG files, each after a byte that named its filter. */
function rowsOf({ image: { data }, width, height }: Picture): Uint8Array {
  const view = new DataView(data.buffer, data.byteOffset)
  const chunks: Uint8Array[] = []
  const IDAT = 0x49444154
  for (let at = 8; at < data.length; at += 12 + view.getUint32(at)) {
    if (view.getUint32(at + 4) !== IDAT) continue
    chunks.push(data.subarray(at + 8, at + 8 + view.getUint32(at)))
  }
  // Next.js has no `DecompressionStream` at the edge.
  const rows = inflate(joined(chunks))
  const stride = rows.length / height
  for (let start = 0; start < rows.length; start += stride) {
    unfilter(rows, start, stride, (stride - 1) / width)
  }
  return rows
}

function unfilter(rows: Uint8Array, start: number, stride: number, depth: number): void {
  const filter = rows[start]
  if (filter === 0) return
  for (let at = start + 1; at < start + stride; at++) {
    const hasLeft = at > start + depth
    const left = hasLeft ? (rows[at - depth] as number) : 0
    const up = start > 0 ? (rows[at - stride] as number) : 0
    let guess = filter === 1 ? left : filter === 2 ? up : (left + up) >> 1
    if (filter === 4 && left !== up) {
      const corner = hasLeft && start > 0 ? (rows[at - stride - depth] as number) : 0
      const toLeft = Math.abs(up - corner)
      const toUp = Math.abs(left - corner)
      const toCorner = Math.abs(left + up - 2 * corner)
      guess = toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner
    }
    rows[at] = (rows[at] as number) + guess
  }
}
