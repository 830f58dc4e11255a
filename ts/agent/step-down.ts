import type { Provider } from '../model/provider.js'
import type { Run } from './run.js'

/** Schemas may be made for each run, so a model's list of them is bounded. */
const MAX_REMEMBERED = 256

const refusedFormats = new WeakMap<Provider, Set<string>>()

/** Whether this model is known to refuse the run's schema as a native format. */
export function refusesFormat(run: Run, model: Provider): boolean {
  return refusedFormats.get(model)?.has(keyOf(run)) ?? false
}

/** Notes that the model refused the format, and that the same call worked without it. */
export function rememberRefusedFormat(run: Run, model: Provider): void {
  const keys = refusedFormats.get(model) ?? new Set()
  refusedFormats.set(model, keys.add(keyOf(run)))
  if (keys.size > MAX_REMEMBERED) keys.delete(keys.values().next().value as string)
}

/** Some servers refuse a format only beside tools, which says nothing of runs without them. */
function keyOf({ settings, output }: Run): string {
  return `${settings.tools.length > 0} ${output?.jsonSchemaText}`
}
