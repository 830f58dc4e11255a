import type { Provider } from '../../data/provider.js'
import { ProviderError } from '../../errors.js'
import type { StepPlan } from '../hooks.js'
import type { Run } from '../run.js'
import type { Reply } from '../run-state.js'
import { traceAttempt } from '../telemetry/tracing.js'
import { attempt } from './attempt.js'
import { buildRequest } from './build-request.js'
import { refusesFormat, rememberRefusedFormat } from './step-down.js'

const FIRST_DELAY_MS = 500
const LONGEST_DELAY_MS = 8000

/** A server that asks for a longer wait is treated as down, rather than hanging the run. */
const LONGEST_RETRY_AFTER_MS = 60_000

/** Gets one reply from the plan's model, or else from the first of the fallbacks that gives one. */
export async function callModel(run: Run, plan: StepPlan): Promise<Reply> {
  const { settings } = run
  const { failedModels } = run.state
  const models = [settings.model, settings.repairModel, ...settings.fallbacks]
  const failed = new Set(failedModels.map((place) => models[place]))
  const nextModel = () => [plan.model, ...settings.fallbacks].find((model) => !failed.has(model))
  for (let model = nextModel() ?? plan.model; ; ) {
    try {
      return await callWithRetries(run, model, plan)
    } catch (error) {
      if (error instanceof ProviderError) error.modelId = model.modelId
      failed.add(model)
      // A model that `prepareStep` chose for this step has no place in the list.
      if (models.includes(model)) failedModels.push(models.indexOf(model))
      const next = nextModel()
      if (!next || !canTryAgain(run, error)) throw error
      model = next
      run.emit({
        type: 'model.retry',
        action: 'fallback',
        modelId: next.modelId,
        delayMs: 0,
        error,
      })
      run.relay?.discard(false)
    }
  }
}

async function callWithRetries(run: Run, model: Provider, plan: StepPlan): Promise<Reply> {
  const { maxRetries, outputMode } = run.settings
  const { modelId } = model
  const mayStepDown = outputMode === 'auto'
  const knownToRefuse = mayStepDown && refusesFormat(run, model)
  let steppedDown = false
  let retries = 0
  const dropped = new Set<string>()
  while (true) {
    const call = buildRequest(run, model, plan, !knownToRefuse && !steppedDown)
    try {
      const reply = await traceAttempt(run, model, call.request, () =>
        attempt(run, model, plan, call),
      )
      if (steppedDown) rememberRefusedFormat(run, model)
      return reply
    } catch (error) {
      if (!canTryAgain(run, error)) throw error
      if (error.code === 'format_rejected' && mayStepDown && call.request.responseFormat) {
        steppedDown = true
        run.emit({ type: 'model.retry', action: 'step-down', modelId, delayMs: 0, error })
        run.relay?.discard(false)
        continue
      }
      // Without the parameter it is another request, so it spends none of `maxRetries`.
      if (error.droppedParameter && !dropped.has(error.droppedParameter)) {
        dropped.add(error.droppedParameter)
        run.emit({ type: 'model.retry', action: 'retry', modelId, delayMs: 0, error })
        run.relay?.discard(false)
        continue
      }
      const delayMs = error.retryAfterMs ?? backoff(retries)
      if (!error.retryable || retries++ >= maxRetries || delayMs > LONGEST_RETRY_AFTER_MS) {
        throw error
      }
      run.emit({ type: 'model.retry', action: 'retry', modelId, delayMs, error })
      run.relay?.discard(false)
      await run.scope.sleep(delayMs)
    }
  }
}

function canTryAgain(run: Run, error: unknown): error is ProviderError {
  return error instanceof ProviderError && !run.scope.reason && !run.relay?.committed
}

/** Jitter keeps runs that failed together from coming back together. */
function backoff(retries: number): number {
  const ceiling = Math.min(FIRST_DELAY_MS * 2 ** retries, LONGEST_DELAY_MS)
  return Math.round(ceiling * (1 - Math.random() / 2))
}
