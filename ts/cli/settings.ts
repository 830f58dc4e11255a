// The options that say how a document is extracted, whatever becomes of the answer.
import type { ExtractOptions } from 'trueshape/extract'
import {
  COMMON_OPTIONS,
  decimal,
  keysOf,
  mendOf,
  type readArguments,
  wholeNumber,
} from './arguments.js'
import { readText } from './input.js'
import { modelOf, secondModelOf } from './model.js'
import { clock } from './progress.js'
import { RequestLimit } from './request-limit.js'
import { loadSchema } from './schema.js'
import { note } from './terminal.js'

export const SETTING_OPTIONS = {
  ...COMMON_OPTIONS,
  model: { type: 'string', short: 'm' },
  'base-url': { type: 'string' },
  'second-model': { type: 'string' },
  'second-base-url': { type: 'string' },
  'second-context-length': { type: 'string' },
  instructions: { type: 'string' },
  'instructions-file': { type: 'string' },
  grounded: { type: 'string', multiple: true },
  'no-exhaustive': { type: 'boolean' },
  'part-size': { type: 'string' },
  concurrency: { type: 'string' },
  rpm: { type: 'string' },
  'max-wait': { type: 'string' },
  repairs: { type: 'string' },
  retries: { type: 'string' },
  timeout: { type: 'string' },
  temperature: { type: 'string' },
  'max-output-tokens': { type: 'string' },
  'context-length': { type: 'string' },
} as const

const CONCURRENCY = 4
const MAX_WAIT_SECONDS = 3600

export type SettingValues = ReturnType<typeof readArguments<typeof SETTING_OPTIONS>>['values']

/** What every document of a job is extracted with. */
export interface ExtractSettings {
  /** Its models' requests are under `limit`. */
  options: Omit<ExtractOptions, 'source'> & { concurrency: number }
  limit: RequestLimit
}

function concurrencyOf(values: SettingValues): number {
  return wholeNumber(values.concurrency, '--concurrency') ?? CONCURRENCY
}

/** The limit on requests that the options ask for. */
export function limitOf(values: SettingValues): RequestLimit {
  const timeout = wholeNumber(values.timeout, '--timeout')
  return new RequestLimit({
    concurrency: concurrencyOf(values),
    perMinute: wholeNumber(values.rpm, '--rpm'),
    timeoutMs: timeout && timeout * 1000,
    maxWaitMs: (wholeNumber(values['max-wait'], '--max-wait', 0) ?? MAX_WAIT_SECONDS) * 1000,
    onPause(delayMs) {
      if (!values.quiet) note(`The provider's rate limit is reached. Waiting ${clock(delayMs)}.`)
    },
  })
}

/** Checks the options, and loads the schema and instructions that they name. */
export async function settingsOf(
  values: SettingValues,
  limit = limitOf(values),
): Promise<ExtractSettings> {
  const [model, second] = [modelOf(values), secondModelOf(values)]
  const options = {
    model: limit.around(model),
    secondModel: second && limit.around(second),
    concurrency: concurrencyOf(values),
    mend: mendOf(values.mend),
    grounded: values.grounded?.map(groundedPath),
    exhaustive: !values['no-exhaustive'],
    partSize: wholeNumber(values['part-size'], '--part-size'),
    maxOutputRetries: wholeNumber(values.repairs, '--repairs', 0),
    maxRetries: wholeNumber(values.retries, '--retries', 0),
    temperature: decimal(values.temperature, '--temperature'),
    maxOutputTokens: wholeNumber(values['max-output-tokens'], '--max-output-tokens'),
    outputSchema: await loadSchema(values),
    instructions: await instructionsOf(values),
    // The answer is written whatever its doubts, and the exit code tells of them.
    onDoubt: 'return' as const,
  }
  return { options, limit }
}

function groundedPath(path: string): (string | number)[] {
  return keysOf(path).map((key) => (/^(0|[1-9]\d*)$/.test(key) ? Number(key) : key))
}

async function instructionsOf(values: SettingValues): Promise<string | undefined> {
  const file = values['instructions-file']
  const texts = [file === undefined ? undefined : await readText(file), values.instructions]
  // An editor that changes the line ends must not make every answer out of date.
  return texts.filter(Boolean).join('\n\n').replace(/\r\n?/g, '\n') || undefined
}
