import { counted } from '../data/wording.js'
import { fewestCases, intervalOf, rounded } from './interval.js'
import { mean, type VariantScore } from './score.js'
import { points } from './wording.js'

/** The chance that any of an evaluation's variants is called better or worse though it is equal. */
const RISK = 0.05

/** How a variant differs from the first, case by case. */
export interface Contrast {
  variant: string
  baseline: string
  /** The variant's `score` less the baseline's. */
  difference: number
  /** Where the true difference lies. It is `[-1, 1]` if there are too few cases to say. */
  interval: [low: number, high: number]
  /** That of the interval: 0.95 for two variants, and more for more, so that all hold together. */
  confidence: number
  /** `noise` if the interval holds zero. */
  verdict: 'better' | 'worse' | 'noise'
  /** The cases on which the variant scores higher, lower and the same. */
  wins: number
  losses: number
  ties: number
  /** The verdict in plain words. */
  message: string
}

/** Compares each variant after the first with the first. */
export function contrastsOf([baseline, ...others]: VariantScore[]): Contrast[] {
  return baseline ? others.map((other) => contrastOf(baseline, other, RISK / others.length)) : []
}

function contrastOf(baseline: VariantScore, variant: VariantScore, risk: number): Contrast {
  // The rows and repeats of one case err together, so each case gives one number.
  const differences = variant.cases.map(({ score }, at) =>
    rounded(score - (baseline.cases[at]?.score ?? 0)),
  )
  const [low, high] = intervalOf(differences, risk)
  const withSign = (sign: number) => differences.filter((each) => Math.sign(each) === sign).length
  const contrast: Omit<Contrast, 'message'> = {
    variant: variant.name,
    baseline: baseline.name,
    difference: rounded(mean(differences)),
    interval: [low, high],
    confidence: 1 - risk,
    verdict: low > 0 ? 'better' : high < 0 ? 'worse' : 'noise',
    wins: withSign(1),
    losses: withSign(-1),
    ties: withSign(0),
  }
  return { ...contrast, message: inWords(contrast, fewestCases(risk)) }
}

function inWords(contrast: Omit<Contrast, 'message'>, fewest: number): string {
  const { variant, baseline, difference, interval, confidence, verdict, wins, losses } = contrast
  const total = wins + losses + contrast.ties
  const cases = counted(total, 'case')
  if (wins + losses === 0)
    return `${variant} and ${baseline} score the same on every case, of ${total}.`
  const gap = `${variant} scores ${points(Math.abs(difference))} points ${difference < 0 ? 'lower' : 'higher'} than ${baseline}`
  if (total < fewest) {
    return `${gap}, but with ${cases} that cannot be told from noise. It takes at least ${fewest}.`
  }
  const [low, high] = interval.map((end) => `${end > 0 ? '+' : ''}${points(end)}`)
  const range = `${Number((confidence * 100).toFixed(1))}% interval: ${low} to ${high}, over ${cases}`
  if (verdict === 'noise') return `${gap}, which may be only noise (${range}).`
  return `${gap}, which is more than noise (${range}).`
}
