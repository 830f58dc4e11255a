// Finds text that stands side by side and is read one side after the other. A table is read by rows.
import { indexAt } from '../../data/lists.js'
import type { CellLines, PageCell } from './cells.js'
import { linesOf, type PageLine } from './lines.js'
import { median, most, runsOf, widthOf } from './word.js'
import { isAmount, isWordy, mayGoOn, startsSmall } from './wording.js'

/** A strip of white space, from the line `first` to the line before `end`. */
interface Gutter {
  left: number
  right: number
  first: number
  end: number
}

const MIN_GUTTER = 0.55
/** In heights of its line: about twenty letters. */
const MIN_PROSE_WIDTH = 8
const MAX_LINES_OF_A_BLOCK = 8
/** Each level of columns within columns costs a pass over its lines. */
const MAX_DEPTH = 8

/** Cuts a page into sections, in reading order. Each is read line by line. */
export function sectionsOf(cells: readonly PageCell[], depth = 0): CellLines[] {
  const lines = linesOf(cells)
  if (depth === MAX_DEPTH) return [lines]
  const splits = guttersOf(lines).flatMap((gutter) => columnsAt(lines, gutter))
  const isTaken = lines.map(() => false)
  const chosen = splits
    .sort((a, b) => b.end - b.first - (a.end - a.first))
    .filter(
      ({ first, end }) =>
        !isTaken.slice(first, end).includes(true) && isTaken.fill(true, first, end),
    )
    .sort((a, b) => a.first - b.first)
  const sections: CellLines[] = []
  let done = 0
  for (const gutter of chosen) {
    sections.push(lines.slice(done, gutter.first))
    for (const side of sidesOf(lines.slice(gutter.first, gutter.end), gutter)) {
      sections.push(...sectionsOf(side.flat(), depth + 1))
    }
    done = gutter.end
  }
  return [...sections, lines.slice(done)].filter((section) => section.length > 0)
}

/** Each strip of white space that runs down three lines or more, with text on both sides. */
function guttersOf(lines: CellLines): Gutter[] {
  const ended: Gutter[] = []
  let open: Gutter[] = []
  for (const [index, { items, size }] of lines.entries()) {
    const next = new Map<string, Gutter>()
    const candidates = [...open, { left: -Infinity, right: Infinity, first: index, end: index }]
    for (const gutter of candidates) {
      let isWhole = false
      for (let at = 0; at <= items.length; at++) {
        const left = Math.max(gutter.left, items[at - 1]?.right ?? -Infinity)
        const right = Math.min(gutter.right, items[at]?.left ?? Infinity)
        if (right - left < MIN_GUTTER * size) continue
        // The right side starts at one edge, while the left may be ragged.
        isWhole ||= gutter.right - right < size
        const key = `${Math.round(left)} ${Math.round(right)}`
        if (!next.has(key)) next.set(key, { left, right, first: gutter.first, end: index + 1 })
      }
      if (!isWhole && !isPartOfAnother(gutter, open)) ended.push(gutter)
    }
    open = [...next.values()]
  }
  return [...ended, ...open.filter((gutter) => !isPartOfAnother(gutter, open))].filter(
    ({ left, right, first, end }) => end - first >= 3 && Number.isFinite(right - left),
  )
}

/** Beside a short line a gutter is wider, which does not make a new one. */
function isPartOfAnother(gutter: Gutter, open: readonly Gutter[]): boolean {
  return open.some(
    ({ left, right, first }) =>
      first < gutter.first && left >= gutter.left && Math.abs(right - gutter.right) < 1,
  )
}

/** For each side of a gutter, the cells of each line that has any there. */
function sidesOf(lines: CellLines, { left }: Gutter): [PageCell[][], PageCell[][]] {
  const side = (isFirst: boolean) =>
    lines
      .map(({ items }) => items.filter((cell) => cell.left < left === isFirst))
      .filter((cells) => cells.length > 0)
  return [side(true), side(false)]
}

/** The stretches of a gutter that part columns, and not the cells of a table. */
function columnsAt(all: CellLines, gutter: Gutter): Gutter[] {
  const lines = all.slice(gutter.first, gutter.end)
  // Amounts belong to the lines that they stand on.
  const hasOnlyAmountsBeyond = ({ items }: PageLine<PageCell>) =>
    items.every((cell) => cell.left < gutter.left || isAmount(cell))
  if (lines.every(hasOnlyAmountsBeyond)) return []
  if (areUnrelated(...sidesOf(lines, gutter))) return [gutter]
  const pitches = lines
    .slice(1)
    .map(({ middle }, index) => middle - (lines[index] as PageLine<PageCell>).middle)
  const pitch = Math.max(
    median(lines.map(({ size }) => size)),
    [...pitches].sort((a, b) => a - b)[pitches.length >> 2] ?? 0,
  )
  const bands = runsOf(lines, (a, b) => b.middle - a.middle < 1.3 * pitch)
  const sides = bands.map((band) => sidesOf(band, gutter))
  const startOf = (index: number) => {
    const [first, second] = sidesOf(bands[index]?.slice(0, 1) ?? [], gutter)
    const isShort = (bands[index]?.length ?? 0) <= MAX_LINES_OF_A_BLOCK
    return (isShort && first.length > 0 && second[0]?.[0]?.left) || Number.NaN
  }
  // In a table, both sides start anew at one height, row after row.
  const isRow = (index: number) =>
    [-1, 1].some((step) => Math.abs(startOf(index) - startOf(index + step)) < 1)

  const found: Gutter[] = []
  let [end, isOpen] = [gutter.first, false]
  for (const [index, [first, second]] of sides.entries()) {
    const band = bands[index] as CellLines
    const above = all[end - 1]
    const isNear = !!above && (band[0] as PageLine<PageCell>).middle - above.middle < 3 * pitch
    const start = end
    end += band.length
    const least = isOpen && isNear ? 1 : 3
    const isProse: boolean =
      !isRow(index) &&
      (hasParagraphBeside(first, second, least) || hasParagraphBeside(second, first, least))
    const isTable = () => band.some(({ items }) => items.length > 2 || items.some(isAmount))
    const goesOn: boolean =
      isOpen && isNear && (isProse || !isTable() || !first.length || !second.length)
    if (goesOn) (found.at(-1) as Gutter).end = end
    else if (isProse || areBlocks(first, second)) found.push({ ...gutter, first: start, end })
    isOpen = goesOn || isProse
  }
  return found
}

/** Whether two long sides keep no step with each other, as two tables side by side. A table's cells do. */
function areUnrelated(first: PageCell[][], second: PageCell[][]): boolean {
  if (Math.min(first.length, second.length) <= MAX_LINES_OF_A_BLOCK) return false
  const hasAmounts = (cells: PageCell[]) => cells.some(isAmount)
  if (second.findIndex(hasAmounts) !== second.findLastIndex(hasAmounts)) return false
  const shareInStep = (side: PageCell[][], other: PageCell[][]) => {
    const middles = other.map((cells) => (cells[0] as PageCell).middle)
    const offsets = side.map((cells) => {
      const { middle, size } = cells[0] as PageCell
      const index = indexAt(middles, middle)
      const [above = 0, below = Infinity] = [middles[index], middles[index + 1]]
      // A cell may be centred beside two lines.
      return (
        Math.min(...[above, below, (above + below) / 2].map((at) => Math.abs(at - middle))) / size
      )
    })
    const usual = median(offsets)
    return (
      offsets.filter((offset) => offset < 0.04 || Math.abs(offset - usual) < 0.01).length /
      side.length
    )
  }
  return Math.max(shareInStep(first, second), shareInStep(second, first)) < 0.6
}

/** Whether a paragraph on one side has at least some lines of the other side beside it. */
function hasParagraphBeside(side: PageCell[][], other: PageCell[][], least: number): boolean {
  if (side.length < 3 || other.length < least) return false
  const widestOf = (cells: PageCell[]) => cells.reduce((a, b) => (widthOf(b) > widthOf(a) ? b : a))
  const lines = side.map(widestOf)
  const width = most(lines, widthOf)
  const isFull = (cell: PageCell) =>
    widthOf(cell) > Math.max(0.7 * width, MIN_PROSE_WIDTH * cell.size) && isWordy(cell)
  const hasAmounts = (index: number) => side[index]?.some(isAmount)
  const paragraphs = runsOf(lines, (last, cell, index) => {
    return isFull(last) && cell.middle - last.middle < 2 * cell.size && !hasAmounts(index - 1)
  })
  return paragraphs.some((paragraph) => {
    const [top, bottom] = [paragraph[0] as PageCell, paragraph.at(-1) as PageCell]
    const rest = paragraph.slice(1)
    if (rest.length < 2 || rest.filter(mayGoOn).length < rest.length / 3) return false
    const beside = other
      .map(widestOf)
      .filter(({ middle, size }) => middle > top.middle - size && middle < bottom.middle + size)
    // Long descriptions that each have their amount are rows, whatever they look like.
    const isLevel = (cell: PageCell) =>
      paragraph.some(({ middle }) => Math.abs(middle - cell.middle) < 0.2 * cell.size)
    const areRows =
      least > 1 && beside.every(isLevel) && beside.filter(isFull).length < beside.length / 2
    return (
      beside.length >= least &&
      !(
        areRows &&
        (startsSmall(top) || !rest.some(startsSmall) || beside.length >= paragraph.length - 1)
      )
    )
  })
}

/** Whether the sides are short blocks of their own, such as an address beside "Date: 1 May". */
function areBlocks(first: PageCell[][], second: PageCell[][]): boolean {
  const isBlock = (side: PageCell[][]) => side.length >= 2 && side.length <= MAX_LINES_OF_A_BLOCK
  if (!isBlock(first) || !isBlock(second)) return false
  const texts = (side: PageCell[][]) => side.map((cells) => cells.map(({ text }) => text).join(' '))
  const isLabelled = (text: string) => /^[^:：]*\p{L}[^:：]*[:：]\s*\S/u.test(text)
  if (texts(second).some((text) => /^[:：]/.test(text))) return false
  const areFields = (side: PageCell[][]) => texts(side).filter(isLabelled).length > side.length / 2
  const isPlain = (side: PageCell[][]) =>
    !areFields(side) &&
    side.every((cells) => cells.length === 1 && !cells.some(isAmount)) &&
    !texts(side)
      .slice(1)
      .some((text) => /[:：]$/.test(text))
  // A name, and further down a postcode.
  const isAddress = (side: PageCell[][]) => {
    const [name = '', ...rest] = texts(side)
    const hasPostcode = (text: string) =>
      /\b(\d{4,6}|\d\d-\d{3}|[A-Z]\d[A-Z\d]? ?\d[A-Z][A-Z\d])\b/.test(text)
    return (
      isPlain(side) &&
      rest.length >= 2 &&
      !/\d/.test(name) &&
      rest.slice(1).some(hasPostcode) &&
      !hasPostcode(rest[0] ?? '')
    )
  }
  if (isAddress(first) && isAddress(second)) return true
  return (isPlain(first) && areFields(second)) || (areFields(first) && isPlain(second))
}
