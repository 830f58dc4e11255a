// From the order in which words stand on a line to the order in which they are read.
import { countOf, RIGHT_TO_LEFT, runsOf, type Word } from './word.js'

/** A word as it goes into a page's text, with what stands between it and the word before. */
export interface WordPiece {
  word: Word
  text: string
  before: string
}

type Kind = 'rightToLeft' | 'leftToRight' | 'number' | 'neutral'

const BRACKETS = '()[]{}'

export function textOf(pieces: readonly WordPiece[]): string {
  return pieces.reduce((whole, { before, text }) => whole + before + text, '')
}

export function isMostlyRightToLeft(text: string, share = 0.5): boolean {
  return RIGHT_TO_LEFT.test(text) && countOf(RIGHT_TO_LEFT, text) > share * countOf(/\p{L}/u, text)
}

function kindOf({ text }: WordPiece): Kind {
  if (RIGHT_TO_LEFT.test(text)) return 'rightToLeft'
  if (/\p{L}/u.test(text)) return 'leftToRight'
  return /\p{N}/u.test(text) ? 'number' : 'neutral'
}

/** Reorders the pieces of a cell, which are given from left to right. */
export function inReadingOrder(pieces: WordPiece[], isPageRightToLeft: boolean): WordPiece[] {
  if (!pieces.some(({ text }) => RIGHT_TO_LEFT.test(text))) return withAmountsEnclosed(pieces)
  const hasLatinEnds = [pieces[0], pieces.at(-1)].every(
    (piece) => piece && kindOf(piece) === 'leftToRight',
  )
  if (isPageRightToLeft || (isMostlyRightToLeft(textOf(pieces)) && !hasLatinEnds)) {
    return withBrackets(reversed(islandsOf(pieces, 'leftToRight')))
  }
  return islandsOf(pieces, 'rightToLeft').flatMap((island) => {
    if (island.length === 1) return island
    const inOrder = reversed(island.map((piece) => [piece]))
    return withBrackets(withFirst(inOrder, (island[0] as WordPiece).before))
  })
}

/**
 * Groups each phrase that runs against its line, and leaves every other piece alone. A Latin phrase
 * takes the numbers after it, as in "Office 365".
 */
function islandsOf(pieces: WordPiece[], kind: Kind): WordPiece[][] {
  const isInside = pieces.map(() => false)
  let last = -1
  for (const [index, piece] of pieces.entries()) {
    const own = kindOf(piece)
    // In "A-101 ,12" the comma has come after the number.
    const follows = last >= 0 && (index === last + 1 || piece.before !== '')
    if (own === kind || (own === 'number' && kind === 'leftToRight' && follows)) {
      if (last >= 0) isInside.fill(true, last + 1, index + 1)
      last = index
    } else if (own !== 'number' && own !== 'neutral') last = -1
    // A number may come in pieces, as "1,2" and "50".
    else if (own === 'number' && !piece.before && index > 0) {
      isInside[index] = kindOf(pieces[index - 1] as WordPiece) === 'number'
    }
  }
  return runsOf(pieces, (_last, _piece, index) => isInside[index] === true)
}

function reversed(groups: WordPiece[][]): WordPiece[] {
  return groups
    .map((group, index) => withFirst(group, groups[index + 1]?.[0]?.before ?? ''))
    .reverse()
    .flat()
}

function withFirst([first, ...rest]: WordPiece[], before: string): WordPiece[] {
  return first ? [{ ...first, before }, ...rest] : []
}

/** In a right-to-left table, "(45.00)" is stored with its brackets mirrored, as ")45.00(". */
function withAmountsEnclosed(pieces: WordPiece[]): WordPiece[] {
  if (!pieces.some(({ text }) => text.includes(')'))) return pieces
  const whole = textOf(pieces)
  // In "(1)2(3)" and "a)2(b)" the brackets are right.
  if (!/^[^()]*(?<![\p{L}\p{N}])\)[^()]*\([^()]*$/u.test(whole) || !/\p{N}/u.test(whole))
    return pieces
  const mirrored = (bracket: string) => (bracket === '(' ? ')' : '(')
  return pieces.map((piece) => ({ ...piece, text: piece.text.replace(/[()]/g, mirrored) }))
}

/** Files store a mirrored bracket as either of the pair, so its neighbours must say which it is. */
function withBrackets(pieces: WordPiece[]): WordPiece[] {
  let isOpen = false
  return pieces.map((piece, index) => {
    const at = piece.text.length === 1 ? BRACKETS.indexOf(piece.text) : -1
    const isFirstInside = isOpen && BRACKETS.includes(pieces[index - 1]?.text ?? ' ')
    if (at < 0) return isFirstInside ? { ...piece, before: '' } : piece
    const next = pieces[index + 1]
    const touchesLast = index > 0 && !piece.before
    const touchesNext = !!next && !next.before && kindOf(next) !== 'neutral'
    isOpen = touchesLast === touchesNext ? !isOpen : touchesNext
    const text = BRACKETS.charAt(at - (at % 2) + Number(!isOpen))
    return { ...piece, text, before: isOpen ? piece.before : '' }
  })
}
