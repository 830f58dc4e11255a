import type { AbortScope } from '../abort-scope.js'
import type { AgentInput } from '../agent/config/options.js'
import { asData } from '../compare/trees.js'
import { FINAL_CODES } from '../data/final-codes.js'
import { withoutSecrets } from '../data/secrets.js'
import { AgentError, ConfigError, ProviderError } from '../errors.js'
import { extract } from '../extract/extract.js'
import { isExtractError } from '../extract/result.js'
import type { Source } from '../extract/source.js'
import { field, isRecord } from '../options/check-options.js'
import { Meter, type Spending } from './meter.js'
import type { NamedCase, Variant, VariantAnswer, VariantContext } from './options.js'

export const RUN_VERSION = 1

/** Why a run gave no answer. */
export interface RunFailure {
  /** The `code` of an error of trueshape, or `threw` for any other. */
  code: string
  message: string
  /** Whether the cause lay outside the model's answer, so that resuming makes the run again. */
  isPassing: boolean
}

/** One variant's answer to one case, as plain JSON. It holds no label and no score. */
export interface EvaluationRun extends Spending {
  version: 1
  variant: string
  case: string
  /** From 0. */
  repeat: number
  /** A digest of the variant's settings and the case's input. */
  basis: string
  /** The answer as JSON, unless the run failed. */
  output?: unknown
  /** The answer of `extract` or an agent before its schema's transforms. */
  text?: string
  error?: RunFailure
  doubts: number
}

/** What is known of a run before it is made. */
export type RunPlan = Pick<EvaluationRun, 'variant' | 'case' | 'repeat' | 'basis'>

/** Errors that say nothing of a variant's quality, and that its other runs would meet too. */
const STOPPING_CODES = [...FINAL_CODES, 'invalid_config', 'invalid_schema', 'undescribable_schema']

/** Makes one run. It fails only for an abort, or an error that must stop the evaluation. */
export async function makeRun(
  plan: RunPlan,
  variant: Variant,
  { input }: NamedCase,
  scope: AbortScope,
): Promise<EvaluationRun> {
  const meter = new Meter()
  const { signal } = scope
  const context: VariantContext = {
    name: plan.case,
    repeat: plan.repeat,
    signal,
    track: (options) => ({ signal, ...meter.watch(options) }),
  }
  const run = { version: RUN_VERSION, ...plan } as const
  try {
    const answer = await scope.race(() => answerOf(variant, input, context))
    if (!isRecord(answer) || !('output' in answer)) {
      throw new ConfigError('A function must give an object with `output`, as extract() does.')
    }
    const text = typeof variant !== 'function' && { text: field(answer, 'text') as string }
    const doubts = answer.doubts?.length ?? 0
    return { ...run, output: asStored(answer.output), ...text, doubts, ...meter.spending(answer) }
  } catch (error) {
    if (scope.reason) throw scope.reason
    const isOurs = error instanceof AgentError
    if (isOurs && STOPPING_CODES.includes(error.code)) {
      // A provider may throw one and the same error for several runs.
      const where = ` This stopped the evaluation, in the variant "${plan.variant}" on the case "${plan.case}".`
      if (!error.message.includes('This stopped the evaluation')) error.message += where
      throw error
    }
    const doubts = (isExtractError(error) && error.result?.doubts.length) || 0
    return { ...run, error: failureOf(error), doubts, ...meter.spending(isOurs ? error : {}) }
  }
}

/** A value as JSON, in the form in which `compare` sees it: a `Map` is an object, and 5n is 5. */
export function asStored(value: unknown): unknown {
  const plain = (_key: string, each: unknown) => {
    if (typeof each !== 'bigint') return asData(each)
    return Number.isSafeInteger(Number(each)) ? Number(each) : String(each)
  }
  return JSON.parse(JSON.stringify(value, plain) ?? 'null')
}

function answerOf(
  variant: Variant,
  input: unknown,
  context: VariantContext,
): VariantAnswer | Promise<VariantAnswer> {
  if (typeof variant === 'function') return variant(input, context)
  // With no `sessionId`, a run neither reads a conversation nor adds to one.
  if ('run' in variant) return variant.run(input as AgentInput, { signal: context.signal })
  // Its parts take turns, so that the evaluation's `concurrency` is that of the requests too.
  const concurrency = variant.concurrency ?? 1
  return extract(context.track({ ...variant, concurrency, source: input as Source }))
}

function failureOf(error: unknown): RunFailure {
  const message = withoutSecrets(error instanceof Error ? error.message : String(error))
  if (!(error instanceof AgentError)) return { code: 'threw', message, isPassing: false }
  return { code: error.code, message, isPassing: error instanceof ProviderError && error.retryable }
}
