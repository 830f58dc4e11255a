// A font may not say which letters its glyphs are, or say it wrongly. The page then looks right, and its
// text is nonsense.
import type { ParsedPage } from '@llamaindex/liteparse-wasm'
import { countOf, type PrintedWord, sum } from './layout/word.js'

/** Control codes, private ones and U+FFFD. One or two in a word are bullets, icons or signs of maths. */
const MEANINGLESS = /[\p{Cc}\p{Co}\p{Cn}\ufffd]/u
/** "Счёт" in the wrong code page is "Ñ÷¸ò". A lost Hindi ligature is a Cyrillic letter. */
const MISREAD = /[À-ÿ]{5}|[\u0900-\u0dff][\u0180-\u052f]/
/** As in `H\Y` for "The". Source code has these too, so they count only in bulk. */
const SOUP = /[!-&*;-@[-^`{-~˙]/

/** How much of a page's text is garbled. */
export function garblingOf(
  page: ParsedPage,
  words: readonly PrintedWord[],
): 'none' | 'some' | 'most' {
  const length = sum(words, ({ text }) => text.length)
  const shareOf = (test: (text: string) => boolean) =>
    sum(words, ({ text }) => (test(text) ? text.length : 0)) / length
  const wrong = shareOf((text) => countOf(MEANINGLESS, text) > 2 || MISREAD.test(text))
  const soup = shareOf(
    (text) => countOf(SOUP, text.slice(1, -1)) > text.length / 8 && !/\d\d|^(.)\1*$/.test(text),
  )
  // "WKH KDUERXU" is "the harbour" in a font that shifts the alphabet. Any language has a third of vowels.
  const unaccented = words
    .map(({ text }) => text)
    .join(' ')
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
  const latin = unaccented.match(/(?<!\S)[a-z]{3,}(?=[.,]?(?!\S))/gi)?.join('') ?? ''
  const isShifted = latin.length > Math.max(200, 0.7 * length) && vowelShareOf(latin) < 0.24
  const unmapped = unmappedShareOf(page)
  // The library calls a font garbled for having few vowels, as a column of codes has, so that needs a second sign.
  const suspect = page.complexity?.isGarbled ? Math.max(unmapped, soup) : 0

  if (wrong > 1 / 3 || (soup > 0.6 && length > 100) || isShifted || suspect > 0.45) return 'most'
  const hasGuesses = words.some(({ isGuessed }) => isGuessed)
  return wrong > 0 || hasGuesses || unmapped > 0.45 || suspect > 0.2 ? 'some' : 'none'
}

function vowelShareOf(letters: string): number {
  return countOf(/[aeiouy]/i, letters) / letters.length
}

/** The library counts the bytes of the text whose font gives it a meaning, unless that is short of vowels. */
function unmappedShareOf({ textItems, complexity }: ParsedPage): number {
  const counted = textItems.filter(({ text }) => {
    if (text.length < 10) return true
    const letters = text.replace(/[^a-z]|y/gi, '')
    return letters.length < 10 || vowelShareOf(letters) > 0.2
  })
  const bytes = new TextEncoder().encode(
    counted.map(({ text }) => text.replaceAll(' ', '')).join(''),
  ).length
  return counted.length < textItems.length / 3 ? 0 : 1 - (complexity?.textLength ?? bytes) / bytes
}
