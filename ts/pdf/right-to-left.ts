// The PDF library turns each run of Hebrew or Arabic letters round by itself, and not always. This
// makes pieces that stand from left to right, each with its own letters in reading order.
import type { TextItem } from '@llamaindex/liteparse-wasm'
import { advanceOf } from '../extract/document.js'
import { type PrintedWord, RIGHT_TO_LEFT, sum } from './layout/word.js'

const LETTERS = '(?:(?=[\\p{L}\\p{M}])[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc])+'
const OTHER = '(?:(?![\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc])[\\p{L}\\p{M}]|\\p{N})+'
/** A run of right-to-left letters, a Latin word or a number with its signs, or any other character. */
const PIECES = new RegExp(
  `${LETTERS}|[-+#\\p{Sc}]?${OTHER}(?:[-.,:/_@&'+٫٬]+${OTHER})*[%\\p{Sc}]?|.`,
  'gu',
)
/** The runs that the library keeps whole: of either kind of letter, of digits and their marks, or of the rest. */
const RUNS = new RegExp(
  `${LETTERS}|\\p{L}+|[\\p{N}\\p{Sc}.,:/+%#-]+|[^\\p{L}\\p{N}\\p{Sc}.,:/+%#-]+`,
  'gu',
)

const ARABIC = /^\p{sc=Arabic}/u
/** Letters that are written only at the end of a word. */
const FINAL = /[ךםןףץةى]/
/** Arabic letters that do not join the next one. */
const UNJOINED = /[اأإآدذرزژوؤةء]/

/** The code of the glyph of each character of an item. One that was put together from several lacks some. */
export function codesOf({ text, charCodes = [] }: TextItem): number[] {
  return charCodes.length < text.length ? [] : charCodes
}

/**
 * In Chromium's files, a letter that stands alone has a code, and a joined one has none. In "بتار" the
 * alef would be joined, so if it has a code, the word is "راتب".
 */
export function wordsLeftBackwards(item: TextItem): string[] {
  if (!RIGHT_TO_LEFT.test(item.text)) return []
  const codes = codesOf(item)
  return [...item.text.matchAll(new RegExp(LETTERS, 'gu'))].flatMap(({ 0: word, index }) => {
    const [before, lone] = [index + word.length - 3, index + word.length - 2]
    const joins = word.length > 2 && !endsAlone(word.slice(0, -1)) && word.at(-3) !== 'ل'
    return joins && codes[before] === 0 && codes[lone] ? word : []
  })
}

/** An item's text, with the two letters that come from one glyph for "لا" put back in their order. */
export function withLigaturesInOrder({ text, charCodes = [] }: TextItem): string {
  const isOneGlyph = (at: number) => !!charCodes[at] && charCodes[at] === charCodes[at + 1]
  return text.replace(/([اأإآ])ل/g, (pair, alef, at) => (isOneGlyph(at) ? `ل${alef}` : pair))
}

/** `items` holds the words of each of the library's items. */
export function inVisualPieces(items: PrintedWord[][], isFromChromium: boolean): PrintedWord[][] {
  const hasLetters = (words: PrintedWord[]) => words.some(({ text }) => RIGHT_TO_LEFT.test(text))
  if (!items.some(hasLetters)) return items
  const isTurned = runsLeftwards(items)
  const pieces = items.map((words) => {
    if (isTurned) return withRunsTurned(words).flatMap(piecesOf)
    return hasLetters(words) ? withMarksPutBack(words).flatMap(piecesOf) : words
  })
  const letters = pieces.flat().filter(({ text }) => RIGHT_TO_LEFT.test(text))
  const count = (at: number) =>
    letters.filter(({ text }) => text.length > 2 && FINAL.test(text.at(at) ?? '')).length
  const areAllBackwards = count(0) > 4 * count(-1)
  // In some fonts no letter is spelt out, and words that end in a joined letter are in order too.
  const joinedEnds = letters.filter(({ text }) => /[ةى]$/.test(text) && !endsAlone(text)).length
  const isSpeltOut = isFromChromium && joinedEnds <= count(0)
  for (const word of letters) {
    const text = word.text.normalize('NFKC')
    const order =
      isSpeltOut && ARABIC.test(text)
        ? orderOf(word, text)
        : { isBackwards: areAllBackwards, isSure: true }
    // Inside a word, one glyph for "لا" comes out as "ال" does.
    const hasEither = order.isBackwards
      ? /ل[اأإآ](?![اوبف]?$)/.test(text)
      : isFromChromium && !isSpeltOut && /(?<!^[اوبف]?)[اأإآ]ل/.test(text)
    word.isGuessed = !order.isSure || hasEither
    // No word has two alefs in a row, or a letter after "ى": each is a glyph for two letters, turned round.
    word.text = (order.isBackwards ? backwardsOf(text) : text)
      .replace(/ا([اأإآ])ل/g, 'ال$1')
      .replace(/ىل$/, 'لى')
      .replace(/^(اهلل|للها)$/, 'الله')
  }
  return pieces
}

/** In a file that asks to be read from right to left, the library also turns the order of the runs round. */
function runsLeftwards(items: PrintedWord[][]): boolean {
  const steps = items.flatMap((words) =>
    words.slice(1).map((word, index) => Math.sign(word.x - (words[index] as PrintedWord).x)),
  )
  return sum(steps, (step) => step) < 0
}

function withRunsTurned(words: PrintedWord[]): PrintedWord[] {
  const turned = words.map((word) => ({
    ...word,
    text: word.text.match(RUNS)?.reverse().join('') ?? '',
  }))
  // Only their boxes still show which words have a space between them.
  return turned.sort((a, b) => a.x - b.x).map((word) => ({ ...word, after: undefined }))
}

/**
 * A bracket and the space beside it are turned round together, which hands the bracket to the wrong
 * word. That word's box then takes in the space, and touches its neighbour's.
 */
function withMarksPutBack(words: PrintedWord[]): PrintedWord[] {
  for (const [index, word] of words.entries()) {
    const last = words[index - 1]
    if (!last || !word.after || Math.abs(word.x - last.x - last.width) > 0.05 * word.height)
      continue
    const [, letters = '', trailing = ''] = /^(.*\p{L})([()[\]"'«»]*)$/u.exec(last.text) ?? []
    const [, leading = '', rest = ''] = /^([()[\]"'«»]*)(.+)$/u.exec(word.text) ?? []
    if (!RIGHT_TO_LEFT.test(letters.slice(-1)) || !(trailing || leading)) continue
    const shift = (trailing ? -1 : 1) * advanceOf(trailing || leading) * (word.em ?? 0)
    const space = 0.25 * (word.em ?? 0)
    const [lastEnd, start] = trailing
      ? [word.x + shift - space, word.x + shift]
      : [word.x + shift, word.x + shift + space]
    Object.assign(last, { text: letters + leading, width: Math.max(lastEnd - last.x, 0.1) })
    Object.assign(word, {
      text: trailing + rest,
      after: 'space',
      x: start,
      width: Math.max(word.x + word.width - start, 0.1),
    })
  }
  return words
}

function piecesOf(word: PrintedWord): PrintedWord[] {
  // In "ב-12" the hyphen stands to the right of the number, and in "12-ב" it is not a minus sign.
  const texts = (word.text.match(PIECES) ?? []).flatMap((text, index) =>
    index > 0 && /^-./.test(text) ? ['-', text.slice(1)] : text,
  )
  const scale = word.width / (advanceOf(word.text) || 1)
  let x = word.x
  return texts.map((text, index) => {
    const width = advanceOf(text) * scale
    x += width
    return { ...word, text, x: x - width, width, after: index > 0 ? 'nothing' : word.after }
  })
}

/**
 * Chromium spells out each Arabic letter that is joined to another. The library leaves a word backwards
 * if its last letter is spelt out, so a word is in order only if that letter stands alone. It gives such
 * a letter a box of the line's height, and the others boxes of their ink.
 */
function orderOf(
  { height, lineHeight = height, isBackwards }: PrintedWord,
  text: string,
): { isBackwards: boolean; isSure: boolean } {
  const forwards = text.replace(/\p{M}/gu, '')
  const backwards = backwardsOf(forwards)
  if (height < 0.9 * lineHeight || !endsAlone(forwards) || /ل[اأإآ]ا$/.test(forwards)) {
    return { isBackwards: true, isSure: true }
  }
  const hasLoneLetter = new RegExp(`(^|${UNJOINED.source})${UNJOINED.source}`).test(backwards)
  if (endsAlone(backwards) || !hasLoneLetter) return { isBackwards: false, isSure: true }
  if (isBackwards) return { isBackwards, isSure: true }
  // Either may be so, as with "راتب" and "بتار", unless one of them cannot be a word.
  const isImpossible = (word: string) => /^[ةىءئؤ]|[ةى].|اا/.test(word)
  const isSure = isImpossible(forwards) !== isImpossible(backwards) || /^[وبلف]?ال/.test(forwards)
  const looksRight = /^[وبلف]?ال|^[مأإ]|(ات|[او][ردن])$/.test(forwards)
  return { isBackwards: isImpossible(forwards) || !(isImpossible(backwards) || looksRight), isSure }
}

function endsAlone(word: string): boolean {
  return word.length < 2 || UNJOINED.test(word.at(-2) ?? '') || word.endsWith('ء')
}

function backwardsOf(text: string): string {
  return [...text].reverse().join('')
}
