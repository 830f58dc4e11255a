import { existsSync } from 'node:fs'
import { isRecord } from '../../options/check-options.js'
import { valuesIn } from './corrections.js'
import { sha256 } from './names.js'
import type { Booking, ResultFolder } from './store.js'

/** The digests by which a document is known again. */
export interface DocumentDigests {
  /** The way to it from the folder. */
  file: string
  content: string
  words?: string | undefined
  /** Of the answer that stands for it: a person's, or else the model's. */
  answer?: string | undefined
  /** A reprint gets the model's answer again, and not the correction of it. */
  modelAnswer?: string | undefined
}

/** The document that another one seems to repeat. */
export interface Original {
  file: string
  shares: keyof typeof SHARED
  /** When it was booked, if an earlier run did that. */
  date?: string | undefined
}

const SHARED = { content: 'bytes', words: 'text', answer: 'answer' } as const
const KINDS = ['content', 'words', 'answer'] as const

/** Knows which documents have been booked, by this run and all earlier ones, and finds their repeats. */
export class Books {
  readonly #folder: ResultFolder
  readonly #bookings: Booking[]
  readonly #earlierCount: number
  /** For each digest, the indexes of the bookings that have it. */
  readonly #byDigest = new Map<string | undefined, number[]>()
  /** For each file, the index of the booking that has not left it. */
  readonly #byFile = new Map<string, number>()
  /** For each digest of bytes or words, the first file of this run, which may not be booked yet. */
  readonly #firstFiles = new Map<string | undefined, string>()

  constructor(folder: ResultFolder) {
    this.#folder = folder
    this.#bookings = folder.readBookings()
    this.#earlierCount = this.#bookings.length
    for (const [at, booking] of this.#bookings.entries()) {
      if (!existsSync(folder.pathOf(booking))) booking.hasLeft = true
      if (!booking.hasLeft) this.#byFile.set(booking.file, at)
      for (const digest of booking.digests) this.#index(digest, at)
    }
  }

  /** How many documents were booked before this file's. */
  rankOf(file: string): number {
    return this.#byFile.get(file) ?? this.#bookings.length
  }

  /** Makes a document the original of its copies in this run. */
  claim({ file, content, words }: DocumentDigests): void {
    this.#firstFiles.set(content, file).set(words ?? content, file)
  }

  /** Of two documents that are alike, the one that was booked first is the original. */
  originalOf(document: DocumentDigests): Original | undefined {
    const { file } = document
    const own = this.#ownBooking(document) ?? Infinity
    for (const shares of KINDS) {
      const first = this.#firstFiles.get(document[shares])
      if (first !== undefined && first !== file) return { file: first, shares }
      for (const at of this.#byDigest.get(document[shares]) ?? []) {
        const booking = this.#bookings[at] as Booking
        if (at >= own || booking.differsFrom === file) continue
        return {
          file: booking.file,
          shares,
          date: at < this.#earlierCount ? booking.date : undefined,
        }
      }
    }
    return undefined
  }

  /** Why a document is held back. */
  reasonText(original: Original): string {
    const booked = original.date ? `, which was booked on ${original.date.slice(0, 10)}` : ''
    return `It has the same ${SHARED[original.shares]} as ${this.#folder.pathOf(original)}${booked}.`
  }

  /** What a person's release is for: these bytes under this name, and not their next arrival. */
  releaseCode({ file, content }: DocumentDigests): string {
    const departures = (this.#byDigest.get(content) ?? []).filter((at) => {
      const booking = this.#bookings[at] as Booking
      return booking.file === file && booking.hasLeft
    })
    return sha256(JSON.stringify([file, content, departures.length])).slice(0, 6)
  }

  /** Notes what a file holds now. April's `statement.pdf` ends the stay of March's. */
  see(document: DocumentDigests): void {
    const at = this.#byFile.get(document.file)
    if (at === undefined || at === this.#ownBooking(document)) return
    ;(this.#bookings[at] as Booking).hasLeft = true
    this.#byFile.delete(document.file)
  }

  /** Books a document that has been seen. A person may have released it in spite of an `original`. */
  book(document: DocumentDigests, original: Original | undefined): void {
    const { file, content, words, answer, modelAnswer } = document
    const at = this.rankOf(file)
    this.#bookings[at] ??= { file, date: new Date().toISOString(), digests: [] }
    this.#byFile.set(file, at)
    const booking = this.#bookings[at]
    if (original) booking.differsFrom ??= original.file
    for (const digest of [content, words, answer, modelAnswer]) {
      if (!digest || booking.digests.includes(digest)) continue
      booking.digests.push(digest)
      this.#index(digest, at)
    }
  }

  save(): void {
    this.#folder.writeBookings(this.#bookings)
  }

  /** A document that stays in its place is in each run's CSV, and is no repeat of itself. */
  #ownBooking(document: DocumentDigests): number | undefined {
    const at = this.#byFile.get(document.file)
    const digests = at === undefined ? [] : (this.#bookings[at] as Booking).digests
    return KINDS.some((kind) => digests.includes(document[kind] ?? '')) ? at : undefined
  }

  #index(digest: string, at: number): void {
    this.#byDigest.set(digest, [...(this.#byDigest.get(digest) ?? []), at])
  }
}

/**
 * A digest of an answer, whatever the order of its keys. One that unrelated documents would share
 * has none: `{"rows": []}`, or a label or two with no digit, such as `{"kind": "letter"}`.
 */
export function digestOfAnswer(answer: unknown): string | undefined {
  const values = valuesIn(answer).filter((value) => value && value !== true)
  if (values.length <= 2 && !/\p{N}/u.test(values.join())) return undefined
  const sorted = (_key: string, value: unknown) =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value
  return sha256(`answer ${JSON.stringify(answer, sorted)}`)
}
