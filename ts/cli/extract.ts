import { basename } from 'node:path'
import { InvalidOutputError, ProviderError } from 'trueshape'
import {
  type ExtractOptions,
  type ExtractResult,
  evidencePage,
  extract,
  isExtractError,
} from 'trueshape/extract'
import { counted, pathText } from '../data/wording.js'
import { readArguments, required } from './arguments.js'
import { CheckpointFile, type Outlook } from './checkpoint-file.js'
import { readDocumentBytes, sourceOf } from './document.js'
import { noteDoubts } from './doubts.js'
import { EXIT, InputError, reportError } from './exit.js'
import { folderCommand } from './folder/command.js'
import { EXTRACT_HELP } from './help.js'
import { inputFile, nameOf, STDIN } from './input.js'
import { isFolderOrPattern, listFiles } from './list-files.js'
import { checkOutputs, replaceFile } from './output-files.js'
import { partsView } from './progress.js'
import { SETTING_OPTIONS, settingsOf } from './settings.js'
import { catchSignals, releaseSignals, reportStop } from './signals.js'
import { note, noteList, print, printJson } from './terminal.js'

const OPTIONS = {
  ...SETTING_OPTIONS,
  out: { type: 'string', short: 'o' },
  csv: { type: 'string' },
  page: { type: 'string' },
  checkpoint: { type: 'string' },
} as const

type Values = ReturnType<typeof readArguments<typeof OPTIONS>>['values']

/** `trueshape extract`. Resolves with the exit code. */
export async function extractCommand(args: string[]): Promise<number> {
  const { values, files } = readArguments('extract', args, OPTIONS)
  if (values.help) return print(EXTRACT_HELP).then(() => EXIT.done)
  const otherInputs = [values.schema, values['instructions-file']]
  if (values.out === undefined) {
    if (values.csv !== undefined) throw new InputError('--csv needs --out DIR.')
    return extractOne(inputFile(onlyFile(files), 'extract', otherInputs), otherInputs, values)
  }
  if (values.page !== undefined || values.checkpoint !== undefined) {
    throw new InputError(
      '--out keeps a page and a checkpoint for each document. Leave out --page and --checkpoint.',
    )
  }
  if (files.length === 0 || files.includes(STDIN)) {
    throw new InputError('--out takes files or folders, and cannot read a document from stdin.')
  }
  const folder = {
    ...values,
    out: required(values.out, '--out DIR'),
    documents: files,
    otherInputs,
  }
  return folderCommand(folder, await settingsOf(values))
}

function onlyFile(args: string[]): string | undefined {
  const isOne = args.length <= 1 && !args.some(isFolderOrPattern)
  const files = isOne ? args : listFiles(args, () => false).files
  if (isOne || files.length === 1) return files[0]
  throw new InputError(`Give one file, not ${files.length}, or add --out DIR for several.`)
}

async function extractOne(
  input: string,
  otherInputs: (string | undefined)[],
  values: Values,
): Promise<number> {
  const { page, checkpoint } = values
  checkOutputs({ '--page': page, '--checkpoint': checkpoint }, [input, ...otherInputs])
  const checkpoints = new CheckpointFile(checkpoint)
  const options: ExtractOptions = {
    ...(await settingsOf(values)).options,
    resumeFrom: checkpoints.read(),
    source: await sourceOf(await readDocumentBytes(input), input, { images: page !== undefined }),
  }

  const signal = catchSignals()
  let result: ExtractResult
  let hasAllParts = false
  try {
    const view = partsView(values.quiet)
    result = await extract({
      ...options,
      signal,
      onProgress(progress) {
        checkpoints.update(progress.checkpoint)
        view.update(progress)
        hasAllParts = progress.done === progress.total
      },
    }).finally(view.close)
  } catch (error) {
    const outlook = signal.aborted ? 'passing' : outlookOf(error, hasAllParts)
    const advice = checkpoints.rescue(outlook, isExtractError(error) ? error.checkpoint : undefined)
    const code = signal.aborted ? reportStop(signal) : reportError(error)
    if (advice) note(advice)
    return code
  }
  releaseSignals()

  const { output, text, doubts, agreement, evidence, fixes, parts, usage } = result
  try {
    checkpoints.write()
    if (page !== undefined) {
      // The paths of the evidence lead into the answer as it was before any transform.
      const shown = { source: options.source, output: JSON.parse(text), evidence, doubts }
      const about = {
        title: basename(nameOf(input)),
        model: options.model.modelId,
        date: new Date(),
      }
      replaceFile(page, evidencePage({ ...shown, ...about }))
    }
  } finally {
    // A full disk must not cost the answer.
    await printJson(
      values.details ? { output, doubts, agreement, evidence, fixes, parts, usage } : output,
    )
  }
  if (!values.quiet) noteSummary(result, options.resumeFrom?.parts.length ?? 0)
  noteDoubts(doubts, options.source)
  if (page !== undefined && !values.quiet) note(`Wrote ${page}.`)
  return doubts.length > 0 ? EXIT.doubts : EXIT.done
}

function outlookOf(error: unknown, hasAllParts: boolean): Outlook {
  if (error instanceof ProviderError && error.retryable) return 'passing'
  return error instanceof InvalidOutputError && hasAllParts ? 'in-the-parts' : 'lasting'
}

function noteSummary(result: ExtractResult, resumed: number): void {
  const { agreement, evidence, parts, usage } = result
  const fromBefore = resumed > 0 ? ` (${resumed.toLocaleString('en')} from the checkpoint)` : ''
  const tokens = usage.totalTokens > 0 ? `, with ${counted(usage.totalTokens, 'token')}` : ''
  const values = counted(evidence.length, 'value')
  note(`Extracted ${values} from ${counted(parts.length, 'part')}${fromBefore}${tokens}.`)
  if (agreement) {
    const { agreed, settled, disputed, unchecked } = agreement
    const [all, ...counts] = [
      agreed + settled + disputed + unchecked,
      agreed,
      settled,
      disputed,
      unchecked,
    ]
    const [same, bySource, open, rest] = counts.map((count) => count.toLocaleString('en'))
    note(
      `The models agree on ${same} of ${counted(all, 'value')}. Settled by the source: ${bySource}. Disputed: ${open}. Not compared: ${rest}.`,
    )
  }
  const unplaced = evidence.filter(({ match }) => match === 'none')
  if (unplaced.length > 0) note(`${counted(unplaced.length, 'value')} with no place in the source:`)
  noteList(unplaced.map(({ path }) => pathText(path)))
}
