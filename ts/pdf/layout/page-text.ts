import { type LayoutWord, round } from '../../extract/document.js'
import { isMostlyRightToLeft, type WordPiece } from './bidi.js'
import { cellsOf } from './cells.js'
import { sectionsOf } from './columns.js'
import { columnsOf, lengthOf } from './grid.js'
import { overflowsOf } from './overflow.js'
import { type PageRow, pitchOf, rowsOf } from './rows.js'
import { straighten } from './skew.js'
import { withVerticalLines } from './vertical.js'
import { levelled, type PrintedWord, RIGHT_TO_LEFT, sum } from './word.js'

/** Lines that are further apart than this many of their heights have an empty line between them. */
const PARAGRAPH_PITCH = 1.9
/** Bilingual invoices are laid out for their Hebrew or Arabic readers. */
const RIGHT_TO_LEFT_SHARE = 0.4

/** The way that text runs for each quarter turn. */
const DIRECTIONS = [undefined, 'down', 'left', 'up'] as const

/**
 * Lays out the words of a page as text. Text that is turned another way than most comes after it. `joined`
 * has the numbers that may be two on the page.
 */
export function pageTextOf(
  printed: readonly PrintedWord[],
  isScanned: boolean,
): { text: string; words: LayoutWord[]; joined: PrintedWord[] } {
  let text = ''
  const joined = printed.filter(({ mayHaveRaisedDigit }) => mayHaveRaisedDigit)
  const words: LayoutWord[] = []
  const write = ({ word, before, text: own }: WordPiece) => {
    const { x, y, width, height, turn } = word.printed
    const direction = DIRECTIONS[(turn / 90 + (RIGHT_TO_LEFT.test(own) ? 2 : 0)) % 4]
    const start = text.length + before.length
    text += before + own
    const placed: LayoutWord = {
      start,
      end: text.length,
      x: round(x),
      y: round(y),
      width: round(width),
      height: round(height),
    }
    if (direction) placed.direction = direction
    words.push(placed)
  }

  const all = withVerticalLines(printed)
  const byTurn = [0, 90, 180, 270].map((turn) => all.filter((word) => word.turn === turn))
  const charactersOf = (words: PrintedWord[]) => sum(words, (word) => word.text.length)
  for (const group of byTurn.sort((a, b) => charactersOf(b) - charactersOf(a))) {
    const level = levelled(group)
    if (isScanned) straighten(level)
    const isRightToLeft = isMostlyRightToLeft(
      group.map((word) => word.text).join(''),
      RIGHT_TO_LEFT_SHARE,
    )
    for (const section of sectionsOf(cellsOf(level, isRightToLeft, isScanned))) {
      for (const { pieces } of isScanned ? [] : overflowsOf(section)) {
        for (const { word } of pieces) if (/\d/.test(word.text)) joined.push(word.printed)
      }
      const rows = rowsOf(section)
      const columns = columnsOf(rows)
      for (const [index, row] of rows.entries()) {
        if (text) text += areApart(rows[index - 1], row) ? '\n\n' : '\n'
        let column = 0
        for (const cell of row.cells) {
          const spaces = Math.max((columns.get(cell) ?? 0) - column, column > 0 ? 2 : 0)
          text += ' '.repeat(spaces)
          cell.pieces.forEach(write)
          column += spaces + lengthOf(cell.text)
        }
      }
    }
  }
  for (const word of levelled(all.filter(({ turn }) => turn % 90 !== 0))) {
    write({ word, text: word.text, before: text ? '\n\n' : '' })
  }
  return { text, words, joined }
}

function areApart(above: PageRow | undefined, row: PageRow): boolean {
  if (!above) return true
  // The rows of a table are one paragraph, however well padded.
  const isTable = Math.min(above.cells.length, row.cells.length) > 2
  return pitchOf(above, row) > (isTable ? 2 : 1) * PARAGRAPH_PITCH
}
