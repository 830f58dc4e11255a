// A footnote's mark or raised cents must not become digits of the number beside them.
import { emOf, runsOf, type Word, widthOf } from './word.js'

const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹'
/** As in "3", "1,2" and "4)". */
const MARK = /^[\d,()*]+$/

export function asSuperscript(text: string): string {
  return text.replace(/\d/g, (digit) => SUPERSCRIPTS.charAt(+digit))
}

/** The words of a cell, with each small, raised digit as a superscript: "250³", and not "2503". */
export function withSuperscripts(words: Word[]): Word[] {
  if (words.length === 1) return words
  const runs = runsOf(
    words,
    (a, b) =>
      MARK.test(a.text) && MARK.test(b.text) && Math.abs(a.middle - b.middle) < 0.05 * a.size,
  )
  for (const [index, run] of runs.entries()) {
    const [first, last] = [run[0], run.at(-1)] as [Word, Word]
    if (!MARK.test(first.text)) continue
    if (!isRaised(first, runs[index - 1]?.at(-1)) && !isRaised(last, runs[index + 1]?.[0])) continue
    for (const word of run) word.text = asSuperscript(word.text)
  }
  return words
}

function isRaised(word: Word, base: Word | undefined): boolean {
  if (!base) return false
  const gap = Math.max(word.left - base.right, base.left - word.right)
  const [own, full] = [thicknessOf(word), thicknessOf(base)]
  const isNear = gap < (/\d/.test(base.text) ? 0.45 : 0.1) * full
  const [rise, shrink] = [(base.middle - word.middle) / full, (1 - own / full) / 2]
  const emOfWord = (word: Word) => emOf([{ text: word.text, length: widthOf(word) }])
  // In a font with a short box, digits of full size also have a higher foot.
  const standsOut = rise - shrink > 0.05 || emOfWord(word) < 0.9 * emOfWord(base)
  return isNear && own < 0.9 * full && rise + shrink > 0.25 && standsOut
}

function thicknessOf({ printed: { turn, width, height } }: Word): number {
  return turn % 180 === 0 ? height : width
}
