import type { LayoutWord } from '../document.js'
import type { Doubt } from '../doubts.js'
import type { Evidence } from '../find-evidence.js'
import type { WorkEdit } from './work/work.js'

/** A word without its keys, which would be most of a long document's bytes. */
export type PackedWord = [
  start: number,
  end: number,
  x: number,
  y: number,
  width: number,
  height: number,
  direction?: LayoutWord['direction'] | null,
]

/** What `evidencePage` hands to the page's script, as JSON. */
export interface PageData {
  name: string
  fingerprint: string
  basis: string | undefined
  /** Where the browser keeps the work on this answer to this document. */
  storageKey: string
  pages: readonly string[]
  isPaged: boolean
  /** Each `image` is a `data:` URL. */
  layouts: { width: number; height: number; words: PackedWord[]; image?: string }[] | undefined
  output: unknown
  evidence: Evidence[]
  doubts: Doubt[]
  /** The review that the page was given, as the edits that lead to it. */
  review: { digest: string; edits: WorkEdit[] } | undefined
}
