import { indexAt, type Range } from './lines.js'
import type { SourcePart } from './split.js'

/** Lines that hold no value, so that no record is placed across text that is left out. */
const GAP = `\n\n${'|\n'.repeat(9)}\n`
const LINE_START = /(?:[\n\r\f。！？；]|[.!?;]\s)\s*/g

/** A part and its context as one text, in which the part's answer is placed. */
export class View {
  readonly text: string = ''
  /** The stretches of the source, in its order. */
  readonly passages: string[]
  /** The index of the passage that is the part itself. */
  readonly own: number
  /** Where the part lies in the source. */
  readonly start: number
  readonly end: number
  readonly #ranges: Range[]
  readonly #starts: number[] = []
  #lineStarts: number[] | undefined

  constructor(source: string, { start, end, context }: SourcePart) {
    this.start = start
    this.end = end
    const own: Range = [start, end]
    this.#ranges = [...context, own].sort((a, b) => a[0] - b[0])
    this.own = this.#ranges.indexOf(own)
    this.passages = this.#ranges.map((range) => source.slice(...range))
    for (const [at, [from]] of this.#ranges.entries()) {
      if (at > 0 && this.#ranges[at - 1]?.[1] !== from) this.text += GAP
      this.#starts.push(this.text.length)
      this.text += this.passages[at]
    }
  }

  /** Where the part starts in `text`. */
  get ownStart(): number {
    return this.#starts[this.own] as number
  }

  /** Whether an offset of `text` lies in the part itself. */
  isOwn(offset: number): boolean {
    return indexAt(this.#starts, offset) === this.own
  }

  /** An offset of `text` as one of the source. */
  inSource(offset: number): number {
    const at = indexAt(this.#starts, offset)
    return (this.#ranges[at] as Range)[0] + offset - (this.#starts[at] as number)
  }

  /** The number of the line at an offset of `text`. A sentence counts as one, and a blank line not. */
  lineAt(offset: number): number {
    this.#lineStarts ??= Array.from(
      this.text.matchAll(LINE_START),
      (end) => end.index + end[0].length,
    )
    if (offset < (this.#lineStarts[0] ?? Infinity)) return -1
    return indexAt(this.#lineStarts, offset)
  }
}
