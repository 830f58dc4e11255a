import { createReadStream } from 'node:fs'
import { getSystemErrorMap } from 'node:util'
import { InputError, messageOf } from './exit.js'

/** The name that stands for stdin. */
const STDIN = '-'

/** The most characters that are read of a source or a schema. The library's limits are lower. */
const MAX_FILE_LENGTH = 32_000_000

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

async function* chunksOf(file: string): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  try {
    for await (const bytes of file === STDIN ? process.stdin : createReadStream(file)) {
      yield decoder.decode(bytes, { stream: true })
    }
    yield decoder.decode()
  } catch (error) {
    const isNotText = Object(error).code === 'ERR_ENCODING_INVALID_ENCODED_DATA'
    const cause = isNotText ? 'it is not UTF-8 text. Save or convert it as that' : causeOf(error)
    throw new InputError(`Cannot read ${nameOf(file)}: ${cause}.`)
  }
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

/** A file's whole text. */
export async function readText(file: string): Promise<string> {
  const text = await readUpTo(file, MAX_FILE_LENGTH)
  if (text.length <= MAX_FILE_LENGTH) return text
  throw new InputError(
    `${nameOf(file)} is too long: reading stopped at ${MAX_FILE_LENGTH.toLocaleString('en')} characters. Split it.`,
  )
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
