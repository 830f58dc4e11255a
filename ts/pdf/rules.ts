// The upright lines of a table, which part its cells however close they stand.

import type { ParsedPage, VectorLine } from '@llamaindex/liteparse-wasm'
import { indexAt } from '../data/lists.js'
import type { PrintedWord } from './layout/word.js'

/** In points. A line is often drawn as a thin, filled rectangle. */
const MAX_THICKNESS = 2.5

/** Tells each level word how far before it a line is, if that is less than its height. */
export function withRules(words: PrintedWord[], { vectorGraphics }: ParsedPage): PrintedWord[] {
  const lines = (vectorGraphics?.lines ?? [])
    .filter(({ x1, x2 }) => Math.abs(x1 - x2) < 0.5)
    .sort((a, b) => a.x1 - b.x1)
  if (lines.length === 0) return words
  const places = lines.map(({ x1 }) => x1)
  for (const word of words) {
    if (word.turn !== 0) continue
    const { x, y, height } = word
    let edge: number | undefined
    for (let index = indexAt(places, x); index >= 0; index--) {
      const { x1, y1, y2, stroke } = lines[index] as VectorLine
      if (x1 > x || x - x1 > height) break
      if (Math.min(y1, y2) > y + 0.25 * height || Math.max(y1, y2) < y + 0.75 * height) continue
      // The one edge of a highlight is no line.
      if (stroke || (edge !== undefined && edge > x1 && edge - x1 < MAX_THICKNESS)) {
        word.toRule = x - (stroke ? x1 : (x1 + (edge ?? x1)) / 2)
        break
      }
      edge = x1
    }
  }
  return words
}
