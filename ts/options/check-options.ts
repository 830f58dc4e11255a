import { ConfigError } from '../errors.js'

/** A test, and what to tell the user whose value fails it. */
export type Rule = readonly [test: (value: unknown) => boolean, expected: string]
export type Rules = Readonly<Record<string, Rule>>

/** The longest delay that `setTimeout` honours. */
export const MAX_DELAY_MS = 2 ** 31 - 1

export const field = (value: unknown, key: string) =>
  (value as Record<string, unknown> | null)?.[key]
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  !!value && typeof value === 'object' && !Array.isArray(value)
export const hasMethods = (value: unknown, ...names: string[]) =>
  names.every((name) => typeof field(value, name) === 'function')

export const oneOf = (...choices: string[]): Rule => [
  (value) => choices.includes(value as string),
  `one of '${choices.join("', '")}'`,
]
export const count = (least: number): Rule => [
  (value) => value === Infinity || (Number.isInteger(value) && (value as number) >= least),
  `a whole number, ${least} or more`,
]
export const CHECKED_ELSEWHERE: Rule = [() => true, '']
export const TEXT: Rule = [(value) => typeof value === 'string', 'a string']
export const NAME: Rule = [
  (value) => typeof value === 'string' && value !== '',
  'a non-empty string',
]
export const BOOLEAN: Rule = [(value) => typeof value === 'boolean', 'true or false']
export const SIGNAL: Rule = [(value) => hasMethods(value, 'addEventListener'), 'an AbortSignal']
export const POSITIVE: Rule = [(size) => typeof size === 'number' && size > 0, 'a number above 0']
export const FUNCTION: Rule = [(value) => typeof value === 'function', 'a function']
export const DURATION: Rule = [
  (value) => typeof value === 'number' && value > 0 && value <= MAX_DELAY_MS,
  `a number of milliseconds above 0 and up to ${MAX_DELAY_MS}`,
]

/** Refuses options that are unknown, wrong or missing. Values are never quoted: one may be a key. */
export function checkOptions(
  options: unknown,
  rules: Rules,
  where: string,
  required: readonly string[] = [],
): void {
  if (!isRecord(options)) throw new ConfigError(`${where} takes an object of options.`)
  for (const key of [...required, ...Object.keys(options)]) {
    const value = field(options, key)
    if (value === undefined && !required.includes(key)) continue
    if (!Object.hasOwn(rules, key)) {
      const known = Object.keys(rules).join(', ')
      throw new ConfigError(`${where} has no option \`${key}\`. Its options are: ${known}.`)
    }
    const [test, expected] = rules[key] as Rule
    if (!test(value)) throw new ConfigError(`\`${key}\` in ${where} must be ${expected}.`)
  }
}
