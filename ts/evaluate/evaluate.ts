import { AbortScope } from '../abort-scope.js'
import { sumUsage } from '../agent/result.js'
import { AbortError, AgentError } from '../errors.js'
import { inTurns } from '../extract/job.js'
import { type Contrast, contrastsOf } from './contrast.js'
import { checkedCases, type EvaluateOptions } from './options.js'
import { digestOfInput, digestOfVariant, earlierRuns, revalidated, unvouched } from './resume.js'
import { type EvaluationRun, makeRun, type RunPlan } from './run.js'
import { scoreOf, type VariantScore } from './score.js'

/** What `evaluate` gives back, as plain JSON. */
export interface Evaluation {
  /** In the order in which they were given. */
  variants: VariantScore[]
  /** Each variant after the first, against the first. */
  contrasts: Contrast[]
  /** Every answer, for `resumeFrom`. */
  runs: EvaluationRun[]
}

/** What `evaluate` throws once it has begun: the error that stopped it, with the finished runs. */
export type EvaluationError = AgentError & { readonly runs: EvaluationRun[] }

/**
 * Has each variant answer each case, scores the answers against the labels, and says whether the
 * variants differ by more than noise. A run that fails scores 0.
 *
 * @throws {EvaluationError} For an abort, a wrong option, or a provider's error that all runs would
 * meet, such as a wrong key.
 * @example
 * const { variants, contrasts } = await evaluate({
 *   cases: [{ input: text, expected: { total: 12.5 } }],
 *   variants: { large: { model: large, outputSchema }, small: { model: small, outputSchema } },
 * })
 */
export async function evaluate<Input>(options: EvaluateOptions<Input>): Promise<Evaluation>
export async function evaluate(options: EvaluateOptions): Promise<Evaluation> {
  const cases = checkedCases(options)
  const { repeats = 1, signal, onProgress } = options
  const variants = Object.entries(options.variants).map(([name, variant]) => {
    const runs: EvaluationRun[][] = cases.map(() => [])
    return { name, variant, ...digestOfVariant(variant), runs }
  })
  // Variants take turns on each case, so that a server's bad minute falls on all alike.
  const tasks = cases.flatMap((given, at) => {
    const ofInput = digestOfInput(given.input)
    return Array.from({ length: repeats }).flatMap((_, repeat) =>
      variants.map(({ name, variant, digest, hasCode, runs }) => {
        const plan: RunPlan = {
          variant: name,
          case: given.name,
          repeat,
          basis: `${digest} ${ofInput}`,
        }
        return { plan, variant, hasCode, given, slots: runs[at] as EvaluationRun[] }
      }),
    )
  })

  let [done, usage] = [0, sumUsage([])]
  const keep = ({ slots }: (typeof tasks)[number], run: EvaluationRun) => {
    slots[run.repeat] = run
    usage = sumUsage([usage, ...Object.values(run.tokens)])
    return { done: ++done, total: tasks.length, usage, run }
  }
  const finished = () => tasks.flatMap(({ slots, plan }) => slots[plan.repeat] ?? [])
  const earlier = earlierRuns(options.resumeFrom ?? [])
  const open: typeof tasks = []
  for (const task of tasks) {
    const stored = earlier(task.plan)
    const { variant: name } = task.plan
    if (stored && task.hasCode && !options.unchanged?.includes(name)) throw unvouched(name)
    const run = stored && (await revalidated(stored, task.variant))
    if (run) keep(task, run)
    else open.push(task)
  }

  const scope = new AbortScope()
  const aborted = 'The evaluation was aborted by its caller.'
  if (signal) scope.abortWith(signal, (cause) => new AbortError('aborted', aborted, { cause }))
  let told: Promise<unknown> = Promise.resolve()
  try {
    await inTurns({ options }, open, async (task) => {
      const progress = keep(task, await makeRun(task.plan, task.variant, task.given, scope))
      if (!onProgress) return
      const telling = told.then(() => onProgress(progress))
      told = telling.catch(() => {})
      await scope
        .race(() => telling)
        .catch((cause) => {
          throw (
            scope.reason ??
            new AgentError('hook_failed', '`onProgress` threw; see `cause`.', { cause })
          )
        })
    })
    const scores = variants.map(({ name, runs }) => scoreOf(name, cases, runs, options))
    return { variants: scores, contrasts: contrastsOf(scores), runs: finished() }
  } catch (error) {
    // Not enumerable, so that loggers do not print the documents' values.
    throw Object.defineProperty(error, 'runs', { value: finished(), configurable: true })
  } finally {
    scope.close()
  }
}
