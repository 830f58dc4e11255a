// Runs the variants over the documents, with every reply stored.
import { type Provider, ProviderError } from 'trueshape'
import { type EvaluateOptions, type Evaluation, evaluate, type Variant } from 'trueshape/evaluate'
import { extract, type Source } from 'trueshape/extract'
import { withModels } from '../../evaluate/meter.js'
import { pagesOf } from '../../extract/source.js'
import { inCommandTerms, WriteError } from '../exit.js'
import { sha256 } from '../folder/names.js'
import { partsView } from '../progress.js'
import type { RequestLimit } from '../request-limit.js'
import type { ExtractSettings, SettingValues } from '../settings.js'
import type { ReplyStore } from './replies.js'

/** A variant, as it was given and as `extract` takes it. */
export interface CommandVariant {
  name: string
  values: SettingValues
  options: ExtractSettings['options']
}

/** What the runs of one evaluation share. */
interface EvalJob {
  store: ReplyStore
  limit: RequestLimit
  quiet: boolean | undefined
}

/** Throws what stopped the evaluation, if anything did. Runs that it cut short are never scored. */
export async function runVariants(
  job: EvalJob,
  variants: CommandVariant[],
  options: Omit<EvaluateOptions<Source>, 'variants'>,
): Promise<Evaluation> {
  const { limit } = job
  const identities = variants.map(identityOf)
  const entries = variants.map((variant, at) => {
    // Two variants that are alike must not share their replies, or they would show no noise.
    const twins = identities.slice(0, at).filter((each) => each === identities[at]).length
    return [variant.name, storedVariant(job, variant, `${identities[at]} ${twins}`)]
  })
  const view = partsView(job.quiet, 'run')
  try {
    const evaluation = await evaluate({
      ...options,
      variants: Object.fromEntries(entries),
      onProgress(progress) {
        // `extract` goes on without a second look that fails, so even a run with an answer may be short.
        if (limit.closedBy) throw limit.closedBy
        view.update(progress)
      },
    })
    // The scores hold these same objects.
    for (const { error } of evaluation.runs)
      if (error) error.message = inCommandTerms(error.message)
    return evaluation
  } catch (error) {
    throw limit.closedBy ?? error
  } finally {
    view.close()
  }
}

/** A digest of a variant's models and settings. Its schema is in each request. */
function identityOf({ options, values }: CommandVariant): string {
  const { outputSchema: _, concurrency: __, maxRetries: ___, ...settings } = options
  const described = withModels(settings, ({ name, modelId, origin = '' }) => {
    // One host may serve other models of the same id under another path.
    const addresses = Object.entries({ ...process.env, ...values }).filter(
      ([key, url]) => /base.url$/i.test(key) && String(url).startsWith(origin),
    )
    const paths = addresses.map(([, url]) => String(url).replace(/\/+$/, '')).sort()
    return [name, modelId, origin, paths] as unknown as Provider
  })
  return sha256(JSON.stringify([described, values['context-length']]))
}

function storedVariant(
  { store, limit }: EvalJob,
  { options }: CommandVariant,
  identity: string,
): Variant<Source> {
  const answering = new Set<Provider>()
  return async (source, { repeat, track }) => {
    const run = [identity, sha256(JSON.stringify(pagesOf(source))), repeat]
    /** The error of each model whose last call failed. */
    const failures = new Map<Provider, unknown>()
    const stored = withModels(options, (model, option) => {
      const { generate } = store.around(model, [...run, option])
      return {
        ...model,
        async generate(request) {
          try {
            const response = await generate(request)
            answering.add(model)
            failures.delete(model)
            return response
          } catch (error) {
            if (error instanceof WriteError) limit.close(error)
            failures.set(model, error)
            throw error
          }
        },
      }
    })
    try {
      const result = await extract(track({ ...stored, source }))
      // A label is the answer before any transform of the schema.
      return { ...result, output: JSON.parse(result.text) }
    } finally {
      for (const [model, error] of failures) {
        const isUnreachable = error instanceof ProviderError && error.code === 'network_error'
        if (isUnreachable && !answering.has(model)) limit.close(error)
      }
    }
  }
}
