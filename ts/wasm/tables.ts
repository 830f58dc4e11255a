import type { CandidateRecord } from '#wasm/core'
import type { Fix, FixKind } from '../data/fix.js'
import type { Path } from '../data/issue.js'

/** Paths deeper than this are built when read, so that memory stays linear in the reply. */
const MAX_EAGER_DEPTH = 16

/** Up to this length, a plain list is quicker to fill than a typed one is to allocate. */
const MAX_PLAIN_CELLS = 1024

const TABLE_COUNT = 4

/** An object whose content is lost if the validator keeps none of `keys`. */
export interface Watch {
  path: Path
  keys: string[]
  /** How many keys the validator can fill by itself. */
  defaults: number
  /** Whether the keys may as well be harmless. */
  isGuess: boolean
}

/** The lists that come with a candidate. They cross as numbers, since there can be millions. */
export class Tables {
  readonly #cells: ArrayLike<number>
  readonly #names: string[]
  #fixes: Fix[] | undefined

  /** Copies a record's tables out of the core's memory, inside the `core.call` that made it. */
  constructor(memory: Int32Array, { names, tables }: CandidateRecord) {
    const start = tables >>> 2
    let end = start
    for (let table = 0; table < TABLE_COUNT; table++) end += (memory[end] as number) + 1
    this.#cells = copyOf(memory, start, end)
    this.#names = JSON.parse(names)
  }

  /** How many changes there are. */
  get fixCount(): number {
    const [start, end] = this.#list(1)
    return (end - start) / 4
  }

  /** Every change, in the order of the text. */
  fixes(): Fix[] {
    this.#fixes ??= this.#readFixes()
    return this.#fixes
  }

  #readFixes(): Fix[] {
    const fixes: Fix[] = []
    const cells = this.#cells
    const [start, end] = this.#list(1)
    let isSorted = true
    for (let at = start; at < end; at += 4) {
      const kind = this.#names[cells[at] as number] as FixKind
      const id = cells[at + 1] as number
      const span: Fix['span'] = [cells[at + 2] as number, cells[at + 3] as number]
      const path = this.#path(id, MAX_EAGER_DEPTH)
      fixes.push(path ? { kind, path, span } : this.#deepFix(kind, id, span))
      isSorted &&= at === start || (cells[at - 2] as number) <= span[0]
    }
    return isSorted ? fixes : fixes.sort((a, b) => a.span[0] - b.span[0])
  }

  /** The paths of the strings that are to become dates. */
  dates(): Path[] {
    const paths: Path[] = []
    for (let [at, end] = this.#list(2); at < end; at++) paths.push(this.#fullPath(this.#cell(at)))
    return paths
  }

  /** The objects whose content the validator must not drop. */
  watches(): Watch[] {
    const watches: Watch[] = []
    for (let [at, end] = this.#list(3); at < end; at += 4 + this.#cell(at + 3)) {
      const keys = Array.from({ length: this.#cell(at + 3) }, (_, key) => this.#name(at + 4 + key))
      const path = this.#fullPath(this.#cell(at))
      watches.push({ path, keys, defaults: this.#cell(at + 1), isGuess: this.#cell(at + 2) === 1 })
    }
    return watches
  }

  #cell(at: number): number {
    return (this.#cells[at] as number) >>> 0
  }

  #name(at: number): string {
    return this.#names[this.#cell(at)] as string
  }

  /** Where a list starts and ends. Each follows its length. */
  #list(place: number): [start: number, end: number] {
    let start = 1
    for (let passed = 0; passed < place; passed++) start += this.#cell(start - 1) + 1
    return [start, start + this.#cell(start - 1)]
  }

  #path(id: number, maxDepth: number): Path | undefined {
    const cells = this.#cells
    let depth = 0
    for (let at = id; at > 0; at = cells[at * 2 - 1] as number) {
      if (++depth > maxDepth) return undefined
    }
    const path: Path = new Array(depth)
    for (let at = id; at > 0; at = cells[at * 2 - 1] as number) {
      const step = cells[at * 2] as number
      path[--depth] = step & 1 ? (this.#names[step >> 1] as string) : step >> 1
    }
    return path
  }

  #fullPath(id: number): Path {
    return this.#path(id, Number.POSITIVE_INFINITY) as Path
  }

  #deepFix(kind: FixKind, id: number, span: Fix['span']): Fix {
    const tables = this
    return {
      kind,
      get path() {
        return tables.#fullPath(id)
      },
      span,
    }
  }
}

function copyOf(memory: Int32Array, start: number, end: number): ArrayLike<number> {
  if (end - start > MAX_PLAIN_CELLS) return memory.slice(start, end)
  const cells: number[] = new Array(end - start)
  for (let at = start; at < end; at++) cells[at - start] = memory[at] as number
  return cells
}
