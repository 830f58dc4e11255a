import type { Range } from '../../wasm/evidence-places.js'
import { CUT, type Line } from './lines.js'

/** The characters of each kind of context. White space between words counts as one. */
const OPENING = 400
const TOP = 300
export const SEAM = 600
const MAX_HEADING = 80
const MAX_HEADER_LINES = 3

/** What is in force at a line, as indexes of lines. */
interface LineContext {
  /** The open headings, by their level. */
  headings: (number | undefined)[]
  /** The start of the page, or of the section under a Markdown heading. */
  top: number
  /** The header of the last table. */
  header: number[]
}

/** A heading with no mark of its level lies under those of Markdown. */
const PLAIN_LEVEL = 7

const isRule = ({ text }: Line) => !/[\p{L}\p{N}]/u.test(text)
const hasDigit = ({ text }: Line) => /\p{N}/u.test(text)
/** "Name   Age", "| Name | Age |" or "name,age". */
const hasColumns = ({ text }: Line) => /\S(?:\s\s+|\t|\s?\|\s?|[,;](?!\d{3}\b))\S/.test(text)

/** Gives the context of the part that runs from line `first` to line `last`. */
export function contextFinder(lines: Line[]): (first: number, last: number) => Range[] {
  const settings = settingsOf(lines)
  const run = (from: number, step: number, room: number): number[] => {
    const taken: number[] = []
    for (let at = from, left = room; left > 0 && lines[at]; at += step) {
      taken.push(at)
      // A ruled line says little, but costs tokens.
      const line = lines[at] as Line
      left -= isRule(line) ? 20 : line.text.replace(/\s+/g, ' ').length + 1
    }
    return taken
  }
  return (first, last) => {
    const { headings, top, header } = settings[first] as LineContext
    const earlier = [run(0, 1, OPENING), run(top, 1, TOP), run(first - 1, -1, SEAM)].flat()
    const shown = [...earlier, ...headings, ...header].filter(
      (at): at is number => at !== undefined && at < first,
    )
    const ranges: Range[] = []
    for (const at of [...new Set(shown), ...run(last + 1, 1, SEAM)].sort((a, b) => a - b)) {
      const { start, end } = lines[at] as Line
      const open = ranges.at(-1)
      if (open?.[1] === start) open[1] = end
      else ranges.push([start, end])
    }
    return ranges
  }
}

function settingsOf(lines: Line[]): LineContext[] {
  let setting: LineContext = { headings: [], top: 0, header: [] }
  let previous: Line | undefined
  return lines.map((line, at) => {
    if (line.cut === CUT.page) setting = { ...setting, top: at }
    if (isRule(line) || line.cut < CUT.indented) return setting
    const level = headingLevel(line, lines[at + 1])
    if (level) {
      const headings = setting.headings.slice(0, level)
      headings[level] = at
      setting = { ...setting, headings, top: level < PLAIN_LEVEL ? at : setting.top }
    } else if (hasColumns(line)) {
      const header = headerWith(setting.header, at, line, previous, lines[at + 1])
      if (header !== setting.header) setting = { ...setting, header }
    }
    previous = line
    return setting
  })
}

/** "## Sales", or a short line that opens a paragraph as "SALES", "Sales:" or "Sales" over a rule. */
function headingLevel(line: Line, next: Line | undefined): number | undefined {
  const marks = /^#{1,6}(?=\s)/.exec(line.text)
  if (marks) return marks[0].length
  const text = line.text.trim()
  if (line.cut < CUT.paragraph || text.length > MAX_HEADING || hasColumns(line)) return undefined
  const isCapitals = /\p{Lu}/u.test(text) && !/\p{Ll}/u.test(text)
  const standsOut = next && (isRule(next) || next.cut >= CUT.paragraph || hasColumns(next))
  return isCapitals || text.endsWith(':') || standsOut ? PLAIN_LEVEL : undefined
}

/** A header names columns with no digit, or lies over the dashes of a Markdown table. */
function headerWith(
  header: number[],
  at: number,
  line: Line,
  previous: Line | undefined,
  next: Line | undefined,
): number[] {
  if (next && isRule(next) && /-:? ?\|/.test(next.text)) return [at]
  const isInTable = previous !== undefined && hasColumns(previous)
  if (hasDigit(line)) return header.length === 0 ? [at] : header
  if (!isInTable || line.cut >= CUT.paragraph)
    return hasDigit(next ?? line) || !isInTable ? [at] : header
  return header.at(-1) === at - 1 && header.length < MAX_HEADER_LINES ? [...header, at] : header
}
