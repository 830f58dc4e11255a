// The words and the filled boxes of a page, and how to find them by their place.

import type { ParsedPage, TextItem, WordBox } from '@llamaindex/liteparse-wasm'
import { countWhile } from '../../data/lists.js'
import { type Rectangle, runsOf } from '../layout/word.js'
import type { Colour } from './pixels.js'

export const WHITE = 0xffffff

/** A word of the library, which in some files is a single glyph. */
export interface Mark extends WordBox {
  item: TextItem
  /** The size of its font. */
  size: number
  /** Of its item's first character: the library joins text of several colours in one item. */
  colour: Colour
  opacity: number
}

export interface Fill extends Rectangle {
  colour: Colour
  isOutlined: boolean
}

/** Reads the library's `aarrggbb`. */
export function paintOf(hex = 'ff000000'): { colour: Colour; opacity: number } {
  const value = Number.parseInt(hex, 16)
  return { colour: value & WHITE, opacity: (value >>> 24) / 255 }
}

/** The degrees by which a text is off level. */
export function tiltOf({ rotation }: TextItem): number {
  return Math.min(rotation, 360 - rotation)
}

export function marksOf(item: TextItem): Mark[] {
  const { colour, opacity } = paintOf(item.fillColor)
  const size = Math.min(item.fontHeight || item.height, item.height)
  return (item.words?.length ? item.words : [item]).map(({ text, x, y, width, height }) => {
    return { text, x, y, width, height, item, size, colour, opacity }
  })
}

/** The words that hold a digit. Where a file gives each glyph as a mark, those that touch are joined. */
export function numbersAmong(marks: readonly Mark[]): Mark[] {
  const touch = (a: Mark, b: Mark) =>
    Math.abs(b.x - a.x - a.width) < 0.1 * a.size && Math.abs(a.y - b.y) < 0.1 * a.size
  return runsOf(marks, touch).flatMap((run) => {
    if (!run.some(({ text }) => /\d/.test(text))) return []
    const first = run[0] as Mark
    if (run.length === 1) return first
    return { ...first, ...boxAround(run), text: run.map(({ text }) => text).join('') }
  })
}

/** The opaque filled shapes, from the lowest to the uppermost. */
export function fillsOf({ vectorGraphics }: ParsedPage): Fill[] {
  return (vectorGraphics?.shapes ?? []).flatMap(
    ({ bbox, fill, fillColor, stroke, strokeColor }) => {
      const { colour, opacity } = paintOf(fillColor)
      if (!fill || opacity < 0.9 || Math.min(bbox.width, bbox.height) < 3) return []
      return { ...bbox, colour, isOutlined: stroke && strokeColor !== fillColor }
    },
  )
}

/** The part of a line's box that its letters fill, without the room above and below them. */
export function bodyOf({ x, y, width, height }: Rectangle): Rectangle {
  return { x, y: y + 0.2 * height, width, height: 0.66 * height }
}

export function holdsMiddleOf(box: Rectangle, { x, y, width, height }: Rectangle): boolean {
  return (
    Math.abs(x + width / 2 - box.x - box.width / 2) < box.width / 2 &&
    Math.abs(y + height / 2 - box.y - box.height / 2) < box.height / 2
  )
}

export function sharedWidthOf(a: Rectangle, b: Rectangle): number {
  return Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)
}

export function sharedHeightOf(a: Rectangle, b: Rectangle): number {
  return Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y)
}

export function boxAround(boxes: readonly Rectangle[]): Rectangle {
  let [x, y, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity]
  for (const box of boxes) {
    x = Math.min(x, box.x)
    y = Math.min(y, box.y)
    right = Math.max(right, box.x + box.width)
    bottom = Math.max(bottom, box.y + box.height)
  }
  return { x, y, width: right - x, height: bottom - y }
}

/** Marks in the order of their heights on the page, so that a search reads few of them. */
export class MarkIndex {
  readonly #sorted: Mark[]
  readonly #middles: number[]

  constructor(readonly all: readonly Mark[]) {
    const middleOf = ({ y, height }: Mark) => y + height / 2
    this.#sorted = [...all].sort((a, b) => middleOf(a) - middleOf(b))
    this.#middles = this.#sorted.map(middleOf)
  }

  /** The marks whose middles are between two heights, and which reach between two sides. */
  between(top: number, bottom: number, left = -Infinity, right = Infinity): Mark[] {
    const found: Mark[] = []
    const first = countWhile(this.#middles, (middle) => middle < top)
    for (let at = first; (this.#middles[at] ?? Infinity) < bottom; at++) {
      const mark = this.#sorted[at] as Mark
      if (mark.x < right && mark.x + mark.width > left) found.push(mark)
    }
    return found
  }

  touching({ x, y, width, height }: Rectangle): Mark[] {
    return this.between(y, y + height, x, x + width)
  }
}
