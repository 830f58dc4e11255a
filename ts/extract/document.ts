import { countWhile } from '../data/lists.js'
import type { SourceSpan } from './source.js'

/** A document's text, with the place of each word on its page. `readPdf` makes one. */
export interface SourceDocument {
  /** The text of each page. */
  pages: readonly string[]
  /** One for each page. */
  layouts: readonly PageLayout[]
}

/** A page as it is displayed. Lengths are in points, from its top left. */
export interface PageLayout {
  width: number
  height: number
  /** In the order of the page's text. */
  words: readonly LayoutWord[]
  /** A picture of the whole page. */
  image?: PageImage
  /** Whether the page is known to show nothing, so that its lack of text is no doubt. */
  isBlank?: boolean
  /** Whether it may show more than its text says, as in a picture. That is a doubt. */
  isPartlyRead?: boolean
  /** Where its text may differ from what it shows. Each cause is a doubt. */
  unclear?: readonly UnclearPlace[]
}

/** A box on a page whose text may differ from what the page shows there. */
export interface UnclearPlace extends Omit<Box, 'page'> {
  cause:
    | 'overprinted'
    | 'covered'
    | 'hidden'
    | 'struck'
    | 'joined'
    | 'stacked'
    | 'dashed'
    | 'unchecked'
}

/** A picture of a page, such as a PNG file. */
export interface PageImage {
  mediaType: string
  data: Uint8Array
}

/** A word: `[start, end)` in its page's text, and its box. */
export interface LayoutWord {
  start: number
  end: number
  x: number
  y: number
  width: number
  height: number
  /** Which way its characters run, if not to the right. */
  direction?: 'left' | 'down' | 'up'
}

/** A rectangle on the page with the index `page`, in points from its top left. */
export interface Box {
  page: number
  x: number
  y: number
  width: number
  height: number
}

/** The boxes that hold some spans of a document: one for each printed line of each span. */
export function boxesOf(document: SourceDocument, spans: readonly SourceSpan[]): Box[] {
  return spans.flatMap(([start, end, page = 0]) => {
    const words = document.layouts[page]?.words ?? []
    const text = document.pages[page] ?? ''
    const boxes: Box[] = []
    let last: LayoutWord | undefined
    for (let index = countWhile(words, (word) => word.end <= start); start < end; index++) {
      const word = words[index]
      if (!word || word.start >= end) break
      const box = { page, ...partOf(word, text, start, end) }
      const isSameLine =
        last && !text.slice(last.end, word.start).includes('\n') && shareALine(last, word)
      boxes.push(isSameLine ? around(boxes.pop() as Box, box) : box)
      last = word
    }
    return boxes.map(({ x, y, width, height }) => {
      return { page, x: round(x), y: round(y), width: round(width), height: round(height) }
    })
  })
}

/** To a hundredth of a point. */
export function round(length: number): number {
  return Math.round(length * 100) / 100
}

function isUpright({ direction }: LayoutWord): boolean {
  return direction !== 'down' && direction !== 'up'
}

/** A wrapped cell is one line of the text and several of the page. */
function shareALine(a: LayoutWord, b: LayoutWord): boolean {
  const [from, size] = isUpright(b) ? (['y', 'height'] as const) : (['x', 'width'] as const)
  const overlap = Math.min(a[from] + a[size], b[from] + b[size]) - Math.max(a[from], b[from])
  return overlap > Math.min(a[size], b[size]) / 2
}

function around(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)]
  const width = Math.max(a.x + a.width, b.x + b.width) - x
  return { page: a.page, x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y }
}

/** The box of the characters of a word that lie in `[start, end)`, by their usual widths. */
function partOf(word: LayoutWord, text: string, start: number, end: number): Omit<Box, 'page'> {
  const { x, y, width, height, direction } = word
  if (start <= word.start && end >= word.end) return { x, y, width, height }
  const whole = advanceOf(text.slice(word.start, word.end)) || 1
  const before = advanceOf(text.slice(word.start, Math.max(start, word.start))) / whole
  const after = advanceOf(text.slice(Math.min(end, word.end), word.end)) / whole
  const [from, share] = [
    direction === 'left' || direction === 'up' ? after : before,
    1 - before - after,
  ]
  return isUpright(word)
    ? { x: x + width * from, y, width: width * share, height }
    : { x, y: y + height * from, width, height: height * share }
}

/** Chinese, Japanese and Korean characters, which are as wide as they are high. */
export const SQUARE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3ffff}]/u

function advanceOfCharacter(character: string): number {
  if (SQUARE.test(character)) return 1
  if (/[ .,:;'!|()[\]/\-fijlrtI]/.test(character)) return 0.3
  if (/[mwMW@%]/.test(character)) return 0.85
  if (/\p{Lu}/u.test(character)) return 0.67
  return /\p{Mn}/u.test(character) ? 0 : 0.55
}

const advances = new Map<string, number>()

/** About how wide a text is in a proportional font, in ems. */
export function advanceOf(text: string): number {
  let total = 0
  for (const character of text) {
    const known = advances.get(character)
    const advance = known ?? advanceOfCharacter(character)
    if (known === undefined) advances.set(character, advance)
    total += advance
  }
  return total
}
