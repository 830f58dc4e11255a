import { isBytes } from './bytes.js'
import type { FilePart } from './message.js'

const FILE_URL = /^(https?:\/\/|data:(?!\s)[^,]*,)/i

/**
 * Whether something in a tool's result is a file. A row that merely has these keys, such as
 * `{ type: 'file', mediaType, data: 'data: 1, 2' }` from a listing, is the tool's own data.
 */
export function isFilePart(value: unknown): value is FilePart {
  const { type, mediaType, data } = Object(value)
  if (type !== 'file' || typeof mediaType !== 'string') return false
  return typeof data === 'string' ? FILE_URL.test(data) : isBytes(data) || data instanceof URL
}
