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
export function garblingOf(page: ParsedPage, words: readonly PrintedWord[]): 'none' | 'some' | 'most' {
  const length = sum(words, ({ text }) => text.length)
  const shareOf = (test: (text: string) => boolean) => sum(words, ({ text }) => (test(text) ? text.length : 0)) / length
  const wrong = shareOf((text) => countOf(MEANINGLESS, text) > 2 || MISREAD.test(text))
  const soup = shareOf((text) => /\p{L}/u.test(text) && countOf(SOUP, text.slice(1, -1)) > text.length / 8)
  const bytes = new TextEncoder().encode(page.textItems.map(({ text }) => text.replaceAll(' ', '')).join('')).length
  // The library counts only the text whose font gives it a meaning.
  const unmapped = 1 - (page.complexity?.textLength ?? bytes) / bytes
  // It calls a font garbled for having few vowels, as a column of codes has, so that needs a second sign.
  const hasFewVowels = page.complexity?.isGarbled ?? false
  const unspeakable = hasFewVowels ? shareOf((text) => /^[a-z]{4,}$/i.test(text) && countOf(/[aeiouy]/i, text) < text.length / 4) : 0

  if (wrong > 1 / 3 || (soup > 0.6 && length > 100)) return 'most'
  if (hasFewVowels && Math.max(unmapped, soup, unspeakable) > 0.45) return 'most'
  return wrong > 0 || unmapped > 0.45 || (hasFewVowels && Math.max(unmapped, soup) > 0.2) ? 'some' : 'none'
}
