import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { AgentError, InvalidOutputError, ProviderError } from 'trueshape'
import { readDocumentBytes } from '../document.js'
import { InputError, inCommandTerms, messageOf, unwrapped, WriteError } from '../exit.js'
import type { Original } from './books.js'
import { DocumentJob } from './document-job.js'
import { type FolderRun, isGoing } from './folder-run.js'
import { releaseName } from './names.js'
import { type DocumentOutcome, isAccepted } from './outcome.js'

/** A file that has been opened. */
interface Admitted {
  job: DocumentJob
  /** The document whose bytes or words it has. */
  original: Original | undefined
  /** The name of the file by which a person has it booked all the same. */
  release: string
  isReleased: boolean
}

/** What a run tells as it goes. An outcome may have to wait for those of earlier documents. */
interface RunEvents {
  onDone: () => void
  onOutcome: (outcome: DocumentOutcome) => void
}

/** Works through some files, several at once. Resolves with their outcomes, in the order given. */
export async function runDocuments(
  run: FolderRun,
  files: string[],
  { onDone, onOutcome }: RunEvents,
): Promise<DocumentOutcome[]> {
  const outcomes = new Map<string, DocumentOutcome>()
  const queue = admitted(run, files)
  // They are settled in the queue's order, so which of two equal answers counts never depends on timing.
  let settling = Promise.resolve()
  const worker = async () => {
    for await (const next of queue) {
      const finishing = 'job' in next ? finished(run, next) : next
      settling = settling.then(async () => {
        const outcome = 'job' in next ? settled(run, next, await finishing) : next
        outcomes.set(outcome.file, outcome)
        onOutcome(outcome)
      })
      await finishing
      if ('job' in next) next.job.close()
      onDone()
    }
  }
  const length = Math.min(run.options.concurrency, files.length)
  await Promise.all(Array.from({ length }, worker))
  await settling
  return files.flatMap((file) => outcomes.get(file) ?? [])
}

/** Opens the files one at a time, each original before its copies. */
async function* admitted(
  run: FolderRun,
  files: string[],
): AsyncGenerator<Admitted | DocumentOutcome> {
  const { folder, books } = run
  const byWay = new Map(folder.known.map((known) => [known.file, known]))
  const listed = files.map((file) => {
    const way = folder.wayTo(file)
    const known = byWay.get(way)
    return { file, name: known?.name, rank: books.rankOf(way), isLate: !known || !!known.isCopy }
  })
  // A copy must not take the place of a document that is booked, or may have been signed off.
  // Among new files, the copy has the longer name: `a copy.pdf`, `a (1).pdf`, `Copy of a.pdf`.
  listed.sort(
    (a, b) =>
      a.rank - b.rank ||
      Number(a.isLate) - Number(b.isLate) ||
      basename(a.file).length - basename(b.file).length,
  )
  // A file that was renamed keeps its answer and its corrections.
  const gone = folder.known.filter((known) => !existsSync(folder.pathOf(known)))
  gone.sort((a, b) => Number(!a.isCopy) - Number(!b.isCopy))
  const goneNames = new Map(gone.map(({ content, name }) => [content, name]))
  const resumed = new Set(listed.map(({ name }) => name))

  async function admit(
    file: string,
    name: string | undefined,
  ): Promise<Admitted | DocumentOutcome> {
    const job = new DocumentJob(run, file, await readDocumentBytes(file))
    const formerName = goneNames.get(job.identity.content)
    name ??= resumed.has(formerName) ? undefined : formerName
    resumed.add(name)
    if (name !== undefined) job.resume(name)
    await job.open()
    if (job.name === undefined) return { file, status: 'waiting', notes: [] }

    const release = releaseName(job.name, books.releaseCode(job.identity))
    const isReleased = folder.hasRelease(release)
    const original = books.originalOf(job.identity)
    job.setCopy(!!original)
    if (!original && !isReleased) books.claim(job.identity)
    return { job, original, release, isReleased }
  }

  for (const { file, name } of listed) {
    yield await admit(file, name).catch((error) => failure(run, file, error))
  }
}

/** The model is not asked about a copy that is held back. */
async function finished(
  run: FolderRun,
  { job, original, isReleased }: Admitted,
): Promise<DocumentOutcome> {
  if (original && !isReleased) return { file: job.file, status: 'duplicate', notes: [] }
  return job.finish().catch((error) => failure(run, job.file, error))
}

/** Books a document that is accepted, unless it repeats another. */
function settled(
  { folder, books }: FolderRun,
  admission: Admitted,
  outcome: DocumentOutcome,
): DocumentOutcome {
  const { job, release, isReleased } = admission
  const { file, name, identity } = job
  if (outcome.status === 'waiting') return { ...outcome, name }
  books.see(identity)
  const original =
    admission.original ?? (isAccepted(outcome) ? books.originalOf(identity) : undefined)
  if (original && !isReleased) {
    const remedy = `To book it all the same, make an empty file ${join(folder.path, release)} and run again.`
    const notes = [books.reasonText(original), remedy]
    return { file, name, status: 'duplicate', hasPage: !!outcome.hasPage, notes, release }
  }
  if (isAccepted(outcome)) books.book(identity, original)
  return { ...outcome, name }
}

/** The outcome of a document that met an error. One that all others would meet too ends the job. */
function failure(run: FolderRun, file: string, thrown: unknown): DocumentOutcome {
  const error = unwrapped(thrown)
  const { limit } = run
  const isUnreachable = error instanceof ProviderError && error.code === 'network_error'
  if (error instanceof WriteError || (isUnreachable && !limit.hasAnswered)) limit.close(error)
  const isOfTheFile = error instanceof InputError && !(error instanceof WriteError)
  if (!isGoing(run) && (!isOfTheFile || run.signal.aborted))
    return { file, status: 'waiting', notes: [] }
  const isExpected = error instanceof AgentError || error instanceof InputError
  const message = `${isExpected ? '' : 'An unexpected error: '}${inCommandTerms(messageOf(error))}`
  const issues = error instanceof InvalidOutputError ? error.issues.slice(0, 3) : []
  const unsaid = issues.map((issue) => issue.message).filter((each) => !message.includes(each))
  return { file, status: 'failed', notes: [message, ...unsaid] }
}
