// What a page's drawing instructions say of each block of text, from a `BT` to its `ET`.
import { textOf } from '../objects.js'

type Matrix = readonly [a: number, b: number, c: number, d: number, x: number, y: number]

/** One instruction that shows text. */
export interface ShownText {
  font: string
  /** The glyphs' codes, as they are written, with the spacing between them. */
  glyphs: string
  /** What they stand for, where the file says so, as it does for a ligature. */
  meaning: string | undefined
  /** From the em square at the start of its line to the page. */
  matrix: Matrix
  colour: string
  /** `[start, end)` of each of its strings in the content. */
  strings: [number, number][]
}

const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0]

function product([a, b, c, d, x, y]: Matrix, m: Matrix): Matrix {
  return [
    a * m[0] + b * m[2],
    a * m[1] + b * m[3],
    c * m[0] + d * m[2],
    c * m[1] + d * m[3],
    x * m[0] + y * m[2] + m[4],
    x * m[1] + y * m[3] + m[5],
  ]
}

/** How far one text begins from another, in ems along and across the first one's line. */
export function offsetOf({ matrix: from }: ShownText, { matrix: to }: ShownText): [number, number] {
  const [a, b, c, d] = from
  const [x, y, area] = [to[4] - from[4], to[5] - from[5], a * d - b * c]
  return [(x * d - y * c) / area, (y * a - x * b) / area]
}

/** The spans of the content's operands and operators, without comments and inline pictures. */
function* tokensOf(content: string): Generator<[number, number]> {
  const token = /%[^\r\n]*|<<|<[\da-f\s]*>|\(|\/?[^\0\s()<>[\]/%]+/gi
  const [inString, pictureEnd] = [/\\[\s\S]|[()]/g, /\sEI(?=\s)/g]
  for (let found = token.exec(content); found; found = token.exec(content)) {
    if (found[0] === '(') {
      inString.lastIndex = token.lastIndex
      for (let depth = 1; depth > 0; ) {
        const [mark] = inString.exec(content) ?? []
        if (!mark) return
        depth += mark === '(' ? 1 : mark === ')' ? -1 : 0
      }
      token.lastIndex = inString.lastIndex
    } else if (found[0] === 'ID') {
      pictureEnd.lastIndex = token.lastIndex
      if (!pictureEnd.test(content)) return
      token.lastIndex = pictureEnd.lastIndex
    }
    if (found[0][0] !== '%') yield [found.index, token.lastIndex]
  }
}

export function* textBlocksOf(bytes: Uint8Array): Generator<ShownText[]> {
  const content = textOf(bytes)
  if (!content.includes('BT')) return
  let state = { page: IDENTITY, font: '', size: 0, stretch: 1, leading: 0, rise: 0, colour: '' }
  const saved: (typeof state)[] = []
  let line = IDENTITY
  let meaning: string | undefined
  let block: ShownText[] = []
  let operands: string[] = []
  let strings: [number, number][] = []
  const number = (index: number) => Number(operands[index])
  const matrix = (): Matrix => [number(0), number(1), number(2), number(3), number(4), number(5)]
  const move = (x: number, y: number) => {
    line = product([1, 0, 0, 1, x, y], line)
  }
  for (const [start, end] of tokensOf(content)) {
    const token = content.slice(start, end)
    if (!/^[a-z'"]/i.test(token)) {
      operands.push(token)
      if (/^[(<]/.test(token) && token !== '<<') strings.push([start, end])
      continue
    }
    if (token === 'q') saved.push({ ...state })
    else if (token === 'Q') state = saved.pop() ?? state
    else if (token === 'cm') state.page = product(matrix(), state.page)
    else if (/^(g|rg|k|scn?)$/.test(token)) state.colour = operands.join()
    else if (token === 'Tf') [state.font, state.size] = [operands[0] ?? '', number(1)]
    else if (token === 'Tz') state.stretch = number(0) / 100
    else if (token === 'Ts') state.rise = number(0)
    else if (token === 'TL') state.leading = number(0)
    else if (token === 'TD') state.leading = -number(1)
    else if (token === 'Tm') line = matrix()
    else if (token === 'BDC' && operands.includes('/ActualText')) meaning = operands.at(-1)
    else if (token === 'EMC') meaning = undefined
    else if (token === 'BT') [line, block] = [IDENTITY, []]
    else if (token === 'ET' && block.length > 0) yield block.splice(0)
    if (token === 'Td' || token === 'TD') move(number(0), number(1))
    if (/^(T\*|'|")$/.test(token)) move(0, -state.leading)
    if (/^(Tj|TJ|'|")$/.test(token)) {
      const { font, size, stretch, rise, colour, page } = state
      const placed = product(product([size * stretch, 0, 0, size, 0, rise], line), page)
      block.push({ font, glyphs: operands.join(' '), meaning, matrix: placed, colour, strings })
    }
    operands = []
    strings = []
  }
}
