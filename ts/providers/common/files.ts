import { isBytes, toByteString } from '../../data/bytes.js'
import type { FilePart } from '../../data/message.js'
import { ConfigError } from '../../errors.js'
import { CallError } from '../http/call-error.js'

/** A file as APIs take it: an address for the server to fetch, or bare base64. */
export type WireFile = { type: 'file'; mediaType: string; filename: string } & (
  | { url: string; base64?: undefined }
  | { base64: string; url?: undefined }
)

export function readFile({ mediaType: declared, data, filename }: FilePart): WireFile {
  const mediaType = /^\s*([\w.+-]+\/[\w.+-]+)\s*(;|$)/.exec(declared)?.[1]?.toLowerCase()
  if (!mediaType) throw new ConfigError("A file part needs a `mediaType`, such as 'image/png'.")
  const name = filename ?? (mediaType === 'application/pdf' ? 'file.pdf' : 'file')
  const file = { type: 'file', mediaType, filename: name } as const
  if (isBytes(data)) {
    return { ...file, base64: toBase64(new Uint8Array(data)) }
  }
  const url = String(data)
  const inline = /^data:[^,]*?(;base64)?,/i.exec(url)
  if (inline) {
    const body = url.slice(inline[0].length)
    return { ...file, base64: inline[1] ? tidyBase64(body) : percentsToBase64(body) }
  }
  if (/^[a-z][\w+.-]*:\/\//i.test(url) && !/^file:/i.test(url)) return { ...file, url }
  throw new ConfigError(
    "A file part's `data` must be bytes, a `data:` URL or a URL that the provider can fetch. " +
      'Read a local file, or decode bare base64, into a Uint8Array first.',
  )
}

export function isImage(file: WireFile): boolean {
  return file.mediaType.startsWith('image/')
}

export function isAudio(file: WireFile): boolean {
  return file.mediaType.startsWith('audio/')
}

/** The error for a file that this API has no place for. It lets a fallback that has one take over. */
export function unsupportedFile({ mediaType }: WireFile, rule: string): CallError {
  return new CallError('bad_request', false, `A file (${mediaType}) could not be sent. ${rule}`)
}

export function toUrl(file: WireFile): string {
  return file.url ?? `data:${file.mediaType};base64,${file.base64}`
}

function toBase64(bytes: Uint8Array): string {
  return btoa(toByteString(bytes))
}

/** Base64 without line breaks and with its padding, which is the only form that all APIs take. */
function tidyBase64(text: string): string {
  try {
    return btoa(atob(text))
  } catch (cause) {
    throw new ConfigError("A file part's `data:` URL does not hold valid base64.", { cause })
  }
}

function percentsToBase64(text: string): string {
  const escaped = toByteString(new TextEncoder().encode(text))
  const byte = (_: string, hex: string) => String.fromCharCode(Number.parseInt(hex, 16))
  return btoa(escaped.replace(/%([\da-f]{2})/gi, byte))
}
