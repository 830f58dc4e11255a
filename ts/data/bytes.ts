// Binary data, and its two forms as text: base64 and `data:` URLs.

import { ConfigError } from '../errors.js'
import type { FilePart } from './message.js'

const DATA_URL_HEAD = /^data:[^,]*?(;base64)?,/i

const TEXT_FILE = /^(text|message)\/|json|xml|yaml/i

/** Whether a value is binary data. */
export function isBytes(value: unknown): value is Uint8Array | ArrayBuffer {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer
}

/**
 * A file's content, or `undefined` if it has only an address. Throws a `ConfigError` for a `data:`
 * URL whose base64 is invalid.
 */
export function bytesOf(data: FilePart['data']): Uint8Array | undefined {
  if (isBytes(data)) return viewOf(data)
  const url = String(data)
  const head = DATA_URL_HEAD.exec(url)
  if (!head) return undefined
  const body = url.slice(head[0].length)
  if (!head[1]) return fromPercents(body)
  try {
    return fromBase64(body)
  } catch (cause) {
    throw new ConfigError("A file part's `data:` URL does not hold valid base64.", { cause })
  }
}

/** What a file says, if it is text and its content is at hand. */
export function textOfFile({ mediaType, data }: FilePart): string | undefined {
  const bytes = TEXT_FILE.test(mediaType) ? bytesOf(data) : undefined
  return bytes && new TextDecoder().decode(bytes)
}

/** Base64 with its padding and without line breaks, which is the only form that all APIs take. */
export function toBase64(data: Uint8Array | ArrayBuffer): string {
  return btoa(toByteString(viewOf(data)))
}

export function toDataUrl(mediaType: string, data: Uint8Array | ArrayBuffer): string {
  // A comma, as in `video/mp4; codecs="avc1, mp4a"`, would end the head of the URL.
  return `data:${mediaType.replaceAll(',', '%2C')};base64,${toBase64(data)}`
}

/** Throws for a text that is not base64. */
export function fromBase64(text: string): Uint8Array {
  return fromByteString(atob(text))
}

function viewOf(data: Uint8Array | ArrayBuffer): Uint8Array {
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data)
}

/** `decodeURIComponent` would throw for `100%`, and for bytes that are not UTF-8, such as `%FF`. */
function fromPercents(text: string): Uint8Array {
  const escaped = toByteString(new TextEncoder().encode(text))
  const byte = (_: string, hex: string) => String.fromCharCode(Number.parseInt(hex, 16))
  return fromByteString(escaped.replace(/%([\da-f]{2})/gi, byte))
}

/** Bytes as the string that `btoa` takes, with one character for each. */
function toByteString(bytes: Uint8Array): string {
  // A call takes only so many arguments.
  const step = 8192
  let text = ''
  for (let at = 0; at < bytes.length; at += step) {
    text += String.fromCharCode(...bytes.subarray(at, at + step))
  }
  return text
}

function fromByteString(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length)
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at)
  return bytes
}
