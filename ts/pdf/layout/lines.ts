import { overlapOf, type Stretch, widthOf } from './word.js'

export interface PageLine<Item extends Stretch> {
  /** From left to right. */
  items: Item[]
  middle: number
  size: number
}

/** Beside a cell of two lines, a centred cell is half a line off, and belongs to neither. */
const MAX_OFFSET = 0.42

export function areLevel(
  a: Pick<Stretch, 'middle' | 'size'>,
  b: Pick<Stretch, 'middle' | 'size'>,
): boolean {
  return Math.abs(a.middle - b.middle) < (MAX_OFFSET * (a.size + b.size)) / 2
}

/** Groups what stands at one height, from the top down. */
export function linesOf<Item extends Stretch>(items: readonly Item[]): PageLine<Item>[] {
  const lines: PageLine<Item>[] = []
  let widest = 0
  for (const item of [...items].sort((a, b) => a.middle - b.middle)) {
    const { middle, size } = item
    const line = lines.at(-1)
    if (line && areLevel(line, item) && !isBelowAnother(item, line)) {
      line.items.push(item)
      if (widthOf(item) <= widest) continue
      Object.assign(line, { middle, size })
    } else lines.push({ items: [item], middle, size })
    widest = widthOf(item)
  }
  for (const line of lines) line.items.sort((a, b) => a.left - b.left)
  return lines
}

/** Two lines of small print may both be level with a large title beside them. */
function isBelowAnother(item: Stretch, { items }: PageLine<Stretch>): boolean {
  const isLower = (other: Stretch) => item.middle - other.middle > 0.6 * item.size
  return (
    isLower(items[0] as Stretch) &&
    items.some((other) => isLower(other) && overlapOf(item, other) > item.size)
  )
}
