// Has the second model read each part, and joins its answers as the first model's are joined.
import { isSamePlainValue } from '../../compare/compare.js'
import type { Provider } from '../../data/provider.js'
import { InvalidOutputError, RefusalError } from '../../errors.js'
import { valueAt } from '../../output/values.js'
import type { FinishedPart } from '../checkpoint.js'
import { draftOf, type JoinedDraft } from '../draft.js'
import { attempt, type Job, remembered, tellProgress } from '../job.js'
import type { Field } from '../join/answers.js'
import type { ExtractOptions } from '../options.js'
import { askFields, type FieldsAnswer } from '../parts/ask-fields.js'
import { askPart } from '../parts/ask-part.js'
import { ownRecordsOnly } from '../parts/own-records.js'
import type { SourcePart } from '../parts/split.js'
import { withValueAt } from '../walk.js'

const NO_USAGE = { inputTokens: 0, outputTokens: 0, totalTokens: 0 }

/** The second model's joined answer. */
export interface SecondReading {
  draft: JoinedDraft
  /** The parts for which it gave no valid answer, in order. */
  unread: SourcePart[]
}

/** The second model's side of an extraction. It never sees the first model's answer. */
export class SecondReader {
  readonly #job: Job
  readonly #parts: FinishedPart[] = []
  readonly #unread: SourcePart[] = []

  constructor(job: Job, model: Provider) {
    const keyPrefix = `second ${model.name}/${model.modelId} `
    this.#job = { ...job, options: optionsFor(model, job.options), steps: [], keyPrefix }
    for (const part of job.saved.parts) {
      if (!job.saved.followUps[keyPrefix + keyOf(part)]) this.awaitPart(part)
    }
  }

  /** Keeps a part from counting as done until it has been read here too. */
  awaitPart({ start }: SourcePart): void {
    this.#job.progress.awaited.add(start)
  }

  /** A part that the model cannot answer is noted, so that a poor model does not cost the answer. */
  async read({ start, end, context }: SourcePart): Promise<void> {
    const [job, part] = [this.#job, { start, end, context }]
    try {
      const saved = await remembered(job, keyOf(part), async () => {
        const answer = await askPart(job, part)
        job.progress.awaited.delete(start)
        return answer
      })
      this.#parts.push({ ...part, ...saved })
    } catch (error) {
      if (!(error instanceof InvalidOutputError || error instanceof RefusalError)) throw error
      this.#unread.push(part)
      this.#parts.push({ ...part, answer: 'null', usage: NO_USAGE })
      job.progress.awaited.delete(start)
      await tellProgress(job)
    }
  }

  /** Joins the parts. `first` is the answer that the reading will be held against. */
  async joined(first: unknown): Promise<SecondReading> {
    const job = this.#job
    const inOrder = (a: SourcePart, b: SourcePart) => a.start - b.start
    let draft = draftOf(job, { parts: this.#parts.sort(inOrder), looks: [], settled: [] })
    const parts = await ownRecordsOnly(job, draft)
    if (parts) draft = draftOf(job, { ...draft, parts })
    const open = draft.fields.filter(({ values }) => values.length > 1)
    if (open.length > 0) {
      const answer = await attempt(job, () => askFields(job, draft.value, open))
      draft = draftOf(job, { ...draft, settled: [answer ?? dissenting(open, first)] })
    }
    return { draft, unread: this.#unread.sort(inOrder) }
  }
}

function keyOf({ start, end }: SourcePart): string {
  return `part ${start}-${end}`
}

/** No other model may stand in: were it the first, its answer would pass for agreement. */
function optionsFor(model: Provider, options: ExtractOptions): ExtractOptions {
  const { fallbacks: _, repairModel: __, validateOutput: ___, prepareStep, ...shared } = options
  if (!prepareStep) return { ...shared, model }
  return {
    ...shared,
    model,
    prepareStep: async (next) => ({ ...(await prepareStep(next)), model }),
  }
}

/** For fields that the model's parts left open, a value that differs from the first model's. */
function dissenting(fields: Field[], first: unknown): FieldsAnswer {
  const answer = fields.reduce<unknown>((whole, { path, values }) => {
    const other = values.find((value) => !isSamePlainValue(valueAt(first, path), value))
    return withValueAt(whole, path, other ?? values[0])
  }, {})
  return { fields, answer: JSON.stringify(answer), usage: NO_USAGE }
}
