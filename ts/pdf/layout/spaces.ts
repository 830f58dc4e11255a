// Which of a cell's words have a space between them.
import type { WordPiece } from './bidi.js'
import { gapOf, median, most, RIGHT_TO_LEFT, runsOf, UNSPACED, type Word, widthOf } from './word.js'

/** In spaced-out text, the gap between words is this much wider than that between letters. */
const WORD_GAP = 0.15

/** Puts a space wherever the page shows one. */
export function spaced(words: Word[], isScanned: boolean): WordPiece[] {
  const isLetterByLetter = words.filter(({ text }) => text.length === 1).length > 0.6 * words.length
  const tracking = isScanned ? Infinity : trackingOf(words)
  const pieces = words.map((word, index) => {
    const last = words[index - 1]
    const before = last && !areJoined(last, word, isLetterByLetter, tracking) ? ' ' : ''
    return { word, text: word.text, before }
  })
  if (isOneAmountInSlots(words)) for (const piece of pieces) piece.before = ''
  if (pieces.length > 2) {
    closeUpNumbers(pieces)
    closeUpLetters(pieces)
  }
  return pieces
}

const areUnspaced = (last: Word, word: Word) =>
  UNSPACED.test(last.text.slice(-1)) && UNSPACED.test(word.text.charAt(0))

/** The usual gap between Chinese or Japanese characters, which a heading may spread out. */
function trackingOf(words: Word[]): number {
  if (words.length === 1) return 0
  const gaps = words.flatMap((word, index) => {
    if (!UNSPACED.test(word.text)) return []
    const last = words[index - 1]
    const within: number[] = Array(word.text.length - 1).fill(0)
    return last && areUnspaced(last, word) ? [...within, gapOf(last, word)] : within
  })
  // Of two gaps, the lesser is the usual one.
  return -median(gaps.map((gap) => -gap))
}

function areJoined(last: Word, word: Word, isLetterByLetter: boolean, tracking: number): boolean {
  const gap = gapOf(last, word)
  const after = word.previous === last ? word.printed.after : undefined
  if (after === 'nothing') return true
  if (areUnspaced(last, word)) {
    const isSingle = last.text.length === 1 || word.text.length === 1
    return gap < 0.2 || (isSingle && gap < tracking + WORD_GAP)
  }
  if (UNSPACED.test(last.text.slice(-1) + word.text.charAt(0))) return gap > -0.12 && gap < 0.13
  if (!after || isLetterByLetter) return gap > -0.12 && gap < 0.1
  // An italic f, or the tail of an Arabic letter, may reach across a whole space. Alef and dal have none.
  if (/f$/.test(last.text) || /^[fj]/.test(word.text)) return false
  if (last.text.length > 1 && word.text.length > 1 && RIGHT_TO_LEFT.test(last.text)) {
    return /[اأإآدذ]$/.test(word.text) && gap > 0 && gap < 0.1
  }
  // The PDF library also sees a space where the font changes in a word.
  return gap > -0.12 && gap < 0.04
}

/**
 * Where each character is drawn in a slot of one width, a point leaves a gap: "1100. 00". The file has no
 * space there, as it has in "12, 15".
 */
function isOneAmountInSlots(words: Word[]): boolean {
  if (words.length === 1 || words.some(({ printed }) => printed.after === 'space')) return false
  const text = words.map((word) => word.text).join(' ')
  if (!/^\P{N}?\d+([.,] \d{3})*[.,] \d{2,3}\P{N}?$/u.test(text)) return false
  const end = words.at(-1) as Word
  const slot = widthOf(end) / end.text.length
  return words.slice(0, -1).every(({ left, text }, index) => {
    const own = ((words[index + 1] as Word).left - left) / text.length
    return Math.abs(own - slot) < 0.15 * slot
  })
}

/** Some spaced-out characters in words: each word's pieces are as close as any two of them are. */
function wordsAmong(pieces: WordPiece[]): WordPiece[][] {
  const gapAt = (index: number) =>
    gapOf((pieces[index - 1] as WordPiece).word, (pieces[index] as WordPiece).word)
  const least = -most([...pieces.keys()].slice(1), (index) => -gapAt(index))
  return runsOf(pieces, (_last, _piece, index) => gapAt(index) < least + WORD_GAP)
}

function closeUp(words: WordPiece[][]): void {
  for (const piece of words.flatMap((word) => word.slice(1))) piece.before = ''
}

/** "F I N A L  N O T I C E" is two words. */
function closeUpLetters(pieces: WordPiece[]): void {
  const isLetter = ({ text }: WordPiece) => /^\P{N}$/u.test(text)
  for (const letters of runsOf(pieces, (a, b) => isLetter(a) && isLetter(b))) {
    if (letters.length >= 5) closeUp(wordsAmong(letters))
  }
}

/**
 * Single digits may be the cells of a narrow table, but not with a point between them, as in "1 7 . 5 0".
 * The characters beside such a number are spaced out too.
 */
function closeUpNumbers(pieces: WordPiece[]): void {
  // Kerning keeps a pair such as "TA" together.
  const isShort = ({ text }: WordPiece) => /^(.|\p{Lu}\p{L}|11)$/u.test(text)
  for (const run of runsOf(pieces, (a, b) => isShort(a) && isShort(b) && b.before !== '')) {
    if (run.length < 4) continue
    const words = wordsAmong(run)
    const isNumber = (word: WordPiece[]) => /\d[.,]\d\d/.test(word.map(({ text }) => text).join(''))
    if (words.some(isNumber)) closeUp(words)
  }
}
