import { existsSync } from 'node:fs'
import { ProviderError } from 'trueshape'
import type { Evaluation, Prices } from 'trueshape/evaluate'
import { counted } from '../../data/wording.js'
import { readArguments, required, wholeNumber } from '../arguments.js'
import { EXIT, InputError, reportError } from '../exit.js'
import { ResultFolder } from '../folder/store.js'
import { STDIN } from '../input.js'
import { listFiles } from '../list-files.js'
import { placeOf, replaceFile } from '../output-files.js'
import { limitOf, SETTING_OPTIONS, settingsOf } from '../settings.js'
import { catchSignals, releaseSignals, reportStop } from '../signals.js'
import { note, noteList, print, printJson } from '../terminal.js'
import { casesOf, type FileRemark } from './cases.js'
import { EVAL_HELP } from './help.js'
import { ReplyStore } from './replies.js'
import { reportPage } from './report/page.js'
import { type CommandVariant, runVariants } from './run.js'
import { tableOf } from './table.js'
import { THRESHOLD_OPTIONS, thresholdsOf } from './thresholds.js'
import { readJsonObject, variantsOf } from './variants.js'

const OPTIONS = {
  ...SETTING_OPTIONS,
  ...THRESHOLD_OPTIONS,
  model: { type: 'string', short: 'm', multiple: true },
  'instructions-file': { type: 'string', multiple: true },
  variants: { type: 'string' },
  labels: { type: 'string' },
  repeats: { type: 'string' },
  prices: { type: 'string' },
  exact: { type: 'boolean' },
  ordered: { type: 'boolean' },
  out: { type: 'string', short: 'o', default: 'trueshape-eval' },
} as const

type EvalValues = ReturnType<typeof readArguments<typeof OPTIONS>>['values']

/** `trueshape eval`. Resolves with the exit code. */
export async function evalCommand(args: string[]): Promise<number> {
  const { values, files } = readArguments('eval', args, OPTIONS)
  if (values.help) return print(EVAL_HELP).then(() => EXIT.done)
  if (files.length === 0 || files.includes(STDIN)) {
    throw new InputError('Give the documents as files or folders. See trueshape eval --help.')
  }
  const { quiet, exact, ordered } = values
  const limit = limitOf({ ...values, model: undefined, 'instructions-file': undefined })
  const variants: CommandVariant[] = []
  for (const [name, given] of await variantsOf(values)) {
    variants.push({ name, values: given, options: (await settingsOf(given, limit)).options })
  }
  const shortfallsOf = thresholdsOf(values, variants.length)
  const repeats = wholeNumber(values.repeats, '--repeats') ?? 1
  const prices = values.prices === undefined ? undefined : await pricesIn(values.prices, variants)
  const { cases, remarks } = await readCases(files, values, variants)
  noteRemarks(remarks)
  if (cases.length === 0) {
    throw new InputError(
      'No document has a label that can be used. Put NAME.json or NAME.corrected.json beside each, or name their folder with --labels.',
    )
  }

  const store = await ReplyStore.open(required(values.out, '--out DIR'))
  const signal = catchSignals()
  const concurrency = variants[0]?.options.concurrency
  const options = { cases, repeats, prices, exact, ordered, concurrency, signal }
  let evaluation: Evaluation
  try {
    evaluation = await runVariants({ store, limit, quiet }, variants, options)
    refuseUnanswered(evaluation)
  } catch (error) {
    const code = signal.aborted ? reportStop(signal) : reportError(error)
    const when = signal.aborted ? 'To carry on' : 'Once you have removed the cause'
    note(`Nothing is scored, and the replies so far are kept. ${when}, run the same command again.`)
    return code
  }
  releaseSignals()

  const shortfalls = shortfallsOf(evaluation)
  const { runs: _, ...scores } = evaluation
  try {
    replaceFile(store.report, reportPage({ ...scores, cases, remarks, shortfalls }))
  } finally {
    await (values.details ? printJson({ ...evaluation, remarks }) : print(tableOf(evaluation)))
  }
  noteFailures(evaluation)
  if (prices) noteUnknownCosts(evaluation)
  const unscored = remarks.filter(({ kind }) => kind !== 'suspect').length
  if (!quiet) {
    const { added, reused } = store.counts
    const left = unscored > 0 ? ` and left out ${counted(unscored, 'file')}` : ''
    const replies = `${counted(added, 'new reply', 'new replies')} and ${reused.toLocaleString('en')} stored`
    note(`Scored ${counted(cases.length, 'document')}${left}, from ${replies}.`)
    note(`Wrote ${store.report}.`)
  }
  for (const shortfall of shortfalls) note(`trueshape: ${shortfall}`)
  if (shortfalls.length > 0) return EXIT.belowThreshold
  return remarks.some(({ kind }) => kind === 'unusable') ? EXIT.doubts : EXIT.done
}

/** The library knows a model by its id alone, and a user of the command also as `PROVIDER/ID`. */
async function pricesIn(file: string, variants: CommandVariant[]): Promise<Prices> {
  const prices = await readJsonObject(file)
  const given = variants.flatMap(({ values }) => Object.entries(values))
  const aliases = given.flatMap(([option, model]): [string, unknown][] => {
    const isPriced = /model$/.test(option) && Object.hasOwn(prices, String(model))
    return isPriced ? [[String(model).replace(/^[^/]+\//, ''), prices[String(model)]]] : []
  })
  const byId = Object.fromEntries(aliases)
  const clash = aliases.find(([id, price]) => JSON.stringify(byId[id]) !== JSON.stringify(price))
  if (clash) throw new InputError(`${file} has two prices for the model id ${clash[0]}. Keep one.`)
  return { ...prices, ...byId } as Prices
}

function readCases(args: string[], values: EvalValues, variants: CommandVariant[]) {
  const instructions = variants.map((variant) => variant.values['instructions-file'])
  const inputs = [values.schema, values.variants, values.prices, values.out, ...instructions]
  const others = inputs.flatMap((file) => (file && existsSync(file) ? [placeOf(file)] : []))
  const { labels } = values
  const hasResults = labels !== undefined && ResultFolder.isAt(labels)
  const results = hasResults ? new ResultFolder(labels, { isReadOnly: true }) : undefined
  const { files } = listFiles(args, (place) => others.includes(place) || !!results?.owns(place))
  if (files.length === 0)
    throw new InputError(`There is no PDF or text file in ${args.join(', ')}.`)
  return casesOf(files, {
    labels,
    schema: (variants[0] as CommandVariant).options.outputSchema,
    isSkipped: (file) => existsSync(file) && others.includes(placeOf(file)),
  })
}

/** A server that refuses every request, as for a wrong parameter, says nothing of its model. */
function refuseUnanswered({ runs, variants }: Evaluation): void {
  for (const { name } of variants) {
    const own = runs.filter(({ variant }) => variant === name)
    const failure = own[0]?.error
    if (!failure || own.some(({ tokens }) => Object.keys(tokens).length > 0)) continue
    const message = `${name} got no reply for any document. ${failure.message}`
    throw new ProviderError('provider_failed', message, { provider: name, retryable: false })
  }
}

function noteRemarks(remarks: FileRemark[]): void {
  const headings = {
    unusable: 'Not scored, until you mend them:',
    unlabelled: 'Not scored:',
    suspect: 'Scored, but worth a look:',
  }
  for (const [kind, heading] of Object.entries(headings)) {
    const lines = remarks.filter((each) => each.kind === kind)
    if (lines.length > 0) note(heading)
    noteList(lines.map(({ file, message }) => `${file}: ${message}`))
  }
}

function noteFailures({ runs }: Evaluation): void {
  const failed = runs.filter(({ error }) => error)
  if (failed.length > 0) note(`${counted(failed.length, 'run')} failed, and scored 0:`)
  const lines = failed.map((run) => `${run.case}, ${run.variant}: ${run.error?.message}`)
  noteList([...new Set(lines)])
}

function noteUnknownCosts({ variants }: Evaluation): void {
  for (const { name, cost, unpriced } of variants) {
    const why =
      unpriced.length > 0
        ? `--prices has none for ${unpriced.join(' and ')}`
        : 'its server reported no tokens'
    if (cost === null) note(`The cost of ${name} is unknown: ${why}.`)
  }
}
