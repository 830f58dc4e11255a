import { createReadStream } from 'node:fs'
import { getSystemErrorMap } from 'node:util'
import { InputError, messageOf } from './exit.js'

/** The name that stands for stdin. */
export const STDIN = '-'

/** The most that is read of a text file, such as a source. The library's limits are lower. */
export const MAX_TEXT_BYTES = 64_000_000

/** The encodings that a byte order mark names. Windows PowerShell's `>` writes the first. */
const MARKED_ENCODINGS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' }

/** How files begin that are often mistaken for text, read as Latin-1. */
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are bytes
const OTHER_FORMATS: [start: RegExp, what: string][] = [
  [/^%PDF-/, 'a PDF, where text is needed'],
  [/^\{\\rtf/, 'RTF. Save it as PDF or plain text'],
  [/^PK\x03\x04/, 'a DOCX, XLSX or other ZIP file. Save it as PDF or plain text'],
  [/^\xd0\xcf\x11\xe0/, 'a DOC, XLS or other Office file. Save it as PDF or plain text'],
  [/^(\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a)/, 'an image. It needs OCR first'],
]
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: these are bytes

/** The file to read. Nobody means to type a document, so a terminal is read only when asked. */
export function inputFile(
  file: string | undefined,
  command: string,
  otherInputs: (string | undefined)[],
): string {
  if ([file ?? STDIN, ...otherInputs].filter((name) => name === STDIN).length > 1) {
    throw new InputError('Only one of the files can come from stdin.')
  }
  if (file !== undefined || !process.stdin.isTTY) return file ?? STDIN
  throw new InputError(`Give a file, or pipe text in. See trueshape ${command} --help.`)
}

/** A file's name in messages. */
export function nameOf(file: string): string {
  return file === STDIN ? 'stdin' : file
}

/** Why the system refused, without the call's name and the path. */
export function causeOf(error: unknown): string {
  return getSystemErrorMap().get(Object(error).errno)?.[1] ?? messageOf(error)
}

function unreadable(file: string, cause: string): InputError {
  return new InputError(`Cannot read ${nameOf(file)}: ${cause}.`)
}

/** A file's bytes as they arrive. The first chunk is long enough to hold a byte order mark. */
async function* bytesOf(file: string): AsyncGenerator<Buffer> {
  let head: Buffer | undefined = Buffer.alloc(0)
  try {
    for await (const bytes of file === STDIN ? process.stdin : createReadStream(file)) {
      const chunk: Buffer = head ? Buffer.concat([head, bytes]) : bytes
      head = head && chunk.length < 2 ? chunk : undefined
      if (!head) yield chunk
    }
  } catch (error) {
    throw unreadable(file, causeOf(error))
  }
  if (head) yield head
}

/** The way to decode a file that begins with `head`. Called with no bytes, it ends the text. */
function decoderFor(head: Buffer, file: string): (bytes?: Buffer) => string {
  const encoding = MARKED_ENCODINGS[head.toString('hex', 0, 2)] ?? 'utf-8'
  const decoder = new TextDecoder(encoding, { fatal: true })
  return (bytes) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined })
    } catch {
      throw unreadable(file, 'it is not UTF-8 text. Save or convert it as that')
    }
  }
}

async function* chunksOf(file: string): AsyncGenerator<string> {
  let decode: ReturnType<typeof decoderFor> | undefined
  for await (const bytes of bytesOf(file)) {
    decode ??= decoderFor(bytes, file)
    yield decode(bytes)
  }
  if (decode) yield decode()
}

/** A file's text. Reading stops once it is longer than `limit`. */
export async function readUpTo(file: string, limit: number): Promise<string> {
  let text = ''
  for await (const chunk of chunksOf(file)) {
    text += chunk
    if (text.length > limit) break
  }
  return text
}

/** A whole file. `limitOf` sees its first bytes, and gives the most that it may have. */
export async function readBytes(file: string, limitOf: (head: Buffer) => number): Promise<Buffer> {
  const chunks: Buffer[] = []
  let [length, limit] = [0, 0]
  for await (const chunk of bytesOf(file)) {
    limit ||= limitOf(chunk)
    length += chunk.length
    if (length > limit) {
      throw new InputError(
        `${nameOf(file)} is too long: reading stopped at the limit of ${limit / 1e6} MB. Split it.`,
      )
    }
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

/** The text of a whole file. One that holds anything else is refused, by its format's name. */
export function textOf(bytes: Buffer, file: string): string {
  const head = bytes.toString('latin1', 0, 8)
  const format = OTHER_FORMATS.find(([start]) => start.test(head))
  if (format) throw unreadable(file, `it is ${format[1]}`)
  const decode = decoderFor(bytes, file)
  const text = decode(bytes) + decode()
  if (!text.includes('\0')) return text
  throw unreadable(
    file,
    'it holds NUL characters, as binary data does, or UTF-16 with no byte order mark. Save it as UTF-8 text',
  )
}

/** A file's whole text. */
export async function readText(file: string): Promise<string> {
  return textOf(await readBytes(file, () => MAX_TEXT_BYTES), file)
}

/**
 * A file's lines as they arrive. A line is kept only until it is longer than `limit`, where
 * `node:readline` would hold it all, and in some versions would end it at a U+2028 in a string.
 */
export async function* readLines(file: string, limit: number): AsyncGenerator<string> {
  let line = ''
  let followsReturn = false
  for await (const chunk of chunksOf(file)) {
    const text: string = followsReturn ? chunk.replace(/^\n/, '') : chunk
    followsReturn = chunk.endsWith('\r')
    for (const [index, piece] of text.split(/\r\n?|\n/).entries()) {
      if (index > 0) {
        yield line
        line = ''
      }
      if (line.length <= limit) line += piece
    }
  }
  if (line !== '') yield line
}
