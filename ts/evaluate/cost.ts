import type { Usage } from '../data/usage.js'
import { checkOptions, type Rule } from '../options/check-options.js'

/** What a million tokens cost, in any one currency. */
export interface Price {
  input: number
  output: number
  /** For input that was read from a prompt cache. The default is `input`. */
  cachedInput?: number | undefined
  /** For input that was written to a prompt cache. The default is `input`. */
  cacheWrite?: number | undefined
}

/** Prices by model id. */
export type Prices = Readonly<Record<string, Price>>

const AMOUNT: Rule = [
  (value) => Number.isFinite(value) && (value as number) >= 0,
  'a number, 0 or more: the price of a million tokens',
]

/** A server may answer as `gpt-5.5-2026-04-23` or `claude-x-20260101` when asked without the date. */
const SNAPSHOT_DATE = /[-@]\d{4}-?\d\d-?\d\d$/

export function checkPrices(prices: Prices): void {
  const rules = { input: AMOUNT, output: AMOUNT, cachedInput: AMOUNT, cacheWrite: AMOUNT }
  for (const [modelId, price] of Object.entries(prices)) {
    checkOptions(price, rules, `the price of "${modelId}"`, ['input', 'output'])
  }
}

/** What a model's tokens cost, if its price is known. */
export function costOf(modelId: string, usage: Usage, prices: Prices): number | undefined {
  const key = [modelId, modelId.replace(SNAPSHOT_DATE, '')].find((id) => Object.hasOwn(prices, id))
  if (key === undefined) return undefined
  const { input, output, cachedInput = input, cacheWrite = input } = prices[key] as Price
  const { inputTokens, outputTokens, cachedInputTokens = 0, cacheWriteTokens = 0 } = usage
  const uncached = Math.max(0, inputTokens - cachedInputTokens - cacheWriteTokens)
  const ofCache = cachedInputTokens * cachedInput + cacheWriteTokens * cacheWrite
  return (uncached * input + ofCache + outputTokens * output) / 1e6
}
