import type { ExtractSettings } from '../settings.js'
import type { Books } from './books.js'
import type { ResultFolder } from './store.js'

/** What the documents of one run share. */
export interface FolderRun extends ExtractSettings {
  folder: ResultFolder
  books: Books
  /** A digest of the schema and the instructions. */
  task: string
  signal: AbortSignal
  /** What this run has spent. */
  usage: { totalTokens: number }
}

/** Whether the run may still ask the model and read documents, or only gathers what is finished. */
export function isGoing({ signal, limit }: FolderRun): boolean {
  return !signal.aborted && !limit.closedBy
}
