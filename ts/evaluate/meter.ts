import { sumUsage } from '../agent/result.js'
import type { Provider } from '../data/provider.js'
import type { Step } from '../data/step.js'
import type { Usage } from '../data/usage.js'
import { AgentError } from '../errors.js'
import { hasMethods } from '../options/check-options.js'
import type { VariantAnswer } from './options.js'

/** Stands for the model of tokens that name none, such as those of an agent that runs as a tool. */
const OTHER_MODEL = 'other'

/** What a run spent. */
export interface Spending {
  /** The tokens of each model, by its id. */
  tokens: Record<string, Usage>
  /** `false` if a call's tokens are not known, as when a server reports none. */
  isCounted: boolean
  repairs: number
}

/** Options with each model among them replaced: `model`, `fallbacks` and the like. */
export function withModels<Options extends object>(
  options: Options,
  replace: (model: Provider, option: string) => Provider,
): Options {
  const entries = Object.entries(options).map(([key, value]) => {
    const each = (one: unknown) =>
      hasMethods(one, 'generate') ? replace(one as Provider, key) : one
    return [key, key === 'fallbacks' && Array.isArray(value) ? value.map(each) : each(value)]
  })
  return Object.fromEntries(entries)
}

/** Counts what one run spends. It watches the models, since `extract` gives only one sum for all. */
export class Meter {
  readonly #calls: [modelId: string, usage: Usage][] = []
  #repairs = 0
  #isWatching = false

  /** The same options, with their calls and repairs counted. */
  watch<Options extends object>(options: Options): Options {
    const { onStepFinish } = options as { onStepFinish?: (step: Step) => unknown }
    return {
      ...withModels(options, (model) => this.#watched(model)),
      onStepFinish: (step: Step) => {
        if (step.kind === 'repair') this.#repairs++
        return onStepFinish?.(step)
      },
    }
  }

  /** The sum, given the run's result or error. Their steps count where no model was watched. */
  spending({ steps, usage, modelId = OTHER_MODEL }: Omit<VariantAnswer, 'output'>): Spending {
    const ofSteps = this.#isWatching ? [] : (steps ?? [])
    const calls = [...this.#calls, ...ofSteps.map((step) => [step.modelId, step.usage] as const)]
    const rest = remainder(sumUsage([usage]), sumUsage(calls.map(([, spent]) => spent)))
    if (rest.totalTokens > 0) calls.push([calls.length > 0 ? OTHER_MODEL : modelId, rest])
    const tokens = new Map<string, Usage>()
    for (const [id, spent] of calls) tokens.set(id, sumUsage([tokens.get(id), spent]))
    const isReported = this.#isWatching || steps !== undefined || usage !== undefined
    return {
      tokens: Object.fromEntries([...tokens].sort(([a], [b]) => (a < b ? -1 : 1))),
      isCounted:
        isReported && calls.every(([, spent]) => spent.inputTokens + spent.outputTokens > 0),
      repairs: Math.max(this.#repairs, steps?.filter(({ kind }) => kind === 'repair').length ?? 0),
    }
  }

  #watched(model: Provider): Provider {
    this.#isWatching = true
    const generate: Provider['generate'] = async (request) => {
      try {
        const response = await model.generate(request)
        this.#calls.push([model.modelId, sumUsage([response?.usage])])
        return response
      } catch (error) {
        // A call that ran out of time on the server is billed, and its error has the tokens.
        if (error instanceof AgentError && error.steps.length === 0 && error.usage.totalTokens > 0)
          this.#calls.push([model.modelId, error.usage])
        throw error
      }
    }
    // A spread alone would lose the getters of a provider that is a class.
    const { name, modelId, capabilities } = model
    return { ...model, name, modelId, capabilities, generate }
  }
}

function remainder(whole: Usage, part: Usage): Usage {
  const left = Object.entries(whole).map(([key, count]) => {
    return [key, Math.max(0, count - (part[key as keyof Usage] ?? 0))]
  })
  return Object.fromEntries(left)
}
