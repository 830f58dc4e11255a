import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { extract, isExtractError, toCsv } from 'trueshape/extract'
import { counted } from '../../data/wording.js'
import { deriveJsonSchema } from '../../schema/derive.js'
import { doubtsText } from '../doubts.js'
import { EXIT, InputError, reportError } from '../exit.js'
import { listFiles } from '../list-files.js'
import { checkOutputs, placeOf, replaceFile } from '../output-files.js'
import { documentsView } from '../progress.js'
import type { ExtractSettings } from '../settings.js'
import { catchSignals, releaseSignals, reportStop } from '../signals.js'
import { note, noteList, printJsonLine } from '../terminal.js'
import { Books } from './books.js'
import type { FolderRun } from './folder-run.js'
import { indexPage } from './index-page.js'
import { sha256 } from './names.js'
import { byStatus, type DocumentOutcome, isAccepted, STATUS_LABELS } from './outcome.js'
import { runDocuments } from './run.js'
import { ResultFolder } from './store.js'

/** The arguments of `trueshape extract --out`, besides the settings. */
interface FolderArguments {
  /** Files, folders and patterns. */
  documents: string[]
  /** The schema and the instructions, which may lie among the documents. */
  otherInputs: (string | undefined)[]
  out: string
  csv?: string | undefined
  quiet?: boolean | undefined
  details?: boolean | undefined
}

/** `trueshape extract --out`. Resolves with the exit code. */
export async function folderCommand(
  args: FolderArguments,
  settings: ExtractSettings,
): Promise<number> {
  const { csv, quiet } = args
  const task = await taskOf(settings)
  const folder = new ResultFolder(args.out)
  const others = args.otherInputs.flatMap((file) =>
    file && existsSync(file) ? [placeOf(file)] : [],
  )
  const isSkipped = (place: string) => folder.owns(place) || others.includes(place)
  const { files, leftOut } = listFiles(args.documents, isSkipped)
  if (files.length === 0) {
    throw new InputError(`There is no PDF or text file in ${args.documents.join(', ')}.`)
  }
  if (csv !== undefined) {
    checkOutputs({ '--csv': csv }, [...files, ...others])
    if (dirname(placeOf(csv)) === placeOf(args.out) && !/\.csv$/i.test(csv)) {
      throw new InputError(`Inside --out, the name of --csv must end in .csv.`)
    }
    folder.claimCsv(csv)
  }

  const run: FolderRun = {
    ...settings,
    folder,
    books: new Books(folder),
    task,
    signal: catchSignals(),
    usage: { totalTokens: 0 },
  }
  const view = documentsView(quiet)
  const progress = { done: 0, total: files.length, usage: run.usage }
  view.update(progress)
  const outcomes = await runDocuments(run, files, {
    onDone: () => view.update({ ...progress, done: ++progress.done }),
    onOutcome(outcome) {
      if (outcome.status !== 'waiting' && !(quiet && isAccepted(outcome)))
        note(outcomeText(outcome))
    },
  }).finally(view.close)

  const strays = folder.strayCorrections()
  const listed = new Set(outcomes.map(({ name }) => name))
  const earlier = folder.known.filter(
    ({ name }) => !listed.has(name) && existsSync(folder.fileOf(name, 'page')),
  )
  const accepted = outcomes.filter(isAccepted)
  try {
    // First, so that no crash leaves a document in a CSV and the folder unaware of it.
    if (csv !== undefined || args.details) run.books.save()
    if (csv !== undefined) {
      const schema = JSON.parse(deriveJsonSchema(settings.options.outputSchema))
      const answers = accepted.map(({ file, output }) => ({ file, output }))
      replaceFile(csv, toCsv(answers, schema))
    }
  } finally {
    replaceFile(folder.index, indexPage({ outcomes, leftOut, strays, earlier, csv }))
  }
  releaseSignals()
  if (args.details) {
    for (const { file, name, status, notes, doubts, output } of outcomes) {
      await printJsonLine({ file, name, status, notes, doubts, output })
    }
  }

  if (leftOut.length > 0) note(`Left out, as not named like PDFs or text:`)
  noteList(leftOut)
  for (const file of strays) note(`${file} is not used: no document has that name.`)
  if (!quiet) noteSummary(run, outcomes, csv)
  if (run.signal.aborted || run.limit.closedBy) return reportEarlyEnd(run, outcomes)
  if (outcomes.some(({ status }) => status === 'failed')) return EXIT.documentsFailed
  return accepted.length < outcomes.length || strays.length > 0 ? EXIT.doubts : EXIT.done
}

/**
 * A digest of the schema and the instructions, as a checkpoint tells them apart. It comes from an
 * extraction that is aborted before it asks, which also refuses wrong options once for all files.
 */
async function taskOf({ options }: ExtractSettings): Promise<string> {
  const error = await extract({ ...options, source: '.', signal: AbortSignal.abort() }).catch(
    (error) => error,
  )
  if (!isExtractError(error)) throw error
  return sha256(`${error.checkpoint.schema} ${error.checkpoint.instructions}`)
}

function outcomeText({ file, status, notes, doubts = [] }: DocumentOutcome): string {
  const doubted = doubts.length > 0 ? [`${doubtsText(doubts)}.`] : []
  return [`${file}: ${STATUS_LABELS[status]}.`, ...doubted, ...notes].join(' ')
}

function noteSummary(
  { folder, usage }: FolderRun,
  outcomes: DocumentOutcome[],
  csv?: string,
): void {
  const counts = byStatus(outcomes).map(
    (group) => `${group.label}: ${group.outcomes.length.toLocaleString('en')}.`,
  )
  const tokens = usage.totalTokens > 0 ? `, with ${counted(usage.totalTokens, 'token')}` : ''
  note(`${counted(outcomes.length, 'document')}${tokens}. ${counts.join(' ')}`)
  if (csv !== undefined) {
    const held = outcomes.filter((outcome) => !isAccepted(outcome))
    note(
      `Wrote ${csv} from ${counted(outcomes.length - held.length, 'document')}.${held.length > 0 ? ' Not in it:' : ''}`,
    )
    noteList(held.map(({ file, status }) => `${file} (${STATUS_LABELS[status].toLowerCase()})`))
  }
  note(`Wrote ${folder.index}.`)
}

function reportEarlyEnd({ signal, limit }: FolderRun, outcomes: DocumentOutcome[]): number {
  const code = signal.aborted ? reportStop(signal) : reportError(limit.closedBy)
  const waiting = outcomes.filter(({ status }) => status === 'waiting').length
  const when = signal.aborted ? 'To carry on' : 'Once you have removed the cause'
  note(`${counted(waiting, 'document')} not finished. ${when}, run the same command again.`)
  return code
}
