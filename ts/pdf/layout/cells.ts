// From words to cells: the stretches of a line that have no wide gap in them.
import { inReadingOrder, textOf, type WordPiece } from './bidi.js'
import { areLevel, linesOf, type PageLine } from './lines.js'
import {
  overlapOf,
  RIGHT_TO_LEFT,
  runsOf,
  type Stretch,
  spanOf,
  UNSPACED,
  type Word,
  widthOf,
} from './word.js'

/** On a right-to-left page, `left` and `right` are mirrored, so that a line always starts at the left. */
export interface PageCell extends Stretch {
  pieces: WordPiece[]
  text: string
}

export type CellLines = PageLine<PageCell>[]

/** Words that were printed one after the other. */
interface WordRun extends Stretch {
  words: Word[]
}

// Gaps are in heights of the line. A space is about 0.2 of that.
const MAX_SPACE = 0.62
const MAX_SPACE_BETWEEN_RUNS = 0.45
const MAX_JUSTIFIED_SPACE = 1.5

const gapOf = (a: Stretch, b: Stretch) => -overlapOf(a, b) / Math.max(a.size, b.size)

export function cellsOf(words: readonly Word[], isRightToLeft: boolean): PageCell[] {
  const runs = runsOf(words, (last, word) => {
    const isNext = word.left > last.left && word.right > last.right && areLevel(last, word)
    return isNext && word.printed.after !== undefined && gapOf(last, word) < MAX_SPACE
  }).map((words): WordRun => {
    const { left, right, middle, size } = spanOf(words)
    return { left, right, middle, size, words }
  })

  return linesOf(runs).flatMap(({ items }) => {
    const gaps = items.map((run, index) => gapOf(items[index - 1] ?? run, run))
    const isJustified = (index: number) => {
      const [gap = 0, text = ''] = [gaps[index], items[index]?.words[0]?.text]
      const isEven = (other: number) => Math.abs((gaps[other] ?? 0) - gap) < 0.03
      return (
        gap < MAX_JUSTIFIED_SPACE &&
        /^\p{Ll}/u.test(text) &&
        (isEven(index - 1) || isEven(index + 1))
      )
    }
    return runsOf(items, (last, run, index) => {
      const isNear = (gaps[index] ?? 0) < MAX_SPACE_BETWEEN_RUNS
      return (
        isNear ||
        isJustified(index) ||
        isTypedSpace(last.words.at(-1) as Word, run.words[0] as Word)
      )
    }).map((runs) => {
      const words = withoutDoubles(
        runs.length === 1 ? (runs[0] as WordRun).words : runs.flatMap((run) => run.words),
      )
      const pieces = inReadingOrder(spaced(words), isRightToLeft)
      const text = textOf(pieces)
      const { left, right, middle, size } = spanOf(runs)
      return isRightToLeft
        ? { left: -right, right: -left, middle, size, pieces, text }
        : { left, right, middle, size, pieces, text }
    })
  })
}

/** In a typewriter's font a space is as wide as each letter. Digits are all of one width in any font. */
function isTypedSpace(last: Word, word: Word): boolean {
  const gap = word.left - last.right
  const fits = (other: Word) => Math.abs(widthOf(other) / other.text.length - gap) < 0.08 * gap
  return (
    fits(last) && fits(word) && /\p{L}/u.test(last.text + word.text) && !UNSPACED.test(word.text)
  )
}

/** Some programs make text bold by printing it again, a hair to the side. */
function withoutDoubles(words: Word[]): Word[] {
  if (words.length === 1) return words
  const lastByText = new Map<string, Word>()
  return words.filter((word) => {
    const same = lastByText.get(word.text)
    lastByText.set(word.text, word)
    return !same || overlapOf(same, word) < 0.7 * widthOf(word)
  })
}

/** Puts a space wherever the page shows one. */
function spaced(words: Word[]): WordPiece[] {
  const isLetterByLetter = words.filter(({ text }) => text.length === 1).length > 0.6 * words.length
  const pieces = words.map((word, index) => {
    const last = words[index - 1]
    return {
      word,
      text: word.text,
      before: last && !areJoined(last, word, isLetterByLetter) ? ' ' : '',
    }
  })
  if (pieces.length < 5) return pieces
  // "F I N A L  N O T I C E" is two words. Single digits may be the cells of a narrow table.
  const isLetter = ({ text }: WordPiece) => /^\P{N}$/u.test(text)
  for (const letters of runsOf(pieces, (a, b) => isLetter(a) && isLetter(b))) {
    if (letters.length < 5) continue
    const gaps = letters
      .slice(1)
      .map(({ word }, index) => gapOf((letters[index] as WordPiece).word, word))
    const least = gaps.reduce((a, b) => Math.min(a, b))
    for (const [index, gap] of gaps.entries()) {
      if (gap < least + 0.15) (letters[index + 1] as WordPiece).before = ''
    }
  }
  return pieces
}

function areJoined(last: Word, word: Word, isLetterByLetter: boolean): boolean {
  const gap = gapOf(last, word)
  const after = word.previous === last ? word.printed.after : undefined
  if (after === 'nothing') return true
  if (UNSPACED.test(last.text.slice(-1)) && UNSPACED.test(word.text.charAt(0))) {
    return gap < 0.2 || last.text.length === 1 || word.text.length === 1
  }
  if (!after || isLetterByLetter) return gap > -0.12 && gap < 0.1
  // An italic f, or the tail of an Arabic letter, may reach across a whole space.
  if (/f$/.test(last.text) || /^[fj]/.test(word.text)) return false
  if (last.text.length > 1 && word.text.length > 1 && RIGHT_TO_LEFT.test(last.text)) return false
  // The PDF library also sees a space where the font changes in a word.
  return gap > -0.12 && gap < 0.04
}
