import type { Evaluation } from 'trueshape/evaluate'
import { points } from '../../evaluate/wording.js'
import { InputError } from '../exit.js'

export const THRESHOLD_OPTIONS = {
  'min-score': { type: 'string' },
  'min-precision': { type: 'string' },
  'min-recall': { type: 'string' },
  'fail-if-worse': { type: 'boolean' },
} as const

const MEASURES = ['score', 'precision', 'recall'] as const

type ThresholdValues = { [Measure in (typeof MEASURES)[number] as `min-${Measure}`]?: string } & {
  'fail-if-worse'?: boolean
}

/** Checks the options now, and gives a function that lists what an evaluation falls short of. */
export function thresholdsOf(
  values: ThresholdValues,
  variantCount: number,
): (evaluation: Evaluation) => string[] {
  if (values['fail-if-worse'] && variantCount < 2) {
    throw new InputError('--fail-if-worse needs at least two variants.')
  }
  const limits = MEASURES.flatMap((measure) => {
    const text = values[`min-${measure}`]
    return text === undefined ? [] : [{ measure, least: shareOf(text, `--min-${measure}`) }]
  })
  return ({ variants, contrasts }) => [
    ...variants.flatMap((variant) =>
      limits
        // A mean of equal scores may be a rounding error below them.
        .filter(({ measure, least }) => variant[measure] < least - 1e-12)
        .map(({ measure, least }) => {
          const limit = Number((least * 100).toFixed(10))
          const rounded = points(variant[measure])
          // 91.67 would read as "91.7, which is below 91.7".
          const shown = Number(rounded) < limit ? rounded : Math.floor(variant[measure] * 1e6) / 1e4
          return `${variant.name} has a ${measure} of ${shown}, which is below --min-${measure} ${limit}.`
        }),
    ),
    ...contrasts
      .filter(({ verdict }) => values['fail-if-worse'] && verdict === 'worse')
      .map(({ variant, baseline }) => `${variant} is worse than ${baseline}.`),
  ]
}

/** `95`, `95%` and `0.95` are the same. Nobody means a threshold of one point or less. */
function shareOf(text: string, flag: string): number {
  const number = /^\d*\.?\d+%?$/.test(text) ? Number.parseFloat(text) : Number.NaN
  if (!(number <= 100)) throw new InputError(`${flag} takes a number up to 100, such as 95.`)
  return number > 1 || text.endsWith('%') ? number / 100 : number
}
