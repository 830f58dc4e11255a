// The objects of a PDF file, and copies of the file in which some are changed.

import { cipherOf, type FileCipher, type StreamCipher } from './encryption/cipher.js'
import { encryptionOf } from './encryption/trailer.js'
import { joined, unfiltered } from './filters.js'
import { bytesOf, textOf } from './strings.js'

/** The tree of a file's pages is no deeper, unless it runs in a circle. */
const MAX_DEPTH = 32

export interface PdfObject {
  generation: number
  /** Of a stream, only the dictionary. */
  body: string
  stream?: Uint8Array | undefined
  /** Of an encrypted stream. */
  cipher?: () => StreamCipher
}

export type PdfObjects = Map<number, PdfObject>

/** Changes that are added to the end of a file. One that cannot be decrypted has no `objects`. */
export class PdfUpdate {
  readonly objects: PdfObjects = new Map()
  /** The same objects, even if the file's ending is too damaged to add to. */
  readonly readable: readonly PdfObject[] = []
  /** The reference to the catalogue, from which the pages are reached. */
  readonly root: string | undefined
  readonly #changed: PdfObjects = new Map()
  readonly #bytes: Uint8Array
  readonly #trailer: string
  /** Offsets count from the header, which need not begin the file. */
  readonly #header: number
  readonly #cipher: FileCipher | undefined
  #lastNumber = 0

  constructor(bytes: Uint8Array, password: string | undefined) {
    const file = textOf(bytes)
    const lastOf = (pattern: RegExp) => [...file.matchAll(pattern)].at(-1)?.[1]
    const [root, table] = [lastOf(/\/Root\s*(\d+\s+\d+\s+R)/g), lastOf(/startxref\s+(\d+)/g)]
    this.root = root
    this.#bytes = bytes
    this.#header = file.indexOf('%PDF')
    const written = writtenObjectsOf(file, bytes)
    const encryption = encryptionOf(file, (reference) => bodyOf(reference, new Map(written)))
    this.#cipher = encryption && cipherOf(encryption, password)
    const info = lastOf(/(\/Info\s*\d+\s+\d+\s+R)/g) ?? ''
    this.#trailer = `/Root ${root} /Prev ${table} ${info} ${encryption?.trailer ?? ''}`
    if (encryption && !this.#cipher) return
    const objects = objectsOf(written, this.#cipher)
    this.readable = [...objects.values()]
    if (root && table) this.objects = objects
    for (const number of this.objects.keys()) this.#lastNumber = Math.max(this.#lastNumber, number)
  }

  /** Gives a reference to the new stream. */
  addStream(stream: Uint8Array): string {
    this.#write(++this.#lastNumber, 0, '<<', stream)
    return `${this.#lastNumber} 0 R`
  }

  /** Sets some entries of an object's dictionary: of two equal keys, the later one counts. */
  change(number: number, entries: string, stream?: Uint8Array): void {
    const { generation, body } = this.objects.get(number) as PdfObject
    this.#write(number, generation, `${body.slice(0, body.lastIndexOf('>>'))} ${entries}`, stream)
  }

  #write(number: number, generation: number, opening: string, plain?: Uint8Array): void {
    const stream = plain && (this.#cipher?.(number, generation).encrypt(plain) ?? plain)
    const body = `${opening} ${stream ? `/Length ${stream.length}` : ''} >>`
    this.#changed.set(number, { generation, body, stream })
  }

  /** Forgets the changes so far. */
  reset(): void {
    this.#changed.clear()
  }

  /** The file with the changes, if there are any. */
  copy(): Uint8Array | undefined {
    if (this.#changed.size === 0) return undefined
    const parts = [this.#bytes]
    let end = this.#bytes.length - this.#header
    const write = (part: string | Uint8Array) => {
      parts.push(typeof part === 'string' ? bytesOf(part) : part)
      end += part.length
    }
    write('\n')
    let rows = ''
    for (const [number, { generation, body, stream }] of this.#changed) {
      const offset = String(end).padStart(10, '0')
      rows += `${number} 1\n${offset} ${String(generation).padStart(5, '0')} n \n`
      write(`${number} ${generation} obj\n${body}`)
      if (stream) for (const part of ['\nstream\n', stream, '\nendstream']) write(part)
      write('\nendobj\n')
    }
    const trailer = `<< /Size ${this.#lastNumber + 1} ${this.#trailer} >>`
    write(`xref\n${rows}trailer\n${trailer}\nstartxref\n${end}\n%%EOF\n`)
    return joined(parts)
  }
}

/** A copy of a stream's content. Nothing if it is damaged, huge, or packed in an unusual way. */
export function unpacked(object: PdfObject): Uint8Array | undefined {
  const stream = decrypted(object)
  return stream && unfiltered(stream, object.body)
}

export function decrypted({ stream, cipher }: PdfObject): Uint8Array | undefined {
  return stream && cipher ? cipher().decrypt(stream) : stream
}

/** Whether an object is a drawing that pages may insert. */
export function isForm({ body }: PdfObject): boolean {
  return /\/Subtype\s*\/Form\b/.test(body)
}

/** The numbers of the objects that some references name. */
export function numbersOf(references = ''): number[] {
  return (references.match(/\d+\s+\d+\s+R/g) ?? []).map((one) => Number.parseInt(one, 10))
}

/** The numbers of the pages' objects, in the order of the pages. */
export function pageNumbersOf({ root, objects }: PdfUpdate): number[] {
  const pages: number[] = []
  const seen = new Set<number>()
  const open = numbersOf(listOf('Pages', bodyOf(root, objects), objects))
  for (let number = open.pop(); number !== undefined; number = open.pop()) {
    const kids = listOf('Kids', objects.get(number)?.body ?? '', objects)
    if (kids === undefined) pages.push(number)
    else if (!seen.has(number)) for (const kid of numbersOf(kids).reverse()) open.push(kid)
    seen.add(number)
  }
  return pages
}

/** The references to the streams that draw an object, if it is a page. */
export function contentsOf(body: string, objects: PdfObjects): string | undefined {
  return /\/Type\s*\/Page\b/.test(body) ? listOf('Contents', body, objects) : undefined
}

/** The body of a page, and those from which it inherits. */
export function withAncestors(page: string, objects: PdfObjects): string[] {
  const line = [page]
  while (line.at(-1) && line.length < MAX_DEPTH) {
    line.push(bodyOf(listOf('Parent', line.at(-1) as string, objects), objects))
  }
  return line
}

/** What a key of a dictionary lists, in place or in another object. Else the object that it names. */
export function listOf(key: string, body: string, objects: PdfObjects): string | undefined {
  const entry = new RegExp(`/${key}\\s*(?:\\[([^\\]]*)\\]|(\\d+\\s+\\d+\\s+R))`, 'g')
  const [, list, named] = [...body.matchAll(entry)].at(-1) ?? []
  return named ? (/^\s*\[([^\]]*)/.exec(bodyOf(named, objects))?.[1] ?? named) : list
}

export function bodyOf(reference: string | undefined, objects: PdfObjects): string {
  return objects.get(Number.parseInt(reference ?? '', 10))?.body ?? ''
}

/** The objects that are not packed in others, in the order of the file. */
function writtenObjectsOf(file: string, bytes: Uint8Array): [number, PdfObject][] {
  const objects: [number, PdfObject][] = []
  const [head, tail] = [/(?<!\d)(\d+)\s+(\d+)\s+obj\b/g, /endobj|\bstream\r?\n/g]
  for (let found = head.exec(file); found; found = head.exec(file)) {
    tail.lastIndex = head.lastIndex
    const ending = tail.exec(file)
    if (!ending) break
    const body = file.slice(head.lastIndex, ending.index)
    const object: PdfObject = { generation: Number(found[2]), body }
    objects.push([Number(found[1]), object])
    head.lastIndex =
      ending[0] === 'endobj' ? tail.lastIndex : file.indexOf('endstream', ending.index)
    if (head.lastIndex <= 0) break
    if (ending[0] !== 'endobj') object.stream = bytes.subarray(tail.lastIndex, head.lastIndex)
  }
  return objects
}

/** The last version of each object, by its number. */
function objectsOf(written: [number, PdfObject][], cipher: FileCipher | undefined): PdfObjects {
  const objects: PdfObjects = new Map()
  for (const [number, object] of written) {
    objects.set(number, object)
    if (!object.stream) continue
    if (cipher) object.cipher = () => cipher(number, object.generation)
    if (!/\/Type\s*\/ObjStm/.test(object.body)) continue
    for (const [number, body] of unpackedObjects(object))
      objects.set(number, { generation: 0, body })
  }
  // Decrypted, the line break after a stream would be a stray instruction.
  for (const object of cipher ? objects.values() : []) {
    const [, length, reference] = /\/Length\s+(\d+)(\s+\d+\s+R)?/.exec(object.body) ?? []
    const end = Number(reference ? bodyOf(length, objects) : length)
    if (object.stream && object.stream.length - end <= 2)
      object.stream = object.stream.subarray(0, end)
  }
  return objects
}

/** The objects in a stream of objects, which opens with the number and the offset of each. */
function* unpackedObjects(object: PdfObject): Generator<[number, string]> {
  const text = textOf(unpacked(object) ?? new Uint8Array())
  const first = Number(/\/First\s+(\d+)/.exec(object.body)?.[1])
  const index = (text.slice(0, first).match(/\d+/g) ?? []).map(Number)
  for (let at = 0; at + 1 < index.length; at += 2) {
    const [from, to] = [index[at + 1] as number, index[at + 3] ?? text.length]
    yield [index[at] as number, text.slice(first + from, first + to)]
  }
}
