import type { Doubt } from '../doubts.js'

/** What the page calls each kind of doubt. */
export const DOUBT_HEADINGS: Record<Doubt['kind'], string> = {
  skipped: 'May be missing',
  apart: 'Not on its lines',
  sign: 'May have the wrong sign',
  doubled: 'May be doubled',
  unplaced: 'Not in the source',
  cut: 'May be cut short',
  disputed: 'Read in two ways',
  'empty-page': 'Empty page',
  unclear: 'May differ from the page',
  'failed-check': 'Failed a check',
}
