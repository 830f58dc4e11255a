// The figures of a variant in words, for the terminal and for the report.
import type { FieldScore, VariantScore } from 'trueshape/evaluate'
import { points } from '../../evaluate/wording.js'

type Figures = Omit<VariantScore, 'cases'>

const whole = (count: number) => count.toLocaleString('en')

/** Each figure's name, and how it is written. */
export const FIGURES: [name: string, text: (variant: Figures) => string][] = [
  ['Score', ({ score }) => points(score)],
  ['Precision', ({ precision }) => points(precision)],
  ['Recall', ({ recall }) => points(recall)],
  ['Wholly right', ({ whollyRight, runs }) => `${whole(whollyRight)} of ${whole(runs)}`],
  ['Failed', ({ failed }) => whole(failed)],
  ['Missing rows', ({ rows }) => whole(rows.missing)],
  ['Extra rows', ({ rows }) => whole(rows.extra)],
  ['Doubts', ({ doubts }) => whole(doubts)],
  ['Repairs', ({ repairs }) => whole(repairs)],
  ['Tokens', ({ usage }) => whole(usage.totalTokens)],
  ['Cost', ({ cost }) => (cost === null ? 'unknown' : amount(cost))],
]

function amount(cost: number): string {
  const digits =
    cost < 1
      ? { maximumSignificantDigits: 3 }
      : { minimumFractionDigits: 2, maximumFractionDigits: 2 }
  return cost.toLocaleString('en', digits)
}

/** A field's precision and recall. A share of no values is a dash. */
export function fieldShares(field: FieldScore | undefined): [precision: string, recall: string] {
  return [
    field?.actual ? points(field.precision) : '–',
    field?.expected ? points(field.recall) : '–',
  ]
}

/** The patterns of all variants' fields, those with the lowest precision or recall first. */
export function fieldsByNeed(variants: Figures[]): string[] {
  const lowest = new Map<string, number>()
  for (const { fields } of variants) {
    for (const [pattern, { precision, recall }] of Object.entries(fields)) {
      lowest.set(pattern, Math.min(lowest.get(pattern) ?? 1, precision, recall))
    }
  }
  return [...lowest].sort(([, a], [, b]) => a - b).map(([pattern]) => pattern)
}

/** A variant's score of one field. A key such as `constructor` is a field like any other. */
export function fieldOf({ fields }: Figures, pattern: string): FieldScore | undefined {
  return Object.hasOwn(fields, pattern) ? fields[pattern] : undefined
}

/** The field of an answer that is one plain value has an empty pattern. */
export function fieldName(pattern: string): string {
  return pattern || '(root)'
}
