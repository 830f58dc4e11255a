import { advanceOf, type Box } from '../../extract/document.js'

export type Rectangle = Omit<Box, 'page'>

/** A word as it is printed, in reading order within itself. */
export interface PrintedWord extends Rectangle {
  text: string
  /** The degrees by which its line is turned clockwise: 0, 90, 180 or 270, or another for diagonal text. */
  turn: number
  /** What parts it from the word listed before it, if that is known to be its neighbour. A `gap` has no space in the file. */
  after?: 'nothing' | 'space' | 'gap' | undefined
  /** How far before it the nearest upright line of a table is. */
  toRule?: number | undefined
  /** The size of its font, if more is known of that than its own width shows. */
  em?: number | undefined
  /** Whether its letters may be in another order. */
  isGuessed?: boolean
  /** Whether "2503" may be 250³ on the page. */
  mayHaveRaisedDigit?: boolean
  /** Whether the file begins a run with it, close after the last word and with no space drawn. */
  isPlacedApart?: boolean
  /** Whether the file begins a run between two of its digits. It takes a search, so it is asked seldom. */
  isPlacedInParts?: () => boolean
  /** For Arabic, whether its glyphs show that its letters are listed from the last to the first. */
  isBackwards?: boolean
  /** For Arabic, the height of a whole line of its font. */
  lineHeight?: number | undefined
}

/** A stretch of a line, as seen with the page turned so that the line is level. */
export interface Stretch {
  left: number
  right: number
  middle: number
  /** The height of its line. Distances are judged by this. */
  size: number
}

export interface Word extends Stretch {
  text: string
  printed: PrintedWord
  /** The word listed before it. */
  previous: Word | undefined
}

export const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc](?<=\p{L})/u

/** Chinese and Japanese, with their punctuation, which put no spaces between words. */
export const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\u3000-\u303f\ufe10-\ufe4f\uff01-\uff60]/u

/** The size of the font that would give some words their length. */
export function emOf(words: readonly { text: string; length: number }[]): number {
  return sum(words, ({ length }) => length) / (sum(words, ({ text }) => advanceOf(text)) || 1)
}

/** Words of one turn, made level. */
export function levelled(words: readonly PrintedWord[]): Word[] {
  let previous: Word | undefined
  return words.map((printed) => {
    const { text, x, y, width, height, turn } = printed
    const [length, thickness] = turn % 180 === 0 ? [width, height] : [height, width]
    const [centreX, centreY] = [x + width / 2, y + height / 2]
    const sign = turn < 180 ? 1 : -1
    const along = sign * (turn % 180 === 0 ? centreX : centreY)
    const middle = sign * (turn % 180 === 0 ? centreY : -centreX)
    // Some boxes hold only the ink of a flat glyph such as 一, and some fonts claim three lines.
    const em = printed.em ?? emOf([{ text, length }])
    const size = Math.max(
      0.9 * em,
      text.length > 2 ? Math.min(thickness, 1.8 * em) : thickness,
      0.1,
    )
    previous = {
      text,
      left: along - length / 2,
      right: along + length / 2,
      middle,
      size,
      printed,
      previous,
    }
    return previous
  })
}

export function sum<Item>(items: readonly Item[], measure: (item: Item) => number): number {
  return items.reduce((total, item) => total + measure(item), 0)
}

/** The greatest measure of some items. A page may have more of them than `Math.max` takes. */
export function most<Item>(items: readonly Item[], measure: (item: Item) => number): number {
  return items.reduce((best, item) => Math.max(best, measure(item)), -Infinity)
}

export function median(numbers: readonly number[]): number {
  return Float64Array.from(numbers).sort()[numbers.length >> 1] ?? 0
}

export function countOf(pattern: RegExp, text: string): number {
  return pattern.test(text) ? text.split(pattern).length - 1 : 0
}

/** Items in groups of neighbours. */
export function runsOf<Item>(
  items: readonly Item[],
  goesOn: (last: Item, item: Item, index: number) => boolean,
): Item[][] {
  const runs: Item[][] = []
  let run: Item[] = []
  items.forEach((item, index) => {
    if (index > 0 && goesOn(items[index - 1] as Item, item, index)) run.push(item)
    else {
      run = [item]
      runs.push(run)
    }
  })
  return runs
}

export function widthOf({ left, right }: Pick<Stretch, 'left' | 'right'>): number {
  return right - left
}

/** How much of their widths two stretches share. It is negative if there is a gap between them. */
export function overlapOf(
  a: Pick<Stretch, 'left' | 'right'>,
  b: Pick<Stretch, 'left' | 'right'>,
): number {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left)
}

/** The gap between two stretches, in heights of their line. A space is about 0.2. */
export function gapOf(a: Stretch, b: Stretch): number {
  return -overlapOf(a, b) / Math.max(a.size, b.size)
}

/** The stretch that covers some others, at the height of the widest. */
export function spanOf(stretches: readonly Stretch[]): Stretch {
  let widest = stretches[0] as Stretch
  let { left, right } = widest
  for (const stretch of stretches) {
    if (widthOf(stretch) > widthOf(widest)) widest = stretch
    left = Math.min(left, stretch.left)
    right = Math.max(right, stretch.right)
  }
  return { left, right, middle: widest.middle, size: widest.size }
}

/** Groups the stretches that stand above each other, from left to right. */
export function overlappingGroupsOf<Item extends Stretch>(stretches: readonly Item[]): Item[][] {
  let edge = -Infinity
  return runsOf(
    [...stretches].sort((a, b) => a.left - b.left),
    (last, { left }) => {
      edge = Math.max(edge, last.right)
      return left < edge
    },
  )
}
