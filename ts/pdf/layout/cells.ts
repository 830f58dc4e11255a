// From words to cells: the stretches of a line that have no wide gap in them.
import { inReadingOrder, textOf, type WordPiece } from './bidi.js'
import { areLevel, linesOf, type PageLine } from './lines.js'
import { withSuperscripts } from './raised.js'
import { spaced } from './spaces.js'
import {
  gapOf,
  overlapOf,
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

// Gaps are in heights of the line.
const MAX_SPACE = 0.62
const MAX_SPACE_BETWEEN_RUNS = 0.45
const MAX_JUSTIFIED_SPACE = 1.5

export function cellsOf(
  words: readonly Word[],
  isRightToLeft: boolean,
  isScanned: boolean,
): PageCell[] {
  const runs = runsOf(words, (last, word) => {
    const isNext = word.left > last.left && word.right > last.right && areLevel(last, word)
    return (
      isNext && isInPhrase(last, word) && gapOf(last, word) < MAX_SPACE && !isRuledOff(last, word)
    )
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
      const [end, start] = [last.words.at(-1), run.words[0]] as [Word, Word]
      return !isRuledOff(end, start) && (isNear || isJustified(index) || isTypedSpace(end, start))
    }).map((runs) => {
      const words = withoutDoubles(
        runs.length === 1 ? (runs[0] as WordRun).words : runs.flatMap((run) => run.words),
      )
      // The boxes of OCR hold only ink, so they say nothing of a font's size.
      const pieces = inReadingOrder(
        spaced(isScanned ? words : withSuperscripts(words), isScanned),
        isRightToLeft,
      )
      const text = textOf(pieces)
      const { left, right, middle, size } = spanOf(runs)
      return isRightToLeft
        ? { left: -right, right: -left, middle, size, pieces, text }
        : { left, right, middle, size, pieces, text }
    })
  })
}

/** A gap with no space in it may part two cells, or two words in a file that has no spaces at all. */
function isInPhrase(last: Word, word: Word): boolean {
  const { after } = word.printed
  if (after !== 'gap') return after !== undefined
  const isSpacedOut = last.text.length === 1 && word.text.length === 1
  return isSpacedOut || /^\p{Ll}/u.test(word.text) || /\p{L}[.,;]$/u.test(last.text)
}

/** In a tight table, only a line tells the cells "12" and "150,00" from the number "12 150,00". */
function isRuledOff(last: Word, word: Word): boolean {
  const gap = word.left - last.right
  return gap > 0.05 * word.size && (word.printed.toRule ?? Infinity) < gap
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
