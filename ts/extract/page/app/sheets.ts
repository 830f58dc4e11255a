import type { SourceSpan } from '../../source.js'
import type { Spot } from './findings.js'

/** How a spot is marked. Where spots overlap, a later one of these wins. */
export const TONES = ['placed', 'doubted', 'sibling', 'other', 'current'] as const

export type Tone = (typeof TONES)[number]

/** Gives an element its look and its meaning as the mark of some spots, and returns it. */
export type Marker = <Kind extends Element>(mark: Kind, spots: Spot[]) => Kind

/** A piece of the source that is drawn as a whole: a page of a document, or some lines of a text. */
export interface Sheet {
  element: HTMLElement
  span: SourceSpan
  /** `spots` are those that touch the sheet, in the source's order. */
  draw(spots: Spot[], marker: Marker): void
  clear(): void
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g

/** The direction of most of a text's letters. A browser would go by the first letter alone. */
export function directionOf(text: string): 'rtl' | 'ltr' {
  const letters = text.slice(0, 100_000).replace(/\P{L}+/gu, '')
  return letters.replace(RIGHT_TO_LEFT, '').length * 2 < letters.length ? 'rtl' : 'ltr'
}
