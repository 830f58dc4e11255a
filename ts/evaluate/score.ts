import { sumUsage } from '../agent/result.js'
import { compare } from '../compare/compare.js'
import type { CompareOptions, Difference, FieldCounts, RowCounts } from '../compare/comparison.js'
import type { Usage } from '../data/usage.js'
import { costOf, type Prices } from './cost.js'
import type { NamedCase } from './options.js'
import { asStored, type EvaluationRun, type RunFailure } from './run.js'

/** The values of one field over all runs. */
export interface FieldScore extends FieldCounts {
  /** The share of the given values that are right. */
  precision: number
  /** The share of the expected values that were given. */
  recall: number
}

/** How one run did. */
export interface RunScore {
  /** The harmonic mean of its precision and recall (F1), or 0 if it failed. */
  score: number
  /** As `compare` gives them. A run that failed has none. */
  differences: Difference[]
  error?: RunFailure
}

/** How a variant did on one case. */
export interface CaseScore {
  name: string
  /** The mean of its runs' scores. */
  score: number
  /** One for each repeat. */
  runs: RunScore[]
}

/** How a variant did. Counts are sums over all its runs, repeats included. */
export interface VariantScore {
  name: string
  /** The mean of its cases' scores, so that a short document counts as much as a long one. */
  score: number
  /** Over all values of all runs. A failed run gives no value, so it lowers recall. */
  precision: number
  recall: number
  /** By a pattern such as `rows.*.amount`. */
  fields: Record<string, FieldScore>
  rows: RowCounts
  runs: number
  /** The runs with no difference at all. */
  whollyRight: number
  failed: number
  doubts: number
  repairs: number
  usage: Usage
  /** At the given prices. It is `null` if a price, or the tokens of a call, are not known. */
  cost: number | null
  /** The ids of the models that it used, and that have no price. */
  unpriced: string[]
  cases: CaseScore[]
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length
}

/** Scores a variant's runs, which are given as a list for each case. */
export function scoreOf(
  name: string,
  cases: readonly NamedCase[],
  runsByCase: readonly EvaluationRun[][],
  { exact, ordered, prices = {} }: CompareOptions & { prices?: Prices | undefined },
): VariantScore {
  const fields = new Map<string, FieldCounts>()
  const total: FieldCounts = { expected: 0, actual: 0, right: 0 }
  const rows: RowCounts = { expected: 0, actual: 0, missing: 0, extra: 0 }
  function scoreRun(expected: unknown, { output, error }: EvaluationRun): RunScore {
    const comparison = compare(asStored(expected), output, { exact, ordered })
    add(rows, comparison.rows)
    for (const [pattern, counts] of Object.entries(comparison.fields)) {
      fields.set(pattern, add(fields.get(pattern) ?? { expected: 0, actual: 0, right: 0 }, counts))
      add(total, counts)
    }
    if (error) return { score: 0, differences: [], error }
    const { precision, recall, differences } = comparison
    const score = precision + recall > 0 ? (2 * precision * recall) / (precision + recall) : 0
    // Through JSON, a side that has no value has no key.
    return { score, differences: differences.length ? JSON.parse(JSON.stringify(differences)) : [] }
  }
  const scored = cases.map((each, at): CaseScore => {
    const runs = (runsByCase[at] ?? []).map((run) => scoreRun(each.expected, run))
    return { name: each.name, score: mean(runs.map(({ score }) => score)), runs }
  })

  const runs = runsByCase.flat()
  const outcomes = scored.flatMap((each) => each.runs)
  const failed = outcomes.filter(({ error }) => error).length
  return {
    name,
    score: mean(scored.map(({ score }) => score)),
    ...shares(total),
    fields: Object.fromEntries(
      [...fields].map(([pattern, counts]) => [pattern, { ...counts, ...shares(counts) }]),
    ),
    rows,
    runs: runs.length,
    whollyRight: outcomes.filter(({ differences }) => differences.length === 0).length - failed,
    failed,
    doubts: runs.reduce((sum, { doubts }) => sum + doubts, 0),
    repairs: runs.reduce((sum, { repairs }) => sum + repairs, 0),
    ...bill(runs, prices),
    cases: scored,
  }
}

function add<Counts extends Record<keyof Counts, number>>(sum: Counts, more: Counts): Counts {
  for (const key of Object.keys(sum) as (keyof Counts)[]) (sum[key] as number) += more[key]
  return sum
}

/** A variant that gives nothing, where something was expected, has not earned a precision of 1. */
function shares({ expected, actual, right }: FieldCounts): { precision: number; recall: number } {
  const share = (of: number) => (of > 0 ? right / of : Number(expected + actual === 0))
  return { precision: share(actual), recall: share(expected) }
}

function bill(runs: EvaluationRun[], prices: Prices) {
  const spent = runs.flatMap(({ tokens }) => Object.entries(tokens))
  const unpriced = new Set<string>()
  let cost = 0
  for (const [modelId, usage] of spent) {
    const amount = costOf(modelId, usage, prices)
    if (amount === undefined) unpriced.add(modelId)
    cost += amount ?? 0
  }
  const isKnown = unpriced.size === 0 && runs.every(({ isCounted }) => isCounted)
  return {
    usage: sumUsage(spent.map(([, usage]) => usage)),
    cost: isKnown ? Number(cost.toPrecision(12)) : null,
    unpriced: [...unpriced],
  }
}
