import { existsSync, rmSync } from 'node:fs'
import { basename } from 'node:path'
import type { Source } from 'trueshape/extract'
import { counted } from '../../data/wording.js'
import { fingerprintOf } from '../../extract/review.js'
import { pagesOf } from '../../extract/source.js'
import { CheckpointFile } from '../checkpoint-file.js'
import { sourceOf } from '../document.js'
import { replaceFile } from '../output-files.js'
import { type DocumentDigests, digestOfAnswer } from './books.js'
import {
  type Corrected,
  type CorrectionFile,
  correctedAnswer,
  digestOfFile,
  isAnswerEdited,
  trueOwnerOf,
  validated,
} from './corrections.js'
import { documentPage } from './document-page.js'
import { type FolderRun, isGoing } from './folder-run.js'
import { checksOf, modelAnswer } from './model-answer.js'
import { sha256 } from './names.js'
import type { DocumentOutcome } from './outcome.js'
import type { DocumentState, StoredAnswer } from './store.js'

/** Brings one document's files in the folder up to date. A crash between any two steps does no harm. */
export class DocumentJob {
  readonly file: string
  /** What its files are called, once it has any. */
  name: string | undefined
  readonly #run: FolderRun
  #bytes: Buffer
  #state: DocumentState
  #source: Promise<Source> | undefined
  #answers: Pick<DocumentDigests, 'answer' | 'modelAnswer'> = {}

  constructor(run: FolderRun, file: string, bytes: Buffer) {
    this.file = file
    this.#run = run
    this.#bytes = bytes
    const content = sha256(bytes)
    const basis = sha256(content + run.task)
    this.#state = { file: run.folder.wayTo(file), content, basis, earlier: {}, sources: [] }
  }

  /** Its words are known after `open`, and its answers after `finish`. */
  get identity(): DocumentDigests {
    const { file, content, words } = this.#state
    return { file, content, words, ...this.#answers }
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

  /** Gives it a name, also if it cannot be read, so that a person can supply its answer. */
  async open(): Promise<void> {
    if (this.#state.words || !isGoing(this.#run)) return
    const source = await this.#read().catch(() => undefined)
    this.name ??= this.#run.folder.nameFor(this.file)
    const text = pagesOf(source ?? '')
      .join(' ')
      .replace(/\s+/g, ' ')
      .trim()
    this.#save({
      ...(text && { words: sha256(text) }),
      ...(source !== undefined && { sources: this.#sourcesWith(source) }),
    })
  }

  /** Remembers which of two copies is the later one, so that they never change places. */
  setCopy(isCopy: boolean): void {
    if (isCopy !== !!this.#state.isCopy) this.#save({ isCopy })
  }

  /** Does what is left to do, and says where the document stands. */
  async finish(): Promise<DocumentOutcome> {
    const { folder, options } = this.#run
    const { file, name } = this
    const waiting: DocumentOutcome = { file, status: 'waiting', notes: [] }
    if (name === undefined) return waiting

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

    const ofModel = answer && digestOfAnswer(JSON.parse(answer.text))
    this.#answers = {
      answer: isSigned ? digestOfAnswer(correction.value) : ofModel,
      modelAnswer: ofModel,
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

  /** Lets go of its bytes and pages, since it may wait long for the documents before it. */
  close(): void {
    this.#bytes = Buffer.alloc(0)
    this.#source = undefined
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

  #isAnswerFinished(name: string): boolean {
    const { answer } = this.#state
    if (!answer || answer.wasCutShort || answer.checks !== checksOf(this.#run)) return false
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
    const source = await this.#read()
    const answer = await modelAnswer(this.#run, source, this.#checkpoints(name))
    this.#forgetAnswer(name)
    this.#save({ answer, sources: this.#sourcesWith(source) })
    const file = this.#run.folder.fileOf(name, 'answer')
    if (!existsSync(file))
      replaceFile(file, `${JSON.stringify(JSON.parse(answer.text), null, 2)}\n`)
    return answer
  }

  async #writePage(name: string, answer: StoredAnswer, correction?: CorrectionFile): Promise<void> {
    const source = await this.#read()
    const { basis } = this.#state
    const page = documentPage(
      { source, name, basis, title: basename(this.file) },
      answer,
      correction,
    )
    replaceFile(this.#run.folder.fileOf(name, 'page'), page)
    this.#save({ shown: correction?.digest ?? '', sources: this.#sourcesWith(source) })
  }
}

function signedText({ file, review }: CorrectionFile): string {
  if (!review) return `The answer is that of ${file}.`
  return `The answer is that of ${file}, with ${counted(review.changes.length, 'change')}.`
}
