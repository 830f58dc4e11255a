// How session records and suspensions hold what JSON cannot. Encoded values are known by their
// position, never by their looks, so nothing in a tool's or a provider's JSON is mistaken for one.

import { bytesOf, fromBase64, toBase64, toDataUrl } from './bytes.js'
import { hasJsonForm, isOpaque, NotJsonError, tagOf, toJsonValue } from './json.js'
import type {
  FilePart,
  Part,
  ReasoningPart,
  TextPart,
  ToolCallPart,
  ToolResultPart,
} from './message.js'

type StoredFileData = string | { url: string } | { base64: string }

/** The places of encoded values, each as the keys that lead to it from the part. */
type Places = string[][]

type StoredReasoning = ReasoningPart & { bytes?: Places }
type StoredResult = ToolResultPart & { outputBytes?: Places; outputUrls?: Places }

type StoredPart =
  | TextPart
  | ToolCallPart
  | (Omit<FilePart, 'data'> & { data: StoredFileData })
  | StoredReasoning
  | StoredResult

/** A part as JSON can hold it. Throws for one that would lose some of its content. */
export function encodePart(part: Part): StoredPart {
  if (part.type === 'file') return { ...part, data: encodeFileData(part.data) }
  if (part.type === 'tool-result') return encodeResult(part)
  return part.type === 'reasoning' ? encodeReasoning(part) : part
}

/** The part that `encodePart` was given. Throws for a damaged one. */
export function decodePart(part: StoredPart): Part {
  if (part.type === 'file') return { ...part, data: decodeFileData(part.data) }
  if (part.type === 'tool-result') return decodeResult(part)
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
  return 'url' in data ? new URL(data.url) : fromBase64(storedText(data.base64))
}

/** A provider checks its reasoning data on the way back, so any change would break the history. */
function encodeReasoning(part: ReasoningPart): StoredReasoning {
  const stored: StoredReasoning = { ...part, bytes: undefined }
  stored.data = encodeValue(part.data, ['data'], (value, place) => {
    if (!isRawBytes(value)) return undefined
    stored.bytes ??= []
    stored.bytes.push(place)
    return toBase64(value)
  })
  return stored
}

function decodeReasoning({ bytes, ...part }: StoredReasoning): ReasoningPart {
  restore(part, bytes, fromBase64)
  return part
}

/** Bytes become a `data:` URL, so a reader that ignores `outputBytes` still sends the same file. */
function encodeResult(part: ToolResultPart): StoredResult {
  const stored: StoredResult = { ...part, outputBytes: undefined, outputUrls: undefined }
  stored.output = encodeValue(part.output, ['output'], (value, place) => {
    if (isRawBytes(value)) {
      stored.outputBytes ??= []
      stored.outputBytes.push(place)
      return toDataUrl('application/octet-stream', value)
    }
    if (value instanceof URL) {
      stored.outputUrls ??= []
      stored.outputUrls.push(place)
    }
    return hasJsonForm(value) ? toJsonValue(value) : undefined
  })
  return stored
}

function decodeResult({ outputBytes, outputUrls, ...part }: StoredResult): ToolResultPart {
  restore(part, outputBytes, bytesOf)
  restore(part, outputUrls, (text) => new URL(text))
  return part
}

/** A copy of plain JSON. Anything else throws, unless `encode` gives something in its place. */
function encodeValue(
  value: unknown,
  place: string[],
  encode: (value: object, place: string[]) => unknown,
): unknown {
  const kind = tagOf(value)
  if (typeof value === 'object' && value !== null) {
    const encoded = encode(value, place)
    if (encoded !== undefined) return encoded
    const inner = (key: string, field: unknown) => encodeValue(field, [...place, key], encode)
    if (Array.isArray(value)) return value.map((item, index) => inner(`${index}`, item))
    if (kind === 'Object' && !isOpaque(value)) {
      const fields = Object.entries(value)
      return Object.fromEntries(fields.map(([key, field]) => [key, inner(key, field)]))
    }
  }
  if (/^(String|Boolean|Null|Undefined)$/.test(kind) || Number.isFinite(value)) return value
  throw new NotJsonError(place, kind)
}

/** Decodes the string at each of these places of a part. */
function restore(part: object, places: Places = [], decode: (text: string) => unknown): void {
  for (const place of places) {
    let holder: object = {}
    let value: unknown = part
    for (const key of place) {
      holder = value as object
      // Own keys only, so that a damaged place cannot lead into a prototype.
      value = Object.getOwnPropertyDescriptor(holder, key)?.value
    }
    const decoded = decode(storedText(value))
    if (decoded === undefined) throw new TypeError(`${place.join('.')} holds no bytes`)
    Reflect.set(holder, place.at(-1) as string, decoded)
  }
}

/** Bytes are read back as a `Uint8Array`, which would change the numbers of a `Float32Array`. */
function isRawBytes(value: object): value is Uint8Array | ArrayBuffer {
  return /^(Uint8Array|ArrayBuffer)$/.test(tagOf(value))
}

function storedText(value: unknown): string {
  if (typeof value !== 'string') throw new TypeError('an encoded value is not a string')
  return value
}
