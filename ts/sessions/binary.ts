// How a record holds what JSON cannot. Encoded values are known by their position, never by their
// looks, so nothing in a tool's or a provider's JSON can be mistaken for one.
import { fromBase64, toBase64 } from '../data/bytes.js'
import type { FilePart, Part, ReasoningPart } from '../data/message.js'

type StoredFileData = string | { url: string } | { base64: string }

/** `bytes` holds the paths, from the part, of the strings that stand for bytes. */
type StoredReasoning = ReasoningPart & { bytes?: string[][] }

type StoredPart =
  | Exclude<Part, FilePart | ReasoningPart>
  | (Omit<FilePart, 'data'> & { data: StoredFileData })
  | StoredReasoning

/** A part as JSON can hold it. Throws for one that would not come back as it is. */
export function encodePart(part: Part): StoredPart {
  if (part.type === 'file') return { ...part, data: encodeFileData(part.data) }
  return part.type === 'reasoning' ? encodeReasoning(part) : part
}

/** The part that `encodePart` was given. Throws for a damaged one. */
export function decodePart(part: StoredPart): Part {
  if (part.type === 'file') return { ...part, data: decodeFileData(part.data) }
  return part.type === 'reasoning' ? decodeReasoning(part) : part
}

function encodeFileData(data: FilePart['data']): StoredFileData {
  if (typeof data === 'string') return data
  if (data instanceof URL) return { url: data.href }
  if (typeof data.byteLength !== 'number') throw new TypeError('a file has neither bytes nor a URL')
  return { base64: toBase64(data) }
}

function decodeFileData(data: StoredFileData): FilePart['data'] {
  if (typeof data === 'string') return data
  return 'url' in data ? new URL(data.url) : decodeBytes(data.base64)
}

/** A provider checks its reasoning data on the way back, so any change would break the history. */
function encodeReasoning(part: ReasoningPart): StoredReasoning {
  const bytes: string[][] = []
  const encode = (value: unknown, path: string[]): unknown => {
    const kind = Object.prototype.toString.call(value).slice('[object '.length, -1)
    if (kind === 'Uint8Array' || kind === 'ArrayBuffer') {
      bytes.push(path)
      return toBase64(value as Uint8Array | ArrayBuffer)
    }
    if (Array.isArray(value)) return value.map((item, index) => encode(item, [...path, `${index}`]))
    if (kind === 'Object') {
      const fields = Object.entries(value as object)
      return Object.fromEntries(fields.map(([key, field]) => [key, encode(field, [...path, key])]))
    }
    if (/^(String|Boolean|Null|Undefined)$/.test(kind) || Number.isFinite(value)) return value
    throw new TypeError(`reasoning ${path.join('.')} is neither JSON nor bytes`)
  }
  const data = encode(part.data, ['data'])
  return { ...part, data, bytes: bytes.length > 0 ? bytes : undefined }
}

function decodeReasoning({ bytes = [], ...part }: StoredReasoning): ReasoningPart {
  for (const path of bytes) {
    let holder: object = {}
    let value: unknown = part
    for (const key of path) {
      holder = value as object
      value = Object.getOwnPropertyDescriptor(holder, key)?.value
    }
    Reflect.set(holder, path.at(-1) as string, decodeBytes(value))
  }
  return part
}

function decodeBytes(text: unknown): Uint8Array {
  if (typeof text !== 'string') throw new TypeError('bytes are not stored as base64')
  return fromBase64(text)
}
