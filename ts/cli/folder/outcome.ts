import type { Doubt } from 'trueshape/extract'

/** What became of one file. */
export interface DocumentOutcome {
  file: string
  /**
   * - `clean`: free of doubts.
   * - `signed-off`: a person's correction stands for it.
   * - `review`: it has doubts, or a correction that cannot be used or is not signed off.
   * - `duplicate`: it has the bytes, text or answer of another, and nobody has released it.
   * - `failed`: it could not be read, or the model gave no valid answer.
   * - `waiting`: the job stopped before it was finished.
   */
  status: 'clean' | 'signed-off' | 'review' | 'duplicate' | 'failed' | 'waiting'
  /** What its files in the folder are called. */
  name?: string | undefined
  hasPage?: boolean
  /** For a duplicate, the name of the file by which a person has it booked. */
  release?: string
  /** Whole sentences, which say why it has this status. */
  notes: string[]
  /** The doubts that nobody has signed off. */
  doubts?: Doubt[]
  /** The validated answer. Only a document that is `clean` or `signed-off` has one. */
  output?: unknown
}

/** Each status in a person's words, the most pressing first. */
export const STATUS_LABELS: Record<DocumentOutcome['status'], string> = {
  review: 'To review',
  failed: 'Failed',
  duplicate: 'Duplicate',
  waiting: 'Not finished',
  'signed-off': 'Signed off',
  clean: 'No doubts',
}

/** Whether a document's answer goes into the CSV. */
export function isAccepted({ status }: DocumentOutcome): boolean {
  return status === 'clean' || status === 'signed-off'
}

/** The statuses that occur, in the order of `STATUS_LABELS`, each with its documents. */
export function byStatus(outcomes: DocumentOutcome[]) {
  return Object.entries(STATUS_LABELS)
    .map(([status, label]) => {
      return { status, label, outcomes: outcomes.filter((each) => each.status === status) }
    })
    .filter((group) => group.outcomes.length > 0)
}
