import { existsSync, rmSync } from 'node:fs'
import { basename } from 'node:path'
import { ConfigError, type Provider } from 'trueshape'
import {
  type Checkpoint,
  type ExtractResult,
  evidencePage,
  extract,
  findEvidence,
  type Source,
} from 'trueshape/extract'
import { counted } from '../../data/wording.js'
import { fingerprintOf } from '../../extract/review.js'
import { pagesOf } from '../../extract/source.js'
import { CheckpointFile } from '../checkpoint-file.js'
import { sourceOf } from '../document.js'
import { InputError } from '../exit.js'
import { replaceFile } from '../output-files.js'
import type { ExtractSettings } from '../settings.js'
import {
  type Corrected,
  type CorrectionFile,
  correctedAnswer,
  digestOfFile,
  isAnswerEdited,
  trueOwnerOf,
  validated,
} from './corrections.js'
import { sha256 } from './names.js'
import type { DocumentOutcome } from './outcome.js'
import type { DocumentState, ResultFolder, StoredAnswer } from './store.js'

/** What the documents of one run share. */
export interface FolderRun extends ExtractSettings {
  folder: ResultFolder
  /** A digest of the schema and the instructions. */
  task: string
  signal: AbortSignal
  /** What this run has spent. */
  usage: { totalTokens: number }
}

/** Whether the run may still ask the model and read documents, or only gathers what is finished. */
export function isGoing({ signal, limit }: FolderRun): boolean {
  return !signal.aborted && !limit.closedBy
}

/** Brings one document's files in the folder up to date. A crash between any two steps does no harm. */
export class DocumentJob {
  readonly file: string
  /** What its files are called, once it has any. */
  name: string | undefined
  readonly #run: FolderRun
  readonly #bytes: Buffer
  #state: DocumentState
  #source: Promise<Source> | undefined

  constructor(run: FolderRun, file: string, bytes: Buffer) {
    this.file = file
    this.#run = run
    this.#bytes = bytes
    const content = sha256(bytes)
    const basis = sha256(content + run.task)
    this.#state = { file: run.folder.wayTo(file), content, basis, earlier: {}, sources: [] }
  }

  get content(): string {
    return this.#state.content
  }

  /** Takes up what earlier runs left under `name`, as far as it still holds. */
  resume(name: string): void {
    const { folder } = this.#run
    const before = folder.read(name)
    const { file, basis, content } = this.#state
    if (before.basis === basis) {
      this.name = name
      this.#state = before
      if (before.file !== file) this.#save({ file })
    } else if (isGoing(this.#run)) {
      this.name = name
      if (isAnswerEdited(folder, name, before)) folder.keepAsCorrection(name)
      const present = folder.correctionsOf(name).map((each) => [digestOfFile(each), before.basis])
      for (const kind of ['answer', 'page'] as const)
        rmSync(folder.fileOf(name, kind), { force: true })
      this.#checkpoints(name).remove()
      const sources = before.content === content ? before.sources : []
      this.#save({ sources, earlier: { ...Object.fromEntries(present), ...before.earlier } })
    }
  }

  /** A digest of its words. It has none if it is empty or cannot be read, which `finish` will say. */
  async words(): Promise<string | undefined> {
    if (this.#state.words || !isGoing(this.#run)) return this.#state.words
    const source = await this.#read().catch(() => '')
    const words = pagesOf(source).join(' ').replace(/\s+/g, ' ').trim()
    if (words) this.#state.words = sha256(words)
    return this.#state.words
  }

  /** Does what is left to do, and says where the document stands. */
  async finish(): Promise<DocumentOutcome> {
    const { folder, options } = this.#run
    const { file } = this
    const waiting: DocumentOutcome = { file, status: 'waiting', notes: [] }
    if (this.name === undefined && !isGoing(this.#run)) return waiting
    this.name ??= folder.nameFor(file)
    const { name } = this
    if (this.#source) {
      // One that cannot be read gets a name too, so that a person can supply its answer.
      const source = await this.#source.catch(() => undefined)
      this.#save(source === undefined ? {} : { sources: this.#sourcesWith(source) })
    }

    const { correction, problems } = await this.#corrected(name)
    const isSigned = !!correction && (correction.review?.signedOff ?? true)
    const validate = (answer?: StoredAnswer) =>
      answer && validated(answer.text, options.outputSchema)
    let stored = await validate(this.#state.answer)
    // A refinement of the schema may have changed, which its JSON Schema does not show.
    const isRefused = stored?.success === false
    if (!isSigned && (isRefused || !this.#isAnswerFinished(name))) {
      if (!isGoing(this.#run)) return waiting
      if (isRefused) {
        this.#checkpoints(name).remove()
        this.#forgetAnswer(name)
      }
      stored = await validate(await this.#extract(name))
    }
    const { answer, shown } = this.#state
    if (
      answer &&
      (shown !== (correction?.digest ?? '') || !existsSync(folder.fileOf(name, 'page')))
    ) {
      if (!isGoing(this.#run)) return waiting
      await this.#writePage(name, answer, correction)
    }

    const known = { file, hasPage: answer !== undefined }
    if (isSigned && problems.length === 0) {
      return {
        ...known,
        status: 'signed-off',
        notes: [signedText(correction)],
        output: correction.output,
      }
    }
    const { doubts = [] } = answer ?? {}
    const notes =
      correction && !isSigned ? [...problems, `${correction.file} is not signed off.`] : problems
    if (!stored?.success || notes.length + doubts.length > 0) {
      return { ...known, status: 'review', notes, doubts }
    }
    const unplaced = answer?.evidence.filter(({ match }) => match === 'none').length
    if (unplaced) notes.push(`${counted(unplaced, 'value has', 'values have')} no place in it.`)
    return { ...known, status: 'clean', notes, output: stored.data }
  }

  async #corrected(name: string): Promise<Corrected> {
    const { folder, options } = this.#run
    const corrected = await correctedAnswer(folder, name, this.#state, options.outputSchema)
    const { correction, problems } = corrected
    // A plain answer does not say whose it is. One that the page shows has been checked before.
    const { words, shown } = this.#state
    if (!correction || correction.review || !words || shown === correction.digest) return corrected
    const owner = trueOwnerOf(correction.value, await this.#read(), folder, name)
    if (owner === undefined) return corrected
    return {
      problems: [
        ...problems,
        `${correction.file} is of another document: it has the values of ${owner}. Rename or remove it.`,
      ],
    }
  }

  #read(): Promise<Source> {
    this.#source ??= sourceOf(this.#bytes, this.file, { images: true, signal: this.#run.signal })
    return this.#source
  }

  #save(changes: Partial<DocumentState>): void {
    this.#state = { ...this.#state, ...changes }
    if (this.name !== undefined) this.#run.folder.write(this.name, this.#state)
  }

  #sourcesWith(source: Source): string[] {
    return [...new Set([...this.#state.sources, fingerprintOf(source)])]
  }

  #checkpoints(name: string): CheckpointFile {
    return new CheckpointFile(this.#run.folder.fileOf(name, 'checkpoint'))
  }

  get #checks(): string {
    const { grounded, exhaustive, secondModel } = this.#run.options
    const second = secondModel && `${secondModel.name}/${secondModel.modelId}`
    return sha256(JSON.stringify({ grounded, exhaustive, second }))
  }

  #isAnswerFinished(name: string): boolean {
    const { answer } = this.#state
    if (!answer || answer.wasCutShort || answer.checks !== this.#checks) return false
    return existsSync(this.#run.folder.fileOf(name, 'answer'))
  }

  /** The file goes first, since one that differs from the state is taken for a person's. */
  #forgetAnswer(name: string): void {
    const { folder } = this.#run
    if (!isAnswerEdited(folder, name, this.#state))
      rmSync(folder.fileOf(name, 'answer'), { force: true })
    rmSync(folder.fileOf(name, 'page'), { force: true })
    this.#save({ answer: undefined, shown: undefined })
  }

  async #extract(name: string): Promise<StoredAnswer> {
    const { folder, options } = this.#run
    const source = await this.#read()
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
    const { text, evidence, doubts, agreement } = await this.#resumed(this.#checkpoints(name), {
      model,
      source,
    })
    const answer: StoredAnswer = {
      text,
      evidence,
      doubts,
      source: fingerprintOf(source),
      checks: this.#checks,
      wasCutShort: (hasFailed && doubts.length > 0) || !!agreement?.unreadParts,
      model: model.modelId,
      date: new Date().toISOString(),
    }
    this.#forgetAnswer(name)
    this.#save({ answer, sources: this.#sourcesWith(source) })
    const file = folder.fileOf(name, 'answer')
    if (!existsSync(file)) replaceFile(file, `${JSON.stringify(JSON.parse(text), null, 2)}\n`)
    return answer
  }

  /** Extracts from where the checkpoint ends. One that cannot be used is ours to replace. */
  async #resumed(
    checkpoints: CheckpointFile,
    reading: { model: Provider; source: Source },
  ): Promise<ExtractResult> {
    const { options, signal, usage } = this.#run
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

  async #writePage(name: string, answer: StoredAnswer, correction?: CorrectionFile): Promise<void> {
    const source = await this.#read()
    const { basis } = this.#state
    const about = {
      source,
      name,
      basis,
      title: basename(this.file),
      model: answer.model,
      date: new Date(answer.date),
    }
    const placed = (output: unknown) => ({ output, evidence: findEvidence(output, source) })
    const output = JSON.parse(answer.text)
    const { evidence, doubts } = answer
    const ofModel =
      answer.source === fingerprintOf(source) ? { output, evidence, doubts } : placed(output)
    let page: string | undefined
    try {
      if (!correction || correction.review)
        page = evidencePage({ ...about, ...ofModel, review: correction?.review })
    } catch (error) {
      // The saved file was edited by hand, so its changes no longer lead to its answer.
      if (!(error instanceof ConfigError) || !correction) throw error
    }
    page ??= evidencePage({ ...about, ...placed(correction?.value) })
    replaceFile(this.#run.folder.fileOf(name, 'page'), page)
    this.#save({ shown: correction?.digest ?? '', sources: this.#sourcesWith(source) })
  }
}

function signedText({ file, review }: CorrectionFile): string {
  if (!review) return `The answer is that of ${file}.`
  return `The answer is that of ${file}, with ${counted(review.changes.length, 'change')}.`
}
