import { isBytes } from '../../data/bytes.js'
import { isFilePart } from '../../data/file-part.js'
import type { TextPart, ToolResultPart } from '../../data/message.js'
import { ConfigError } from '../../errors.js'
import { readFile, type WireFile } from './files.js'
import { isObject, type JsonObject } from './json.js'

/** A tool's result, with the files in its output taken out. */
export interface ToolResult extends ToolResultPart {
  /** The output, or what stands beside its files, as text. */
  text: string
  files: WireFile[]
}

/** Reads an output that is a JSON value, a file part, or a list with file parts in it. */
export function readToolResult(result: ToolResultPart): ToolResult {
  const items: unknown[] = [result.output].flat()
  const files = items.filter(isFilePart).map(readFile)
  if (files.length === 0) return { ...result, files, text: asText(result.output, result.toolName) }
  const text = items
    .filter((item) => !isFilePart(item))
    .map((item) => (isTextPart(item) ? item.text : asText(item, result.toolName)))
    .join('\n')
  return { ...result, output: text, files, text }
}

/** The text for APIs that have no flag for an error. */
export function flaggedText({ isError, text }: ToolResult): string {
  return isError ? `Error: ${text}` : text
}

function isTextPart(item: unknown): item is TextPart {
  return isObject(item) && item.type === 'text' && typeof item.text === 'string'
}

function asText(output: unknown, toolName: string): string {
  if (typeof output === 'string') return output
  return JSON.stringify(output ?? null, function (this: JsonObject, key, value) {
    // `value` is what `toJSON` made of a Buffer.
    if (!isBytes(this[key])) return value
    throw new ConfigError(
      `The result of the tool '${toolName}' holds bytes, which a model cannot read as JSON. ` +
        "Give { type: 'file', mediaType, data }, alone or in a list.",
    )
  })
}
