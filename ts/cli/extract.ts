import { constants } from 'node:os'
import { basename } from 'node:path'
import { InvalidOutputError, ProviderError } from 'trueshape'
import {
  type ExtractOptions,
  type ExtractResult,
  evidencePage,
  extract,
  isExtractError,
  type Source,
} from 'trueshape/extract'
import { COMMON_OPTIONS, decimal, keysOf, mendOf, readArguments, wholeNumber } from './arguments.js'
import { CheckpointFile, type Outlook } from './checkpoint-file.js'
import { noteDoubts } from './doubts.js'
import { EXIT, reportError } from './exit.js'
import { EXTRACT_HELP } from './help.js'
import { inputFile, nameOf, readText } from './input.js'
import { modelOf } from './model.js'
import { checkOutputs, replaceFile } from './output-files.js'
import { progressView } from './progress.js'
import { loadSchema } from './schema.js'
import { counted, note, noteList, pathText, print, printJson } from './terminal.js'

const OPTIONS = {
  ...COMMON_OPTIONS,
  model: { type: 'string', short: 'm' },
  'base-url': { type: 'string' },
  page: { type: 'string' },
  checkpoint: { type: 'string' },
  instructions: { type: 'string' },
  'instructions-file': { type: 'string' },
  grounded: { type: 'string', multiple: true },
  'no-exhaustive': { type: 'boolean' },
  'part-size': { type: 'string' },
  concurrency: { type: 'string' },
  repairs: { type: 'string' },
  retries: { type: 'string' },
  timeout: { type: 'string' },
  temperature: { type: 'string' },
  'max-output-tokens': { type: 'string' },
  'context-length': { type: 'string' },
} as const

type Values = ReturnType<typeof readArguments<typeof OPTIONS>>['values']

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** `trueshape extract`. Resolves with the exit code. */
export async function extractCommand(args: string[]): Promise<number> {
  const { values, file } = readArguments('extract', args, OPTIONS)
  if (values.help) return print(EXTRACT_HELP).then(() => EXIT.done)
  const { page, checkpoint } = values
  const otherInputs = [values.schema, values['instructions-file']]
  const input = inputFile(file, 'extract', otherInputs)
  checkOutputs({ '--page': page, '--checkpoint': checkpoint }, [input, ...otherInputs])
  const checkpoints = new CheckpointFile(checkpoint)
  const options: ExtractOptions = {
    ...settingsOf(values),
    outputSchema: await loadSchema(values),
    instructions: await instructionsOf(values),
    resumeFrom: checkpoints.read(),
    source: sourceOf(await readText(input)),
  }

  const stop = new AbortController()
  // The listeners stay, since npx passes on a Ctrl+C that the terminal has sent here too.
  for (const name of SIGNALS) process.on(name, () => stop.abort(name))
  let result: ExtractResult
  let hasAllParts = false
  try {
    const view = progressView(values.quiet)
    result = await extract({
      ...options,
      // The answer is written whatever its doubts, and the exit code tells of them.
      onDoubt: 'return',
      signal: stop.signal,
      onProgress(progress) {
        checkpoints.update(progress.checkpoint)
        view.update(progress)
        hasAllParts = progress.done === progress.total
      },
    }).finally(view.close)
  } catch (error) {
    const outlook = stop.signal.aborted ? 'passing' : outlookOf(error, hasAllParts)
    const advice = checkpoints.rescue(outlook, isExtractError(error) ? error.checkpoint : undefined)
    const code = stop.signal.aborted ? reportStop(stop.signal.reason) : reportError(error)
    if (advice) note(advice)
    return code
  }
  for (const name of SIGNALS) process.removeAllListeners(name)

  const { output, text, doubts, evidence, fixes, parts, usage } = result
  try {
    checkpoints.write()
    if (page !== undefined) {
      // The paths of the evidence lead into the answer as it was before any transform.
      const shown = { source: options.source, output: JSON.parse(text), evidence, doubts }
      replaceFile(page, evidencePage({ ...shown, title: basename(nameOf(input)) }))
    }
  } finally {
    // A full disk must not cost the answer.
    await printJson(values.details ? { output, doubts, evidence, fixes, parts, usage } : output)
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

function settingsOf(values: Values) {
  const seconds = wholeNumber(values.timeout, '--timeout')
  return {
    model: modelOf(values),
    mend: mendOf(values.mend),
    grounded: values.grounded?.map(groundedPath),
    exhaustive: !values['no-exhaustive'],
    partSize: wholeNumber(values['part-size'], '--part-size'),
    concurrency: wholeNumber(values.concurrency, '--concurrency'),
    maxOutputRetries: wholeNumber(values.repairs, '--repairs', 0),
    maxRetries: wholeNumber(values.retries, '--retries', 0),
    callTimeoutMs: seconds && seconds * 1000,
    temperature: decimal(values.temperature, '--temperature'),
    maxOutputTokens: wholeNumber(values['max-output-tokens'], '--max-output-tokens'),
  }
}

function groundedPath(path: string): (string | number)[] {
  return keysOf(path).map((key) => (/^(0|[1-9]\d*)$/.test(key) ? Number(key) : key))
}

async function instructionsOf(values: Values): Promise<string | undefined> {
  const file = values['instructions-file']
  const texts = [file === undefined ? undefined : await readText(file), values.instructions]
  return texts.filter(Boolean).join('\n\n') || undefined
}

/** A form feed ends a page, as `pdftotext` writes it. */
function sourceOf(text: string): Source {
  return text.includes('\f') ? text.replace(/\f(\r?\n)?$/, '').split('\f') : text
}

function reportStop(signal: (typeof SIGNALS)[number]): number {
  note('trueshape: Stopped.')
  return 128 + constants.signals[signal]
}

function noteSummary(result: ExtractResult, resumed: number): void {
  const { evidence, parts, usage } = result
  const fromBefore = resumed > 0 ? ` (${resumed.toLocaleString('en')} from the checkpoint)` : ''
  const tokens = usage.totalTokens > 0 ? `, with ${counted(usage.totalTokens, 'token')}` : ''
  const values = counted(evidence.length, 'value')
  note(`Extracted ${values} from ${counted(parts.length, 'part')}${fromBefore}${tokens}.`)
  const unplaced = evidence.filter(({ match }) => match === 'none')
  if (unplaced.length > 0) note(`${counted(unplaced.length, 'value')} with no place in the source:`)
  noteList(unplaced.map(({ path }) => pathText(path)))
}
