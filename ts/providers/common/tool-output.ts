import type { TextPart, ToolResultPart } from '../../data/message.js'
import { isFilePart, sendableOutput } from '../../data/tool-result.js'
import { readFile, type WireFile } from './files.js'
import { isObject } from './json.js'

/** A tool's result, with the files in its output taken out. */
export interface ToolResult extends ToolResultPart {
  /** The output, or what stands beside its files, as text. */
  text: string
  files: WireFile[]
}

/** A list that has files among its items is read as content: its other items become lines. */
export function readToolResult(result: ToolResultPart): ToolResult {
  const { output, files: parts } = sendableOutput(result)
  const files = parts.map(readFile)
  const given = itemsOf(result.output)
  if (!given.some(isFilePart)) return { ...result, output, files, text: asText(output) }
  const text = itemsOf(output)
    .filter((_, index) => !isFilePart(given[index]))
    .map((item) => (isTextPart(item) ? item.text : asText(item)))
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

function itemsOf(output: unknown): unknown[] {
  return Array.isArray(output) ? output : [output]
}

function asText(output: unknown): string {
  return typeof output === 'string' ? output : JSON.stringify(output)
}
