import { agentConfigs } from '../agent/config/agent-configs.js'
import { isBytes, toBase64 } from '../data/bytes.js'
import { canonical } from '../data/canonical.js'
import type { Provider } from '../data/provider.js'
import { ConfigError } from '../errors.js'
import { digestOf } from '../extract/checkpoint.js'
import { documentOf, type Source } from '../extract/source.js'
import { field, hasMethods, isRecord } from '../options/check-options.js'
import { readAnswer } from '../output/read-answer.js'
import { deriveJsonSchema, isDescribable } from '../schema/derive.js'
import type { StandardSchema } from '../schema/standard.js'
import type { Variant } from './options.js'
import { asStored, type EvaluationRun, RUN_VERSION, type RunPlan } from './run.js'

/** Settings that cannot change an answer. */
const NO_INFLUENCE = [
  'concurrency',
  'session',
  'telemetry',
  'onEvent',
  'onProgress',
  'onStepFinish',
]

/**
 * A digest of all that can be seen of a variant, and whether it has code, such as a tool. Of a function,
 * only its own source text is seen, and not what it calls or reads.
 */
export function digestOfVariant(variant: Variant): { digest: string; hasCode: boolean } {
  const entries = Object.entries(agentConfigs.get(variant) ?? variant)
  const settings = Object.fromEntries(entries.filter(([key]) => !NO_INFLUENCE.includes(key)))
  const seen = new Set<unknown>()
  const digest = digestOfData(typeof variant === 'function' ? variant : settings, seen)
  // The schema is run again, and any other object with `run` has code though none was seen.
  const isCode = (value: unknown) => typeof value === 'function' && !field(value, '~standard')
  const isForeign = 'run' in variant && !agentConfigs.has(variant)
  return { digest, hasCode: isForeign || [...seen].some(isCode) }
}

/** The refusal to take a variant's stored runs for those of today's code. */
export function unvouched(name: string): ConfigError {
  return new ConfigError(
    `\`resumeFrom\` has runs of the variant "${name}", which is or holds a function. Nothing shows whether what that function calls or reads has changed since. If it has not, pass \`unchanged: [${JSON.stringify(name)}]\`. If it has, rename the variant.`,
  )
}

/** A digest of a case's input. Of a document, the model sees only the text. */
export function digestOfInput(input: unknown): string {
  return digestOfData(documentOf(input as Source)?.pages ?? input)
}

/** A digest of a value that may hold models, schemas, functions and bytes. */
function digestOfData(value: unknown, seen = new Set<unknown>()): string {
  return digestOf(canonical(described(value, seen)))
}

function described(value: unknown, seen: Set<unknown>): unknown {
  if (Object(value) !== value || value instanceof Date) return value
  if (seen.has(value)) return '[again]'
  seen.add(value)
  if (isBytes(value)) return toBase64(value)
  if (value instanceof URL) return value.href
  if (field(value, '~standard')) {
    const schema = value as StandardSchema
    return isDescribable(schema) ? deriveJsonSchema(schema) : '[schema]'
  }
  if (typeof value === 'function') return String(value)
  const config = agentConfigs.get(value as object)
  if (config) return described(config, seen)
  if (hasMethods(value, 'generate')) {
    const { name, modelId, origin } = value as Provider
    return [name, modelId, origin]
  }
  const members = value instanceof Map || value instanceof Set ? [...value] : (value as object)
  const entries = Object.entries(members).filter(([, each]) => each !== undefined)
  return Object.fromEntries(entries.map(([key, each]) => [key, described(each, seen)]))
}

/** Gives a way to find the run of `resumeFrom` that stands for a planned one. */
export function earlierRuns(
  runs: readonly EvaluationRun[],
): (plan: RunPlan) => EvaluationRun | undefined {
  const keyOf = (run: RunPlan) => JSON.stringify([run.variant, run.case, run.repeat, run.basis])
  runs.forEach(checkRun)
  const kept = new Map(runs.filter((run) => !run.error?.isPassing).map((run) => [keyOf(run), run]))
  return (plan) => kept.get(keyOf(plan))
}

/**
 * An earlier run with the output that today's schema makes of its answer, or nothing if that is now
 * refused. No digest shows that a transform or a refinement has changed.
 */
export async function revalidated(
  run: EvaluationRun,
  variant: Variant,
): Promise<EvaluationRun | undefined> {
  const schema = field(agentConfigs.get(variant) ?? variant, 'outputSchema') as StandardSchema
  if (run.text === undefined || !schema) return run
  const answer = await readAnswer(run.text, schema, {
    mend: 'none',
    limits: { maxBytes: Infinity },
  })
  return answer.success ? { ...run, output: asStored(answer.data) } : undefined
}

function checkRun(run: EvaluationRun, index: number): void {
  const refuse = (why: string) => new ConfigError(`The run in \`resumeFrom[${index}]\` ${why}`)
  const version = field(run, 'version')
  if (typeof version === 'number' && version > RUN_VERSION) {
    throw refuse(
      `has version ${version}, and this release reads ${RUN_VERSION}. Upgrade trueshape.`,
    )
  }
  const isSound =
    version === RUN_VERSION &&
    isRecord(run.tokens) &&
    [run.repairs, run.doubts].every(Number.isInteger) &&
    (run.output !== undefined || isRecord(run.error))
  if (!isSound) throw refuse('is damaged, or is no run. Leave it out to make it again.')
}
