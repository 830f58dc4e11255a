import { bytesOf, toBase64 } from '../../data/bytes.js'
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
  const bytes = bytesOf(data)
  if (bytes) return { ...file, base64: toBase64(bytes) }
  const url = String(data)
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
