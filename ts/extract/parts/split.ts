import { indexAt } from '../../data/lists.js'
import { ConfigError } from '../../errors.js'
import type { Range } from '../../wasm/evidence-places.js'
import type { JoinedSource } from '../source.js'
import { contextFinder } from './context.js'
import { type Line, linesOf } from './lines.js'

/** A stretch of the source, and the other stretches that the model is shown with it. */
export interface SourcePart {
  start: number
  end: number
  /** In order, and apart from the part and from each other. */
  context: Range[]
}

const MAX_PARTS = 10_000

/** Cuts a source into parts, and gives each its context. */
export class Splitter {
  readonly #lines: Line[]
  readonly #starts: number[]
  readonly #contextOf: (first: number, last: number) => Range[]

  constructor(source: JoinedSource) {
    this.#lines = linesOf(source.text, source.pageStarts)
    this.#starts = this.#lines.map(({ start }) => start)
    this.#contextOf = contextFinder(this.#lines)
  }

  /** The parts of all that `finished` leaves out. */
  split(partSize: number, finished: readonly SourcePart[]): SourcePart[] {
    const [lines, length] = [this.#lines, (this.#lines.at(-1) as Line).end]
    const parts: SourcePart[] = []
    let start = 0
    for (const next of [...finished, { start: length, end: length }]) {
      while (start < next.start) {
        const first = indexAt(this.#starts, start)
        const last = lastLineOf(lines, first, Math.min(start + partSize, next.start), next.start)
        const end = Math.min((lines[last] as Line).end, next.start)
        parts.push({ start, end, context: this.#contextOf(first, last) })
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

  /** The part that is made of the lines which a range touches. */
  around([from, to]: Range): SourcePart {
    const [first, last] = [indexAt(this.#starts, from), indexAt(this.#starts, to - 1)]
    const [{ start }, { end }] = [this.#lines[first] as Line, this.#lines[last] as Line]
    return { start, end, context: this.#contextOf(first, last) }
  }
}

/** A part's own range and those of its context, in the source's order. */
export function rangesOf({ start, end, context }: SourcePart): Range[] {
  return [...context, [start, end] as Range].sort((a, b) => a[0] - b[0])
}

/** Ranges in order, with those made one that lie no more than `gap` apart. */
export function united(ranges: Range[], gap = 0): Range[] {
  const all: Range[] = []
  for (const [start, end] of [...ranges].sort((a, b) => a[0] - b[0])) {
    const open = all.at(-1)
    if (open && start <= open[1] + gap) open[1] = Math.max(open[1], end)
    else all.push([start, end])
  }
  return all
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
