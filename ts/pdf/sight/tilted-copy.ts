// The library drops one of two level texts that overlap. It leaves tilted text alone, so a copy of the
// file is tilted. The copy is also enlarged, which makes the library give each word by itself.
import { inflate } from 'pako'

/** The copy's pages are turned anticlockwise about their middles by this many degrees, and enlarged by this factor. */
export const TILT = 3
export const ZOOM = 10

/** It has room for any page, wherever the tilt moves it. */
const BOX = `[${[-1, -1, 1, 1].map((side) => side * ZOOM * 5000).join(' ')}]`
/** The tree of a file's pages is no deeper, unless it runs in a circle. */
const MAX_DEPTH = 32

const textOf = (bytes: Uint8Array) => new TextDecoder('latin1').decode(bytes)

interface PdfObject {
  generation: number
  body: string
}

type PdfObjects = Map<number, PdfObject>

/** The file with an update at its end that tilts each page. A locked file cannot be added to. */
export function tiltedCopyOf(bytes: Uint8Array): Uint8Array | undefined {
  const file = textOf(bytes)
  const lastOf = (pattern: RegExp) => [...file.matchAll(pattern)].at(-1)?.[1]
  const [root, table] = [lastOf(/\/Root\s*(\d+\s+\d+\s+R)/g), lastOf(/startxref\s+(\d+)/g)]
  if (!root || !table || file.includes('/Encrypt')) return undefined

  const objects = objectsOf(file, bytes)
  let id = 0
  for (const number of objects.keys()) id = Math.max(id, number)
  const [cos, sin] = [Math.cos, Math.sin].map((of) => ZOOM * of((TILT * Math.PI) / 180))
  const changed = new Map<number, PdfObject>()
  for (const [number, { generation, body }] of objects) {
    const contents = /\/Type\s*\/Page\b/.test(body) && listOf('Contents', body, objects)
    if (!contents) continue
    const [x, y] = middleOf(body, objects).map((length) => (-length).toFixed(3))
    const tilt = `${cos} ${sin} -${sin} ${cos} 0 0 cm 1 0 0 1 ${x} ${y} cm`
    const stream = `<< /Length ${tilt.length} >>\nstream\n${tilt}\nendstream`
    changed.set(++id, { generation: 0, body: stream })
    // Of two equal keys, the later one counts.
    const entries = `/Contents [${id} 0 R ${contents}] /MediaBox ${BOX} /CropBox ${BOX}`
    const opening = body.slice(0, body.lastIndexOf('>>'))
    changed.set(number, { generation, body: `${opening} ${entries} >>` })
  }

  // Offsets count from the header, which need not begin the file.
  const end = bytes.length - file.indexOf('%PDF')
  let [update, rows] = ['\n', '']
  for (const [number, { generation, body }] of changed) {
    const offset = String(end + update.length).padStart(10, '0')
    rows += `${number} 1\n${offset} ${String(generation).padStart(5, '0')} n \n`
    update += `${number} ${generation} obj\n${body}\nendobj\n`
  }
  const trailer = `<< /Size ${id + 1} /Root ${root} /Prev ${table} >>`
  update += `xref\n${rows}trailer\n${trailer}\nstartxref\n${end + update.length}\n%%EOF\n`
  const copy = new Uint8Array(bytes.length + update.length)
  copy.set(bytes)
  for (let at = 0; at < update.length; at++) copy[bytes.length + at] = update.charCodeAt(at)
  return copy
}

/** What a key of a dictionary lists, in place or in another object. Else the object that it names. */
function listOf(key: string, body: string, objects: PdfObjects): string | undefined {
  const [, list, named] =
    new RegExp(`/${key}\\s*(?:\\[([^\\]]*)\\]|(\\d+\\s+\\d+\\s+R))`).exec(body) ?? []
  return named ? (/^\s*\[([^\]]*)/.exec(bodyOf(named, objects))?.[1] ?? named) : list
}

function bodyOf(reference: string | undefined, objects: PdfObjects): string {
  return objects.get(Number.parseInt(reference ?? '', 10))?.body ?? ''
}

/** The middle of what a page displays, which is where its two boxes overlap. It may inherit them. */
function middleOf(page: string, objects: PdfObjects): number[] {
  const line = [page]
  while (line.at(-1) && line.length < MAX_DEPTH) {
    line.push(bodyOf(listOf('Parent', line.at(-1) as string, objects), objects))
  }
  const boxes = ['MediaBox', 'CropBox'].flatMap((key) => {
    const box = line.map((body) => listOf(key, body, objects)).find(Boolean)
    return box ? [box.trim().split(/\s+/).map(Number)] : []
  })
  return [0, 1].map((axis) => {
    const sides = boxes.map((box) => [box[axis] ?? 0, box[axis + 2] ?? 0])
    const low = Math.max(...sides.map((pair) => Math.min(...pair)))
    return (low + Math.min(...sides.map((pair) => Math.max(...pair)))) / 2 || 0
  })
}

/** The last version of each object, by its number. Of a stream, it holds only the dictionary. */
function objectsOf(file: string, bytes: Uint8Array): PdfObjects {
  const objects = new Map<number, PdfObject>()
  const [head, tail] = [/(?<!\d)(\d+)\s+(\d+)\s+obj\b/g, /endobj|\bstream\r?\n/g]
  for (let found = head.exec(file); found; found = head.exec(file)) {
    tail.lastIndex = head.lastIndex
    const ending = tail.exec(file)
    if (!ending) break
    const body = file.slice(head.lastIndex, ending.index)
    objects.set(Number(found[1]), { generation: Number(found[2]), body })
    head.lastIndex =
      ending[0] === 'endobj' ? tail.lastIndex : file.indexOf('endstream', ending.index)
    if (head.lastIndex <= 0) break
    if (!/\/Type\s*\/ObjStm/.test(body)) continue
    const packed = bytes.subarray(tail.lastIndex, head.lastIndex)
    for (const [number, inner] of unpackedObjects(body, packed)) {
      objects.set(number, { generation: 0, body: inner })
    }
  }
  return objects
}

/** The objects in a stream of objects, which opens with the number and the offset of each. */
function* unpackedObjects(dictionary: string, packed: Uint8Array): Generator<[number, string]> {
  let text: string
  try {
    text = textOf(dictionary.includes('/FlateDecode') ? inflate(packed) : packed)
  } catch {
    return
  }
  const first = Number(/\/First\s+(\d+)/.exec(dictionary)?.[1])
  const index = (text.slice(0, first).match(/\d+/g) ?? []).map(Number)
  for (let at = 0; at + 1 < index.length; at += 2) {
    const [from, to] = [index[at + 1] as number, index[at + 3] ?? text.length]
    yield [index[at] as number, text.slice(first + from, first + to)]
  }
}
