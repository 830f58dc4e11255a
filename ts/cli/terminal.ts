import { fstatSync, writeFileSync } from 'node:fs'
import type { Issue } from 'trueshape'
import { toDisplayJson } from '../data/json.js'
import { pathText } from '../data/wording.js'

/** What a terminal would obey rather than show: controls, and marks that reorder or break a line. */
const OBEYED = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu

/** How many things of one kind are listed on stderr. */
export const MAX_LISTED = 20

const ISSUES_IN_SUMMARY = 3
const CLEAR_LINE = '\r\x1b[K'

let status = ''

/** One line of text that a terminal only shows. The escapes are JSON's, so JSON keeps its value. */
export function asText(line: string): string {
  return line.replace(OBEYED, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** Writes our own text to stdout, and waits while the reader is behind. */
export async function print(text: string): Promise<void> {
  const { stdout } = process
  if (fstatSync(stdout.fd).isFile()) {
    // Node's stream takes a write that a full disk cut short for a whole one.
    try {
      writeFileSync(stdout.fd, `${text}\n`)
    } catch (error) {
      stdout.emit('error', error)
    }
  } else if (!stdout.write(`${text}\n`)) {
    await new Promise((resolve) => stdout.once('drain', resolve))
  }
}

/** Writes a value to stdout as JSON on one line. */
export function printJsonLine(value: unknown): Promise<void> {
  return print(asText(toDisplayJson(value)))
}

/** Writes a value to stdout as JSON: indented on a terminal, and on one line elsewhere. */
export function printJson(value: unknown): Promise<void> {
  if (!process.stdout.isTTY) return printJsonLine(value)
  const lines = JSON.stringify(JSON.parse(toDisplayJson(value)), null, 2).split('\n')
  return print(lines.map(asText).join('\n'))
}

/** Writes one line to stderr. It may quote a model, a server or a file. */
export function note(line: string): void {
  process.stderr.write(`${status && CLEAR_LINE}${asText(line)}\n${status}`)
}

/** Keeps a line at the foot of a terminal, below any notes. An empty one takes it away. */
export function showStatus(line: string): void {
  if (status || line) process.stderr.write(CLEAR_LINE + line)
  status = line
}

/** Writes the start of a list to stderr. */
export function noteList(lines: readonly string[]): void {
  for (const line of lines.slice(0, MAX_LISTED)) note(`  ${line}`)
  if (lines.length > MAX_LISTED) note(`  and ${lines.length - MAX_LISTED} more`)
}

/** Lists issues under the line that sums them up, unless that has said it all. */
export function noteIssues(issues: readonly Issue[], summary: string): void {
  const isSaid = ({ message }: Issue) => summary.includes(message)
  if (issues.length <= ISSUES_IN_SUMMARY && issues.every(isSaid)) return
  noteList(issues.map(({ path, message }) => `${pathText(path)}: ${message}`))
}

/** Resolves once everything written has left this process. */
export async function flushed(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    await new Promise((resolve) => stream.write('', (error) => setImmediate(resolve, error)))
  }
}
