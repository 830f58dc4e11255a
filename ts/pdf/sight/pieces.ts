// What a tilted copy of a page tells of the text that the library dropped.
import type { ParsedPage } from '@llamaindex/liteparse-wasm'
import type { Rectangle } from '../layout/word.js'
import { bodyOf, type Mark, type MarkIndex, marksOf, sharedHeightOf, tiltOf } from './marks.js'
import { TILT, ZOOM } from './tilted-copy.js'

/** Scripts whose letters come in the order in which they stand, from left to right. */
const PLAIN_LETTERS =
  /[\d\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Han}\p{sc=Hangul}\u3041-\u30fa]/gu
/** The library may turn these round, or move them within their word. */
const OTHER_LETTERS = new RegExp(`(?!${PLAIN_LETTERS.source})[\\p{L}\\p{Nd}]`, 'gu')

/**
 * The pieces of a tilted page's text, at their places among the level page's marks.
 * Nothing if most are not on a mark, which means that the copy has failed.
 */
export function piecesOf(
  tilted: ParsedPage,
  page: ParsedPage,
  marks: MarkIndex,
): Mark[] | undefined {
  const angle = (TILT * Math.PI) / 180
  const [cos, sin] = [Math.cos(angle) / ZOOM, Math.sin(angle) / ZOOM]
  const level = tilted.textItems.filter((item) => Math.abs(tiltOf(item) - TILT) < 1)
  const pieces = level.flatMap(marksOf).map((mark): Mark => {
    const [right, down] = [
      mark.x + (mark.width - tilted.width) / 2,
      mark.y + (mark.height - tilted.height) / 2,
    ]
    const width = (mark.width * cos - mark.height * sin) / Math.cos(2 * angle)
    const height = (mark.height * cos - mark.width * sin) / Math.cos(2 * angle)
    const x = right * cos - down * sin + (page.width - width) / 2
    const y = right * sin + down * cos + (page.height - height) / 2
    return { ...mark, x, y, width, height, size: mark.size / ZOOM }
  })
  const found = pieces.filter((piece) => marks.touching(piece).length > 0)
  return found.length * 2 > pieces.length ? pieces : undefined
}

/** The places of the pieces whose letters the level page lacks there. */
export function droppedOf(pieces: readonly Mark[], marks: MarkIndex): Rectangle[] {
  const lettersOf = (text: string) => text.normalize('NFKC').match(PLAIN_LETTERS) ?? []
  return pieces.filter((piece) => {
    const there = marks.touching(bodyOf(piece))
    if (there.some(({ text }) => text.includes(piece.text))) return false
    const near = marks.touching(piece).sort((a, b) => a.x - b.x)
    const kept = near.flatMap(({ text }) => lettersOf(text))
    if (lacksOtherLetters(piece, marks)) return true
    let next = 0
    return lettersOf(piece.text).some((letter) => {
      next = kept.indexOf(letter, next) + 1
      return next === 0
    })
  })
}

/** The box of a word in Arabic may hold only some of its letters, so its neighbours count too. */
function lacksOtherLetters(piece: Mark, marks: MarkIndex): boolean {
  const lettersOf = (text: string) => text.normalize('NFKC').match(OTHER_LETTERS) ?? []
  const letters = lettersOf(piece.text)
  if (letters.length === 0) return false
  const { x, y, width, height, size } = piece
  const kept = marks
    .between(y - 2 * size, y + height + 2 * size, x - size, x + width + size)
    .filter((mark) => sharedHeightOf(mark, bodyOf(piece)) > 0)
    .flatMap(({ text }) => lettersOf(text))
  return letters.some((letter) => {
    const at = kept.indexOf(letter)
    if (at >= 0) kept.splice(at, 1)
    return at < 0
  })
}
