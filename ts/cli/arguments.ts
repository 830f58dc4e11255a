import { type ParseArgsConfig, parseArgs } from 'node:util'
import type { Mend } from 'trueshape'
import { InputError, messageOf } from './exit.js'

/** The options that every command takes. */
export const COMMON_OPTIONS = {
  schema: { type: 'string', short: 's' },
  export: { type: 'string' },
  mend: { type: 'string' },
  details: { type: 'boolean' },
  quiet: { type: 'boolean', short: 'q' },
  help: { type: 'boolean', short: 'h' },
} as const

/** A command's options, and the files that it was given. */
export function readArguments<Options extends ParseArgsConfig['options']>(
  command: string,
  args: string[],
  options: Options,
) {
  try {
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true })
    return { values, files: positionals }
  } catch (error) {
    // Node goes on to advice about `--`, which is seldom the cure.
    const [sentence] = messageOf(error).split(/\.\s/)
    throw new InputError(`${sentence}. See trueshape ${command} --help.`)
  }
}

/** The value of an option that must be given. */
export function required(value: string | undefined, usage: string): string {
  if (value) return value
  throw new InputError(`${usage} is required.`)
}

/** The value of an option that takes a whole number. */
export function wholeNumber(text: string | undefined, flag: string, least = 1): number | undefined {
  if (text === undefined) return undefined
  if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text)
  throw new InputError(`${flag} takes a whole number of at least ${least}, in digits alone.`)
}

/** The value of an option that takes a number such as 0.2. */
export function decimal(text: string | undefined, flag: string): number | undefined {
  if (text === undefined) return undefined
  if (/^\d*\.?\d+$/.test(text)) return Number(text)
  throw new InputError(`${flag} takes a number such as 0.2.`)
}

/** The value of `--mend`. */
export function mendOf(text: string | undefined): Mend | undefined {
  if (text === undefined || text === 'all' || text === 'syntax' || text === 'none') return text
  throw new InputError('--mend takes all, syntax or none.')
}

/** The keys of a path written as `rows.*.amount`, `rows[*].amount` or `rows[].amount`. */
export function keysOf(path: string): string[] {
  const dotted = path.replace(/\[(\d+|\*?)\]/g, (_, index) => `.${index || '*'}`)
  return dotted.replace(/^\$?\./, '').split('.')
}
