import { createHash } from 'node:crypto'
import { parse } from 'node:path'

/** With four bytes to a character, the longest of a document's files still has a legal name. */
const MAX_NAME_LENGTH = 50

/**
 * `NAME.corrected.json`, and a later download of it: `NAME.corrected (1).json` in Chrome,
 * `NAME.corrected(1).json` in Firefox, `NAME.corrected-2.json` in Safari.
 */
const CORRECTION = /^(.+)\.corrected([^.]*)\.json$/i

/** `NAME.book-3fa9c2.txt`, whatever a browser or an editor adds to its end. */
const RELEASE = /^[^.]+\.book-[\da-f]{6}/i

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex')
}

/** Names with one key may be one file, as `Café` and `CAFÉ` are on macOS and Windows. */
export function keyOf(name: string): string {
  return name.normalize().toUpperCase().toLowerCase()
}

/** A name that a browser saves as it is. It has no dot, so it cannot pass for another's file. */
export function plainName(stem: string): string {
  const words = stem.normalize().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? ['document']
  return [...words.join('-')].slice(0, MAX_NAME_LENGTH).join('')
}

/** A name for a document's files: `Invoice-12` for `Invoice 12.pdf`, or else `Invoice-12-3fa9c2`. */
export function freeName(file: string, isTaken: (name: string) => boolean): string {
  const stem = plainName(parse(file).name)
  let name = stem
  // With a count, the second `a.pdf` would take the name that people expect of `a-2.pdf`.
  while (isTaken(name)) name = `${stem}-${sha256(file + name).slice(0, 6)}`
  return name
}

/** What a file's name says, if it is that of a correction: whose it is, and which download. */
export function correctionNamed(fileName: string): { stem: string; copy: number } | undefined {
  const [, stem, suffix] = fileName.match(CORRECTION) ?? []
  return stem === undefined ? undefined : { stem, copy: Number(suffix?.match(/\d+/)?.[0] ?? 0) }
}

/** The file that has a duplicate booked. Only its name counts. */
export function releaseName(name: string, code: string): string {
  return `${name}.book-${code}.txt`
}

/** What all the names of one release share, if this is one. */
export function releaseKey(fileName: string): string | undefined {
  return keyOf(fileName).match(RELEASE)?.[0]
}
