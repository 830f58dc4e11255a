import type { Provider } from '../../data/provider.js'
import { ProviderError } from '../../errors.js'
import { LruMap } from '../../lru-map.js'
import { planAnswer } from '../../output/schema-plan.js'
import type { Run } from '../run.js'

/** Schemas may be made for each run, so a model's list of them is bounded. */
const MAX_REMEMBERED = 256

const refusedFormats = new WeakMap<Provider, LruMap<string, true>>()

/** Whether this model is known to refuse the run's schema as a native format. */
export function refusesFormat(run: Run, model: Provider): boolean {
  return refusedFormats.get(model)?.get(keyOf(run)) ?? false
}

/** Notes that the model refused the format, and that the same call worked without it. */
export function rememberRefusedFormat(run: Run, model: Provider): void {
  const keys = refusedFormats.get(model) ?? new LruMap(MAX_REMEMBERED)
  keys.set(keyOf(run), true)
  refusedFormats.set(model, keys)
}

/** Says so if strict mode was asked for, and the model's strict format cannot hold the schema. */
export function reportLostStrictMode({ settings, output, emit }: Run): void {
  const { name, modelId, capabilities } = settings.model
  if (!output || settings.outputMode !== 'strict' || !capabilities?.strictFormat) return
  const plan = planAnswer(output, capabilities, 'strict')
  if (plan.via !== 'prompt') return
  const error = new ProviderError(
    'format_rejected',
    `The strict format of ${name} cannot hold the schema, so it goes in the prompt alone: ${plan.reason}.`,
    { provider: name, retryable: false },
  )
  emit({ type: 'model.retry', action: 'step-down', modelId, delayMs: 0, error })
}

/** Some servers refuse a format only beside tools, which says nothing of runs without them. */
function keyOf({ settings, output }: Run): string {
  return `${settings.tools.length > 0} ${output?.jsonSchemaText}`
}
