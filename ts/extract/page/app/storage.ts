import type { PageData } from '../page-data.js'
import { Work, type WorkEdit } from '../work/work.js'

const VERSION = 1

/** What the browser keeps for one answer to one document. */
interface StoredWork {
  version: number
  steps: WorkEdit[][]
  /** Digests of the reviews that this work was opened from or saved as. It is at least as new. */
  reviews: string[]
}

/** The work, kept in the browser after each step. */
export class KeptWork {
  work: Work
  /** What the person must know about where their work is. */
  warning = ''
  /** Whether closing the page would lose work. */
  isAtRisk = false
  #reviews: string[] = []
  #mayWrite = true

  constructor(readonly data: PageData) {
    this.work = new Work(data.output)
    this.load()
    const { review } = data
    if (!review || this.#reviews.includes(review.digest)) return
    const hadWork = this.work.steps.length > 0
    this.work.do([{ kind: 'reset' }, ...review.edits])
    this.keep(review.digest)
    if (hadWork) this.warning ||= 'This is the saved review. Undo returns to your earlier work.'
  }

  load(): void {
    let text: string | null = null
    try {
      text = localStorage.getItem(this.data.storageKey)
      if (text === null) return
      const { version, steps, reviews }: StoredWork = JSON.parse(text)
      if (version !== VERSION) throw new RangeError(`version ${version}`)
      const work = new Work(this.data.output)
      for (const step of steps) work.do(step)
      this.#reviews = [...reviews]
      this.work = work
    } catch {
      // A later release's page may have written it, so it is not overwritten.
      this.#mayWrite = text === null
      if (text !== null) this.warning = 'This page cannot read the work that this browser holds.'
    }
  }

  /** `review` is the digest of a file that holds the work as it is now. */
  keep(review?: string): void {
    if (review !== undefined && !this.#reviews.includes(review)) this.#reviews.push(review)
    const isKept = this.#mayWrite && this.#write()
    this.isAtRisk = !isKept && review === undefined
    this.warning = isKept ? '' : 'This browser cannot keep your work. Save JSON before you leave.'
  }

  #write(): boolean {
    const stored: StoredWork = { version: VERSION, steps: this.work.steps, reviews: this.#reviews }
    try {
      localStorage.setItem(this.data.storageKey, JSON.stringify(stored))
      return true
    } catch {
      return false
    }
  }
}
