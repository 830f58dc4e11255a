import { ConfigError } from '../errors.js'
import { contextFinder } from './context.js'
import { indexAt, type Line, linesOf, type Range } from './lines.js'
import type { JoinedSource } from './source.js'

/** A stretch of the source, and the other stretches that the model is shown with it. */
export interface SourcePart {
  start: number
  end: number
  /** In order, and apart from the part and from each other. */
  context: Range[]
}

const MAX_PARTS = 10_000

/** Cuts into parts all of the source that `finished` leaves out. */
export function split(
  source: JoinedSource,
  partSize: number,
  finished: readonly SourcePart[],
): SourcePart[] {
  const lines = linesOf(source.text, source.pageStarts)
  const starts = lines.map(({ start }) => start)
  const contextOf = contextFinder(lines)
  const parts: SourcePart[] = []
  let start = 0
  for (const next of [...finished, { start: source.text.length, end: source.text.length }]) {
    while (start < next.start) {
      const first = indexAt(starts, start)
      const last = lastLineOf(lines, first, Math.min(start + partSize, next.start), next.start)
      const end = Math.min((lines[last] as Line).end, next.start)
      parts.push({ start, end, context: contextOf(first, last) })
      start = end
      if (parts.length > MAX_PARTS) {
        throw new ConfigError(
          `A \`partSize\` of ${partSize} cuts the source into more than ${MAX_PARTS} parts. Raise it.`,
        )
      }
    }
    start = next.end
  }
  return parts
}

/** Ends a part at the best cut in the second half of its room. It has at least one line. */
function lastLineOf(lines: Line[], first: number, limit: number, stop: number): number {
  const middle = ((lines[first] as Line).start + limit) / 2
  let [best, bestCut] = [first, -1]
  for (let at = first; (lines[at]?.end ?? Infinity) <= limit; at++) {
    const { end } = lines[at] as Line
    if (end >= stop) return at
    const cut = end < middle ? -1 : (lines[at + 1] as Line).cut
    if (cut >= bestCut) [best, bestCut] = [at, cut]
  }
  return best
}
