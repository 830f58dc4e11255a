// The folder of `--out`, which is a stored format:
//
//   index.html
//   NAME.json, NAME.html, NAME.checkpoint.json   a document's answer, page and checkpoint
//   NAME.corrected.json                          put there by a person
//   NAME.book-CODE.txt                           put there by a person, to release a duplicate
//   .trueshape/booked.json                       a `Booking` for each document that has gone out
//   .trueshape/folder.json                       the version, and the CSV files written from here
//   .trueshape/documents/NAME.json               a `DocumentState`: what NAME's files were made from
import * as fs from 'node:fs'
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path'
import type { Doubt, Evidence } from 'trueshape/extract'
import { field } from '../../options/check-options.js'
import { InputError } from '../exit.js'
import { causeOf } from '../input.js'
import { cannotWrite, DRAFT, placeOf, replaceFile } from '../output-files.js'
import { lock } from './lock.js'
import { correctionNamed, freeName, keyOf, releaseKey } from './names.js'

const FORMAT = 'trueshape-folder'
const VERSION = 1
const STATE = '.trueshape'
const INDEX = 'index.html'

const ENDINGS = { answer: '.json', page: '.html', checkpoint: '.checkpoint.json' } as const

/** Those, a checkpoint's journal, and the CSV that a page saves. */
const OWN_ENDING = /^\.(json|html|checkpoint\.json(\.journal)?|csv)$/i

/** The model's answer for a document. */
export interface StoredAnswer {
  /** Its JSON, as the validator saw it. */
  text: string
  evidence: Evidence[]
  doubts: Doubt[]
  /** The fingerprint of the text that the evidence points into. */
  source: string
  /** A digest of the options that decide what is a doubt. */
  checks: string
  /** Whether a request failed that might have settled a doubt. */
  wasCutShort: boolean
  model: string
  date: string
}

/** What is known of one document. */
export interface DocumentState {
  /** The way to it from the folder, so that both can be moved together. */
  file: string
  /** A digest of its bytes. */
  content: string
  /** A digest of its bytes, the schema and the instructions. An answer holds for one basis. */
  basis: string
  /** The digests of the corrections that were here when the basis changed, each with its basis. */
  earlier: Record<string, string>
  /** A digest of its words, which a copy shares even if it was saved anew. */
  words?: string
  /** The fingerprints of its text. A later release may read the same PDF a little otherwise. */
  sources: string[]
  answer?: StoredAnswer | undefined
  /** The digest of the correction that its page shows, or `''` for none. */
  shown?: string | undefined
  /** Whether it had the bytes or the words of another document when it was last seen. */
  isCopy?: boolean | undefined
}

/** A document whose answer has gone out, in a CSV or by `--details`. It outlives the document. */
export interface Booking {
  /** As in `DocumentState`. */
  file: string
  /** When it first went out. */
  date: string
  /** Of each version of its bytes, its words and its answer. */
  digests: string[]
  /** Whether a run has found its file gone, or holding another document. */
  hasLeft?: boolean
  /** The file that it seemed to repeat, before a person released it. */
  differsFrom?: string
}

/** As much of each document's state as is kept in memory. */
export type KnownDocument = Pick<DocumentState, 'file' | 'content' | 'isCopy'> & { name: string }

/** Reads and writes the folder of `--out`, which it holds against other runs. */
export class ResultFolder {
  readonly path: string
  readonly #place: string
  readonly #known = new Map<string, KnownDocument>()
  readonly #csvFiles: Set<string>
  /** The keys of the names of the files that were here at the start. */
  readonly #found: Set<string>
  readonly #releases: Set<string | undefined>
  readonly #corrections = new Map<string, string[]>()

  /** Whether `--out` has made this folder. */
  static isAt(path: string): boolean {
    return fs.existsSync(join(path, STATE, 'documents'))
  }

  /** With `isReadOnly`, the folder is neither held nor changed. */
  constructor(path: string, { isReadOnly = false } = {}) {
    this.path = path
    const isNew = !fs.existsSync(join(path, STATE))
    if (isNew && fs.existsSync(this.index)) {
      throw new InputError(`--out ${path} has an ${INDEX} of its own. Name another folder.`)
    }
    try {
      fs.mkdirSync(this.#states, { recursive: true })
    } catch (error) {
      throw cannotWrite(`--out ${path}`, error)
    }
    this.#place = placeOf(path)
    if (!isReadOnly) lock(join(path, STATE, 'lock'), path)
    this.#csvFiles = new Set(this.#readHeader())
    if (!isReadOnly && !fs.existsSync(this.#header)) this.#writeHeader()
    for (const fileName of fs.readdirSync(this.#states)) {
      if (!isReadOnly && DRAFT.test(fileName)) fs.rmSync(join(this.#states, fileName))
      else if (/^[^.]+\.json$/.test(fileName)) {
        const name = basename(fileName, '.json')
        this.#remember(name, this.read(name))
      }
    }
    const fileNames = fs.readdirSync(path).sort()
    this.#found = new Set(fileNames.map(keyOf))
    this.#releases = new Set(fileNames.flatMap((fileName) => releaseKey(fileName) ?? []))
    for (const fileName of fileNames) {
      const file = join(this.#place, fileName)
      if (!isReadOnly && DRAFT.test(fileName) && this.owns(file)) fs.rmSync(file)
      else this.#noteCorrection(fileName)
    }
  }

  get index(): string {
    return join(this.path, INDEX)
  }

  get #header(): string {
    return join(this.path, STATE, 'folder.json')
  }

  get #bookings(): string {
    return join(this.path, STATE, 'booked.json')
  }

  get #states(): string {
    return join(this.path, STATE, 'documents')
  }

  /** The documents of this and earlier runs. */
  get known(): KnownDocument[] {
    return [...this.#known.values()]
  }

  /** Where one of a document's files is. */
  fileOf(name: string, kind: keyof typeof ENDINGS): string {
    return join(this.path, name + ENDINGS[kind])
  }

  /** A file as `DocumentState` names it. */
  wayTo(file: string): string {
    const place = fs.existsSync(file) ? placeOf(file) : resolve(file)
    return relative(this.#place, place).replaceAll(sep, '/')
  }

  /** The path of a known document, from the working folder. */
  pathOf({ file }: { file: string }): string {
    return relative('.', resolve(this.#place, file))
  }

  /** Whether a real place is this folder, or a file that it keeps or was made from it. */
  owns(place: string): boolean {
    const way = relative(this.#place, place.replace(DRAFT, '')).replaceAll(sep, '/')
    if (way === '' || way === INDEX || way.split('/')[0] === STATE) return true
    if (this.#csvFiles.has(way)) return true
    if (dirname(place) !== this.#place) return false
    if (releaseKey(way)) return true
    const [name = ''] = way.split('.')
    const isOfAName = this.#known.has(keyOf(name)) && OWN_ENDING.test(way.slice(name.length))
    return !!correctionNamed(way) || (isOfAName && !this.known.some(({ file }) => file === way))
  }

  /** A name that no document has, and under which nobody's file would be replaced. */
  nameFor(file: string): string {
    return freeName(this.wayTo(file), (name) => {
      const isFound = Object.values(ENDINGS).some((end) => this.#found.has(keyOf(name + end)))
      return isFound || keyOf(`${name}.html`) === INDEX || this.#known.has(keyOf(name))
    })
  }

  read(name: string): DocumentState {
    const file = join(this.#states, `${name}.json`)
    const state = readJson(file)
    const hasTexts = ['file', 'content', 'basis'].every(
      (key) => typeof field(state, key) === 'string',
    )
    if (hasTexts && field(state, 'earlier') && Array.isArray(field(state, 'sources'))) {
      return state as DocumentState
    }
    throw damaged(file)
  }

  write(name: string, state: DocumentState): void {
    replaceFile(join(this.#states, `${name}.json`), JSON.stringify(state))
    this.#remember(name, state)
  }

  /** The documents that have gone out, the earliest first. */
  readBookings(): Booking[] {
    const bookings = fs.existsSync(this.#bookings) ? readJson(this.#bookings) : []
    const isBooking = (each: unknown) =>
      ['file', 'date'].every((key) => typeof field(each, key) === 'string') &&
      Array.isArray(field(each, 'digests'))
    if (Array.isArray(bookings) && bookings.every(isBooking)) return bookings
    throw damaged(this.#bookings)
  }

  writeBookings(bookings: Booking[]): void {
    replaceFile(this.#bookings, JSON.stringify(bookings))
  }

  /** Whether a person has put this release here. */
  hasRelease(fileName: string): boolean {
    return this.#releases.has(releaseKey(fileName))
  }

  /** Notes a CSV file as ours, so that it is never taken for a document. */
  claimCsv(file: string): void {
    this.#csvFiles.add(relative(this.#place, placeOf(file)).replaceAll(sep, '/'))
    this.#writeHeader()
  }

  /** The files that a person has put here for a document. */
  correctionsOf(name: string): string[] {
    return this.#corrections.get(keyOf(name)) ?? []
  }

  /** The corrections whose name is no document's. */
  strayCorrections(): string[] {
    return [...this.#corrections].flatMap(([key, files]) => (this.#known.has(key) ? [] : files))
  }

  /** Moves an answer that was edited in its place to a correction's name, to make room. */
  keepAsCorrection(name: string): void {
    let fileName = `${name}.corrected-in-place.json`
    for (let count = 2; fs.existsSync(join(this.path, fileName)); count++) {
      fileName = `${name}.corrected-in-place-${count}.json`
    }
    try {
      fs.renameSync(this.fileOf(name, 'answer'), join(this.path, fileName))
    } catch (error) {
      throw cannotWrite(join(this.path, fileName), error)
    }
    this.#noteCorrection(fileName)
  }

  #remember(name: string, { file, content, isCopy }: DocumentState): void {
    this.#known.set(keyOf(name), { name, file, content, isCopy })
  }

  #noteCorrection(fileName: string): void {
    // macOS puts a `._` file beside each that it copies to another kind of disk.
    const stem = fileName.startsWith('.') ? undefined : correctionNamed(fileName)?.stem
    if (stem === undefined) return
    const key = this.#ownerOf(keyOf(stem))
    this.#corrections.set(key, [...(this.#corrections.get(key) ?? []), join(this.path, fileName)])
  }

  /** People also name a correction after the file: `Invoice 12.pdf.corrected.json`. */
  #ownerOf(key: string): string {
    if (this.#known.has(key)) return key
    const [only, ...others] = this.known.filter(({ file }) => {
      const { name, base } = parse(keyOf(file))
      return key === name || key === base
    })
    if (only && others.length === 0) return keyOf(only.name)
    // A name has no brackets, so those of `NAME (1).corrected.json` are a browser's.
    return key.replace(/ ?\(\d+\)$/, '')
  }

  #readHeader(): string[] {
    if (!fs.existsSync(this.#header)) return []
    const header = readJson(this.#header)
    const [version, csv] = [field(header, 'version'), field(header, 'csv')]
    if (typeof version === 'number' && version > VERSION) {
      throw new InputError(
        `${this.path} has version ${version}, and this release reads ${VERSION}. Upgrade trueshape.`,
      )
    }
    if (version !== VERSION || !Array.isArray(csv)) throw damaged(this.#header)
    return csv
  }

  #writeHeader(): void {
    const header = { format: FORMAT, version: VERSION, csv: [...this.#csvFiles] }
    replaceFile(this.#header, JSON.stringify(header))
  }
}

function readJson(file: string): unknown {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'))
  } catch (error) {
    if (error instanceof SyntaxError) throw damaged(file)
    throw new InputError(`Cannot read ${file}: ${causeOf(error)}.`)
  }
}

function damaged(file: string): InputError {
  return new InputError(`${file} is damaged. Restore it, or delete it to go on without it.`)
}
