// The objects of a PDF file, and copies of the file in which some are changed.
import { Inflate } from 'pako'

/** One character for each byte. */
export const textOf = (bytes: Uint8Array) => new TextDecoder('latin1').decode(bytes)

/** A few bytes can unpack to gigabytes, and no page of text has this many. */
const MAX_UNPACKED = 32e6

export interface PdfObject {
  generation: number
  /** Of a stream, only the dictionary. */
  body: string
  stream?: Uint8Array | undefined
}

export type PdfObjects = Map<number, PdfObject>

/** Changes that are added to the end of a file. A locked file cannot be added to, and has no `objects`. */
export class PdfUpdate {
  readonly objects: PdfObjects = new Map()
  /** The reference to the catalogue, from which the pages are reached. */
  readonly root: string | undefined
  readonly #changed: PdfObjects = new Map()
  readonly #bytes: Uint8Array
  readonly #trailer: string
  /** Offsets count from the header, which need not begin the file. */
  readonly #header: number
  #lastNumber = 0

  constructor(bytes: Uint8Array) {
    const file = textOf(bytes)
    const lastOf = (pattern: RegExp) => [...file.matchAll(pattern)].at(-1)?.[1]
    const [root, table] = [lastOf(/\/Root\s*(\d+\s+\d+\s+R)/g), lastOf(/startxref\s+(\d+)/g)]
    this.root = root
    this.#bytes = bytes
    this.#trailer = `/Root ${root} /Prev ${table} ${lastOf(/(\/Info\s*\d+\s+\d+\s+R)/g) ?? ''}`
    this.#header = file.indexOf('%PDF')
    if (root && table && !file.includes('/Encrypt')) this.objects = objectsOf(file, bytes)
    for (const number of this.objects.keys()) this.#lastNumber = Math.max(this.#lastNumber, number)
  }

  /** Gives a reference to the new stream. */
  addStream(stream: Uint8Array): string {
    const body = `<< /Length ${stream.length} >>`
    this.#changed.set(++this.#lastNumber, { generation: 0, body, stream })
    return `${this.#lastNumber} 0 R`
  }

  /** Sets some entries of an object's dictionary: of two equal keys, the later one counts. */
  change(number: number, entries: string, stream?: Uint8Array): void {
    const { generation, body } = this.objects.get(number) as PdfObject
    const opening = body.slice(0, body.lastIndexOf('>>'))
    this.#changed.set(number, { generation, body: `${opening} ${entries} >>`, stream })
  }

  /** The file with the changes, if there are any. */
  copy(): Uint8Array | undefined {
    if (this.#changed.size === 0) return undefined
    const parts = [this.#bytes]
    let end = this.#bytes.length - this.#header
    const write = (part: string | Uint8Array) => {
      parts.push(typeof part === 'string' ? Uint8Array.from(part, (c) => c.charCodeAt(0)) : part)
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

export function joined(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0))
  let at = 0
  for (const part of parts) {
    whole.set(part, at)
    at += part.length
  }
  return whole
}

/** A copy of a stream's content. Nothing if it is damaged, huge, or packed in an unusual way. */
export function unpacked({ body, stream }: PdfObject): Uint8Array | undefined {
  if (!stream || !body.includes('/Filter')) return stream && new Uint8Array(stream)
  if (!/\/Filter\s*(\/FlateDecode|\[\s*\/FlateDecode\s*\])/.test(body)) return undefined
  if (body.includes('/Predictor')) return undefined
  const inflater = new Inflate()
  const parts: Uint8Array[] = []
  let length = 0
  inflater.onData = (part) => {
    parts.push(part as Uint8Array)
    length += (part as Uint8Array).length
  }
  // Each step unpacks to a thousand times its size at most.
  const STEP = 8192
  for (let at = 0; at < stream.length && !inflater.ended && length < MAX_UNPACKED; at += STEP) {
    inflater.push(stream.subarray(at, at + STEP))
  }
  return inflater.ended && !inflater.err ? joined(parts) : undefined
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

/** What a key of a dictionary lists, in place or in another object. Else the object that it names. */
export function listOf(key: string, body: string, objects: PdfObjects): string | undefined {
  const entry = new RegExp(`/${key}\\s*(?:\\[([^\\]]*)\\]|(\\d+\\s+\\d+\\s+R))`, 'g')
  const [, list, named] = [...body.matchAll(entry)].at(-1) ?? []
  return named ? (/^\s*\[([^\]]*)/.exec(bodyOf(named, objects))?.[1] ?? named) : list
}

export function bodyOf(reference: string | undefined, objects: PdfObjects): string {
  return objects.get(Number.parseInt(reference ?? '', 10))?.body ?? ''
}

/** The last version of each object, by its number. */
function objectsOf(file: string, bytes: Uint8Array): PdfObjects {
  const objects = new Map<number, PdfObject>()
  const [head, tail] = [/(?<!\d)(\d+)\s+(\d+)\s+obj\b/g, /endobj|\bstream\r?\n/g]
  for (let found = head.exec(file); found; found = head.exec(file)) {
    tail.lastIndex = head.lastIndex
    const ending = tail.exec(file)
    if (!ending) break
    const body = file.slice(head.lastIndex, ending.index)
    const object: PdfObject = { generation: Number(found[2]), body }
    objects.set(Number(found[1]), object)
    head.lastIndex =
      ending[0] === 'endobj' ? tail.lastIndex : file.indexOf('endstream', ending.index)
    if (head.lastIndex <= 0) break
    if (ending[0] === 'endobj') continue
    object.stream = bytes.subarray(tail.lastIndex, head.lastIndex)
    if (!/\/Type\s*\/ObjStm/.test(body)) continue
    for (const [number, inner] of unpackedObjects(object)) {
      objects.set(number, { generation: 0, body: inner })
    }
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
