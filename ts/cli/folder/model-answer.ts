import { ConfigError, type Provider } from 'trueshape'
import { type Checkpoint, type ExtractResult, extract, type Source } from 'trueshape/extract'
import { fingerprintOf } from '../../extract/review.js'
import type { CheckpointFile } from '../checkpoint-file.js'
import { InputError } from '../exit.js'
import type { FolderRun } from './folder-run.js'
import { sha256 } from './names.js'
import type { StoredAnswer } from './store.js'

/** A digest of the options that decide what is a doubt. */
export function checksOf({ options }: FolderRun): string {
  const { grounded, exhaustive, secondModel } = options
  const second = secondModel && `${secondModel.name}/${secondModel.modelId}`
  return sha256(JSON.stringify({ grounded, exhaustive, second }))
}

/** Has the model read a document, as far as its checkpoint does not hold the answer. */
export async function modelAnswer(
  run: FolderRun,
  source: Source,
  checkpoints: CheckpointFile,
): Promise<StoredAnswer> {
  const { options } = run
  // `extract` goes on without a second look that fails, and the next run should make up for it.
  let hasFailed = false
  const model: Provider = {
    ...options.model,
    generate: (request) =>
      options.model.generate(request).catch((error) => {
        hasFailed = true
        throw error
      }),
  }
  const { text, evidence, doubts, agreement } = await resumed(run, checkpoints, { model, source })
  return {
    text,
    evidence,
    doubts,
    source: fingerprintOf(source),
    checks: checksOf(run),
    wasCutShort: (hasFailed && doubts.length > 0) || !!agreement?.unreadParts,
    model: model.modelId,
    date: new Date().toISOString(),
  }
}

/** Extracts from where the checkpoint ends. One that cannot be used is ours to replace. */
async function resumed(
  { options, signal, usage }: FolderRun,
  checkpoints: CheckpointFile,
  reading: { model: Provider; source: Source },
): Promise<ExtractResult> {
  let spent: number | undefined
  const from = async (resumeFrom: Checkpoint | undefined) => {
    const result = await extract({
      ...options,
      ...reading,
      signal,
      resumeFrom,
      onProgress(progress) {
        usage.totalTokens += progress.usage.totalTokens - (spent ?? progress.usage.totalTokens)
        spent = progress.usage.totalTokens
        checkpoints.update(progress.checkpoint)
      },
    })
    checkpoints.write()
    return result
  }
  try {
    return await from(checkpoints.read())
  } catch (error) {
    const isRefused = error instanceof ConfigError || error instanceof InputError
    if (!isRefused || spent !== undefined) throw error
    return from(undefined)
  }
}
