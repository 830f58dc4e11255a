// What a page's drawing instructions say of its text, and of what could hide it.
import { contentOfString, forEachToken, isString, textOf, utf16Of } from '../strings.js'
import { chordsOf, IDENTITY, type Matrix, moved, product, type Stroke } from './geometry.js'

type Edges = readonly [left: number, bottom: number, right: number, top: number]

/** One instruction that shows text. */
export interface ShownText {
  font: string
  /** The glyphs' codes, as they are written, with the spacing between them. */
  glyphs: string
  /** The same as binary text, without the spacing. */
  bytes: string
  /** What they stand for, where the file says so, as it does for a ligature. Of several, the first has it all. */
  meaning: string | undefined
  /** From the em square at the start of its line to the page. */
  matrix: Matrix
  colour: string
  lightness: number
  /** Only this part of the page is drawn on. */
  clip: Edges
  /** `[start, end)` of each of its strings in the content. */
  strings: [number, number][]
}

export interface Layer {
  /** A form counts as a picture. */
  kind: 'text' | 'fill' | 'picture' | 'stamp'
  /** From the unit square to its place. For a text, that is the em square at the start of its line. */
  matrix: Matrix
  /** `[start, end)` of the instruction that paints a fill or a picture. */
  span?: [number, number] | undefined
  name?: string | undefined
}

export interface Drawing {
  /** What is painted, from the lowest to the uppermost, without lines. */
  layers: Layer[]
  /** The texts from each `BT` to its `ET`. */
  blocks: ShownText[][]
  /** The name of each form or picture that is drawn, how many blocks come before it, and its place. */
  inserts: { name: string; at: number; matrix: Matrix }[]
  /** The curves and the slanted lines that are stroked. */
  strokes: Stroke[]
  /** The area of the largest rectangle that is filled before any text. */
  ground: number
  /**
   * - `fillAfterText`: a shape that may lie over text.
   * - `namedState`: settings from the page's resources, which may be transparent.
   * - `slant`: a straight line that is neither level nor upright.
   * - `other`: a picture, a form, a layer, a thick line, an odd clip, or text that is not simply filled.
   */
  effects: Set<'fillAfterText' | 'namedState' | 'slant' | 'other'>
}

/** Points. A thicker line can cover text. */
const THICK = 3

/** How far one text begins from another, in ems along and across the first one's line. */
export function offsetOf({ matrix: from }: ShownText, { matrix: to }: ShownText): [number, number] {
  const [a, b, c, d] = from
  const [x, y, area] = [to[4] - from[4], to[5] - from[5], a * d - b * c]
  return [(x * d - y * c) / area, (y * a - x * b) / area]
}

/** The part of the page that one rectangle leaves of a clip. */
function clipped(
  clip: Edges,
  [x = 0, y = 0, width = 0, height = 0]: number[],
  page: Matrix,
): Edges {
  const [a, , , d, left, bottom] = product([width, 0, 0, height, x, y], page)
  return [
    Math.max(clip[0], Math.min(left, left + a)),
    Math.max(clip[1], Math.min(bottom, bottom + d)),
    Math.min(clip[2], Math.max(left, left + a)),
    Math.min(clip[3], Math.max(bottom, bottom + d)),
  ]
}

function isSlanted(x: number, y: number, [a, b, c, d]: Matrix): boolean {
  const [across, up] = [Math.abs(x * a + y * c), Math.abs(x * b + y * d)]
  return Math.min(across, up) > 0.002 * Math.max(across, up)
}

/** Out of 1, the darkest of a colour's red, green and blue. A named ink or a pattern counts as white. */
function lightnessOf(operator: string, values: number[]): number {
  if (/^k$/i.test(operator)) return (1 - Math.max(...values.slice(0, 3))) * (1 - (values[3] ?? 0))
  return /^g$/i.test(operator) || values.length === 3 ? Math.min(...values) : 1
}

function meaningOf(operands: string[]): string | undefined {
  const string = operands[operands.indexOf('/ActualText') + 1] ?? ''
  if (!isString(string)) return undefined
  const binary = contentOfString(string)
  return binary.startsWith('\xfe\xff') ? utf16Of(binary.slice(2)) : binary
}

export function drawingOf(bytes: Uint8Array): Drawing {
  const content = textOf(bytes)
  const drawing: Drawing = {
    layers: [],
    blocks: [],
    inserts: [],
    strokes: [],
    ground: 0,
    effects: new Set(),
  }
  const { layers, blocks, effects } = drawing
  let state = {
    page: IDENTITY,
    clip: [-Infinity, -Infinity, Infinity, Infinity] as Edges,
    font: '',
    size: 0,
    stretch: 1,
    leading: 0,
    rise: 0,
    colour: '0',
    lightness: 0,
    lineWidth: 1,
  }
  const saved: (typeof state)[] = []
  let line = IDENTITY
  let meaning: string | undefined
  let block: ShownText[] = []
  let operands: string[] = []
  let strings: [number, number][] = []
  /** The operands of each part of the path so far. */
  let path: number[][] = []
  let pen = [0, 0]
  /** The points of each curve and slanted line of the path. */
  let bends: number[][] = []
  /** The box around the path. */
  let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity]
  /** `[start, end)` of the instruction, with its operands. */
  let span: [number, number] = [0, 0]
  /** That of a picture in the content, which lasts until the next instruction. */
  let inline: [number, number] = [0, 0]
  const reach = (points: number[]) => {
    for (let at = 0; at + 1 < points.length; at += 2) {
      left = Math.min(left, points[at] as number)
      right = Math.max(right, points[at] as number)
      bottom = Math.min(bottom, points[at + 1] as number)
      top = Math.max(top, points[at + 1] as number)
    }
    return points
  }
  const number = (index: number) => Number(operands[index])
  const matrix = (): Matrix => [number(0), number(1), number(2), number(3), number(4), number(5)]
  const move = (x: number, y: number) => {
    line = product([1, 0, 0, 1, x, y], line)
  }
  const show = () => {
    const { font, size, stretch, rise, colour, lightness, page, clip } = state
    const matrix = product(product([size * stretch, 0, 0, size, 0, rise], line), page)
    const glyphs = operands.join(' ')
    const bytes = operands.filter(isString).map(contentOfString).join('')
    block.push({ font, glyphs, bytes, meaning, matrix, colour, lightness, clip, strings })
    layers.push({ kind: 'text', matrix })
    meaning &&= ''
  }
  const paint = (operator: string) => {
    const isStroked = /^[sb]/i.test(operator)
    const width = state.lineWidth * Math.hypot(state.page[0], state.page[1])
    if (isStroked && width > THICK) effects.add('other')
    if (/^[fb]/i.test(operator) && blocks.length > 0) effects.add('fillAfterText')
    else if (/^[fb]/i.test(operator)) {
      const [a, b, c, d] = state.page
      for (const [, , width = 0, height = 0] of path) {
        drawing.ground = Math.max(drawing.ground, Math.abs(width * height * (a * d - b * c)))
      }
    }
    for (const points of isStroked ? bends : []) {
      const lines = points.length === 4 ? [points as Stroke] : chordsOf(points)
      for (const line of lines) drawing.strokes.push(moved(line, state.page))
    }
    if (/^[fb]/i.test(operator) && left < right) {
      const matrix = product([right - left, 0, 0, top - bottom, left, bottom], state.page)
      layers.push({ kind: 'fill', matrix, span })
    }
    left = bottom = Infinity
    right = top = -Infinity
    path = []
    bends = []
  }

  const run = (operator: string) => {
    switch (operator) {
      case 'q':
        return saved.push({ ...state })
      case 'Q':
        state = saved.pop() ?? state
        return
      case 'cm':
        state.page = product(matrix(), state.page)
        return
      case 'g':
      case 'rg':
      case 'k':
      case 'sc':
      case 'scn':
        state.colour = operands.join()
        state.lightness = lightnessOf(operator, operands.map(Number))
        return
      case 'w':
        state.lineWidth = number(0)
        return
      case 'Tf':
        state.font = operands[0] ?? ''
        state.size = number(1)
        return
      case 'Tz':
        state.stretch = number(0) / 100
        return
      case 'Ts':
        state.rise = number(0)
        return
      case 'TL':
        state.leading = number(0)
        return
      case 'TD':
        state.leading = -number(1)
        return move(number(0), number(1))
      case 'Td':
        return move(number(0), number(1))
      case 'T*':
        return move(0, -state.leading)
      case 'Tm':
        line = matrix()
        return
      case 'BT':
        line = IDENTITY
        return
      case 'ET':
        if (block.length > 0) blocks.push(block)
        block = []
        return
      case "'":
      case '"':
        move(0, -state.leading)
        return show()
      case 'Tj':
      case 'TJ':
        return show()
      case 'BDC':
        if (operands.includes('/ActualText')) meaning = meaningOf(operands)
        return operands[0] === '/OC' && effects.add('other')
      case 'EMC':
        meaning = undefined
        return
      case 'Tr':
        return number(0) !== 0 && effects.add('other')
      case 'gs':
        return effects.add('namedState')
      case 'Do':
        layers.push({ kind: 'picture', matrix: state.page, span, name: operands[0] })
        drawing.inserts.push({ name: operands[0] ?? '', at: blocks.length, matrix: state.page })
        return effects.add('other')
      case 'BI':
        inline = span
        return
      case 'ID':
        inline[1] = Infinity
        layers.push({ kind: 'picture', matrix: state.page, span: inline })
        return effects.add('other')
      case 'sh':
        return effects.add('other')
      case 're':
        reach([number(0), number(1), number(0) + number(2), number(1) + number(3)])
        if (isSlanted(1, 0, state.page)) effects.add('slant')
        return path.push(operands.map(Number))
      case 'm':
        pen = reach(operands.map(Number))
        return path.push(pen)
      case 'l': {
        const [x = 0, y = 0] = pen
        pen = reach(operands.map(Number))
        if (!isSlanted(number(0) - x, number(1) - y, state.page)) return
        bends.push([x, y, ...pen])
        return effects.add('slant')
      }
      case 'c':
      case 'v':
      case 'y': {
        const [start, points] = [pen, reach(operands.map(Number))]
        pen = points.slice(-2)
        // `v` leaves out the first control point, and `y` the second.
        if (operator === 'v') return bends.push([...start, ...start, ...points])
        return bends.push([...start, ...points, ...(operator === 'y' ? pen : [])])
      }
      case 'W':
      case 'W*': {
        const [box, next] = path
        const isLevel = state.page[1] === 0 && state.page[2] === 0
        if (box?.length !== 4 || next || !isLevel) return effects.add('other')
        state.clip = clipped(state.clip, box, state.page)
        return
      }
      default:
        return /^[nsfb]\*?$/i.test(operator) && paint(operator)
    }
  }
  forEachToken(content, (token, start) => {
    if (inline[1] === Infinity) inline[1] = start - 1
    if (operands.length === 0) span = [start, start]
    if (/^[a-z'"]/i.test(token)) {
      span[1] = start + token.length
      run(token)
      operands = []
      strings = []
    } else if (token !== '>>') {
      operands.push(token)
      if (isString(token)) strings.push([start, start + token.length])
    }
  })
  if (block.length > 0) blocks.push(block)
  return drawing
}
