// What a form field draws. The library mixes that with the page's own text, and drops one of the two
// where they overlap.
import { bodyOf, listOf, numbersOf, type PdfObjects } from '../objects.js'

export interface Appearance {
  /** In the order in which they are drawn. */
  characters: string
  /** Whether it paints a ground over what the page has there. */
  isOpaque: boolean
}

/** The flags of an annotation that a viewer does not show. */
const UNSHOWN = 2 | 32
/** A field's border leaves at least this share of its box to the ground. */
const MIN_GROUND = 0.7

export function isUnshown(widget: string): boolean {
  return !!(Number([...widget.matchAll(/\/F\s+(\d+)/g)].at(-1)?.[1]) & UNSHOWN)
}

/** The number of the form that draws a field at rest. */
export function formOf(widget: string, objects: PdfObjects): number | undefined {
  const [, named, inPlace] = /\/AP\s*(?:(\d+\s+\d+\s+R)|<<([^>]*))/.exec(widget) ?? []
  return numbersOf(listOf('N', inPlace ?? bodyOf(named, objects), objects))[0]
}

/** Whether a ground of some area fills the form with a body. */
export function isFilledBy(area: number, form: string, objects: PdfObjects): boolean {
  const sides = listOf('BBox', form, objects)?.trim().split(/\s+/).map(Number)
  const [left = 0, bottom = 0, right = 0, top = 0] = sides ?? []
  return area > 0 && area > MIN_GROUND * Math.abs((right - left) * (top - bottom))
}
