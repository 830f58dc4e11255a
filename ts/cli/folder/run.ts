import { existsSync } from 'node:fs'
import { AgentError, InvalidOutputError, ProviderError } from 'trueshape'
import { readDocumentBytes } from '../document.js'
import { InputError, inCommandTerms, messageOf, unwrapped, WriteError } from '../exit.js'
import { DocumentJob, type FolderRun, isGoing } from './document-job.js'
import type { DocumentOutcome } from './outcome.js'
import type { KnownDocument } from './store.js'

/** A file that is ready to be worked on, with what a person should know of it. */
interface Admitted {
  job: DocumentJob
  notes: string[]
}

/** Works through some files, several at once. Resolves with their outcomes, in the order given. */
export async function runDocuments(
  run: FolderRun,
  files: string[],
  onOutcome: (outcome: DocumentOutcome) => void,
): Promise<DocumentOutcome[]> {
  const outcomes = new Map<string, DocumentOutcome>()
  const queue = admitted(run, files)
  const worker = async () => {
    for await (const next of queue) {
      const outcome = 'job' in next ? await finished(run, next) : next
      outcomes.set(outcome.file, outcome)
      onOutcome(outcome)
    }
  }
  const length = Math.min(run.options.concurrency, files.length)
  await Promise.all(Array.from({ length }, worker))
  return files.flatMap((file) => outcomes.get(file) ?? [])
}

/** Reads the files one at a time, so that which of two copies counts never depends on timing. */
async function* admitted(
  run: FolderRun,
  files: string[],
): AsyncGenerator<Admitted | DocumentOutcome> {
  const { folder } = run
  const unlisted = new Map(folder.known.map((known) => [known.file, known]))
  const listed = files.map((file) => {
    const way = folder.wayTo(file)
    const name = unlisted.get(way)?.name
    unlisted.delete(way)
    return { file, name }
  })
  // A new copy must not take the place of a document that may have been signed off.
  listed.sort((a, b) => Number(a.name === undefined) - Number(b.name === undefined))
  // Both are looked up by a digest of bytes or of words.
  const firstFiles = new Map<string | undefined, string>()
  const earlier = new Map<string | undefined, KnownDocument>()
  for (const known of unlisted.values()) {
    if (known.words) earlier.set(known.content, known).set(known.words, known)
  }

  async function admit(
    file: string,
    name: string | undefined,
  ): Promise<Admitted | DocumentOutcome> {
    const job = new DocumentJob(run, file, await readDocumentBytes(file))
    const duplicateOf = (other: string): DocumentOutcome => {
      return { file, status: 'duplicate', notes: [`It is the same document as ${other}.`] }
    }
    if (name !== undefined) job.resume(name)
    const words = firstFiles.has(job.content) ? undefined : await job.words()
    const first = firstFiles.get(job.content) ?? firstFiles.get(words)
    if (first !== undefined) return duplicateOf(first)

    const notes: string[] = []
    const known = name === undefined ? (earlier.get(job.content) ?? earlier.get(words)) : undefined
    if (known) {
      const path = folder.pathOf(known)
      if (existsSync(path)) return duplicateOf(`${path}, which an earlier run read`)
      notes.push(`An earlier run read this document as ${path}, so it may be in an earlier CSV.`)
      if (known.content === job.content) job.resume(known.name)
    }
    const digest = words ?? (await job.words())
    if (digest) firstFiles.set(job.content, file).set(digest, file)
    return { job, notes }
  }

  for (const { file, name } of listed) {
    yield await admit(file, name).catch((error) => failure(run, file, error))
  }
}

async function finished(run: FolderRun, { job, notes }: Admitted): Promise<DocumentOutcome> {
  const outcome = await job.finish().catch((error) => failure(run, job.file, error))
  return {
    ...outcome,
    name: job.name,
    isSeenBefore: notes.length > 0,
    notes: [...outcome.notes, ...notes],
  }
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
