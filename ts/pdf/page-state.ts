import type { ParsedPage } from '@llamaindex/liteparse-wasm'
import { garblingOf } from './garbling.js'
import { type PrintedWord, sum } from './layout/word.js'

/**
 * - `read`: its text is all that it says.
 * - `partly`: it has text, and something that may be more text.
 * - `scan`, `garbled`: only OCR can read it.
 * - `textless`: it has no text and no picture. It may still have a drawing.
 */
export type PageState = 'read' | 'partly' | 'scan' | 'garbled' | 'textless'

/** About two lines: a title or a caption, and not the page's matter. */
const FEW_CHARACTERS = 120
/** A scanner or a mail room stamps its line within this share of the page's top or bottom. */
const MARGIN = 0.1

/** The share of a page that pictures cover. */
export function picturedShareOf({ complexity }: ParsedPage): number {
  return complexity?.fullPageImage ? 1 : (complexity?.imageCoverage ?? 0)
}

/** The share that pictures and drawn shapes cover, either of which may be writing. */
export function drawnShareOf(page: ParsedPage): number {
  const { uncoveredVectorArea = 0, pageArea = 1 } = page.complexity ?? {}
  return picturedShareOf(page) + uncoveredVectorArea / pageArea
}

export function stateOf(page: ParsedPage, words: readonly PrintedWord[]): PageState {
  const { uncoveredVectorArea = 0, pageArea = 1 } = page.complexity ?? {}
  const pictured = picturedShareOf(page)
  const length = sum(words, ({ text }) => text.length)
  if (length === 0) return pictured > 0 ? 'scan' : 'textless'

  const garbling = garblingOf(page, words)
  if (garbling === 'most') return 'garbled'

  const isInMargin = ({ y, height }: PrintedWord) =>
    y + height < MARGIN * page.height || y > (1 - MARGIN) * page.height
  if (pictured > 0.4 && words.every(isInMargin)) return 'scan'
  const isMostlyDrawn = pictured > 0.25 || uncoveredVectorArea > 0.02 * pageArea
  const inBody = sum(words, (word) => (isInMargin(word) ? 0 : word.text.length))
  return garbling === 'some' || (isMostlyDrawn && inBody < FEW_CHARACTERS) ? 'partly' : 'read'
}
