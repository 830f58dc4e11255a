// What a tool's result holds: JSON, with files at any depth.

import { ConfigError } from '../errors.js'
import { isBytes } from './bytes.js'
import { NotJsonError, toJsonValue } from './json.js'
import type { FilePart, ToolResultPart } from './message.js'

const FILE_URL = /^(https?:\/\/|data:(?!\s)[^,]*,)/i

/** A tool's value, with its files taken out. */
export interface ToolOutput {
  /** A copy as plain JSON, in which each file part has lost its `data`. */
  output: unknown
  files: FilePart[]
}

/**
 * Whether something in a tool's result is a file. A row that merely has these keys, such as
 * `{ type: 'file', mediaType, data: 'data: 1, 2' }` from a listing, is the tool's own data.
 */
export function isFilePart(value: unknown): value is FilePart {
  const { type, mediaType, data } = Object(value)
  if (type !== 'file' || typeof mediaType !== 'string') return false
  return typeof data === 'string' ? FILE_URL.test(data) : isBytes(data) || data instanceof URL
}

/** Parts a value into JSON and files. Throws as `toJsonValue` does, also for bytes outside a file. */
export function takeFiles(value: unknown): ToolOutput {
  const files: FilePart[] = []
  function takeFile(each: object): unknown {
    if (!isFilePart(each)) return undefined
    const { type, mediaType, data, filename } = each
    files.push({ type, mediaType, data, ...(filename && { filename }) })
    return toJsonValue({ ...each, data: undefined }, takeFile)
  }
  return { output: toJsonValue(value, takeFile), files }
}

/** The JSON and the files of a result that is about to be sent. Throws a `ConfigError`. */
export function sendableOutput(result: ToolResultPart): ToolOutput {
  return convertOutput(result, takeFiles)
}

/** A result that any store can keep: plain JSON, but for bytes and URLs. Throws a `ConfigError`. */
export function withPlainOutput(result: ToolResultPart): ToolResultPart {
  const keep = (each: object) => (isBytes(each) || each instanceof URL ? each : undefined)
  return { ...result, output: convertOutput(result, (output) => toJsonValue(output, keep)) }
}

function convertOutput<Converted>(
  { output, toolName }: ToolResultPart,
  convert: (output: unknown) => Converted,
): Converted {
  try {
    return convert(output)
  } catch (cause) {
    const known = cause instanceof NotJsonError ? cause : undefined
    const problem = known?.isBinary
      ? "bytes, which a model cannot read as JSON. Give { type: 'file', mediaType, data }"
      : 'a value that JSON cannot hold. Give plain data'
    const place = known ? ` (${known.message})` : ''
    throw new ConfigError(`The result of the tool '${toolName}' holds ${problem}${place}.`, {
      cause,
    })
  }
}
