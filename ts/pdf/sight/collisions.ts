// Two texts in one place that are drawn glyph by glyph. The library drops nothing of them, even in a
// tilted copy: it shuffles them into one word, so that "paid" over "open" becomes "oppaeidn".
import { runsOf } from '../layout/word.js'
import { offsetOf, type ShownText } from './drawing.js'
import type { Mark } from './marks.js'

/** The characters of two texts that lie on each other. */
export type Collision = [string, string]

/** Texts that follow each other on a line. Its places are in points, along and across that line. */
interface Phrase {
  characters: string
  size: number
  across: number
  start: number
  /** It reaches at least this far. */
  end: number
}

/** In ems: the width of a narrow glyph and of a wide one such as ض. */
const [NARROW, WIDE] = [0.25, 1.6]
/** In ems. An accent overlaps its letter by less, and another line is further off. */
const [MIN_OVERLAP, SAME_LINE] = [0.5, 0.3]
/** A phrase is held against this many before it, which keeps a crowded page quick. */
const NEIGHBOURS = 4

/** `characters` has those of each text. */
export function collisionsOf(texts: ShownText[], characters: readonly string[]): Collision[] {
  const phrases = phrasesOf(texts, characters).sort((a, b) => a.across - b.across)
  const areLevel = (a: Phrase, b: Phrase) => Math.abs(a.across - b.across) < SAME_LINE * a.size
  const collisions: Collision[] = []
  for (const line of runsOf(phrases, areLevel)) {
    line.sort((a, b) => a.start - b.start)
    for (const [at, phrase] of line.entries()) {
      for (let before = Math.max(at - NEIGHBOURS, 0); before < at; before++) {
        const other = line[before] as Phrase
        const overlap = Math.min(other.end, phrase.end) - phrase.start
        if (overlap > MIN_OVERLAP * phrase.size && areLevel(phrase, other)) {
          collisions.push([other.characters, phrase.characters])
        }
      }
    }
  }
  return collisions
}

function phrasesOf(texts: ShownText[], characters: readonly string[]): Phrase[] {
  const phrases: Phrase[] = []
  let last: ShownText | undefined
  let length = 0
  for (const [at, text] of texts.entries()) {
    const own = characters[at]
    if (!own) continue
    const [a, b, , , x, y] = text.matrix
    const size = Math.hypot(a, b)
    const start = (x * a + y * b) / size
    const [along, across] = last ? offsetOf(last, text) : [-1, 0]
    const goesOn = along >= 0 && along < WIDE * length && Math.abs(across) < SAME_LINE
    if (!goesOn)
      phrases.push({ characters: '', size, across: (y * a - x * b) / size, start, end: 0 })
    // A text with no move before it goes on from the end of the last one.
    length = own.length + (goesOn && along === 0 ? length : 0)
    const phrase = phrases.at(-1) as Phrase
    phrase.characters += own
    phrase.end = start + NARROW * length * size
    last = text
  }
  return phrases
}

/** The words that the page draws nowhere, and that have letters from both texts of a collision. */
export function shuffledOf(
  marks: readonly Mark[],
  drawn: string,
  collisions: readonly Collision[],
): Mark[] {
  if (collisions.length === 0) return []
  const lettersOf = (text: string) => text.normalize('NFKC').replace(/[^\p{L}\p{N}]/gu, '')
  const page = lettersOf(drawn)
  const pairs = collisions.map((pair) => pair.map(lettersOf))
  return marks.filter(({ text }) => {
    const letters = [...lettersOf(text)]
    const isMadeOf = (pair: string[]) =>
      letters.every((letter) => pair.some((own) => own.includes(letter))) &&
      pair.every((own) => letters.some((letter) => own.includes(letter)))
    // Hebrew and Arabic are drawn from the last letter to the first.
    const isDrawn = () =>
      [letters, [...letters].reverse()].some((way) => page.includes(way.join('')))
    return pairs.some(isMadeOf) && !isDrawn()
  })
}
