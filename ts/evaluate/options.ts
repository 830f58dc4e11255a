import type { AgentInput } from '../agent/config/options.js'
import type { CompareOptions } from '../compare/comparison.js'
import { NotJsonError, toJsonValue } from '../data/json.js'
import type { Step } from '../data/step.js'
import type { Usage } from '../data/usage.js'
import { ConfigError } from '../errors.js'
import type { ExtractOptions } from '../extract/options.js'
import {
  BOOLEAN,
  checkOptions,
  count,
  FUNCTION,
  field,
  hasMethods,
  isRecord,
  type Rule,
  type Rules,
  SIGNAL,
} from '../options/check-options.js'
import { checkPrices, type Prices } from './cost.js'
import type { EvaluationRun } from './run.js'

/** An input with its right answer. */
export interface EvaluationCase<Input = unknown> {
  /** Names the case in the result. The default is its number, from 1. */
  name?: string | undefined
  /** The `source` of `extract`, the input of an agent's run, or the argument of a function. */
  input: Input
  /** What `output` should be. */
  expected: unknown
}

/** What a function is told of the run that it makes. */
export interface VariantContext {
  /** The case's name. */
  name: string
  /** Which repeat this is, from 0. */
  repeat: number
  signal: AbortSignal
  /** Gives options of `extract` or of a run back with `signal`, and counts what they then spend. */
  track<Options extends object>(options: Options): Options
}

/** What a function gives back. The result of `extract` or of an agent's run will do. */
export interface VariantAnswer {
  output: unknown
  doubts?: readonly unknown[] | undefined
  steps?: readonly Step[] | undefined
  usage?: Partial<Usage> | undefined
  /** The model that spent `usage`, for its price. */
  modelId?: string | undefined
}

/** One way to answer a case: the options of `extract`, an `Agent`, or a function. */
export type Variant<Input = unknown> =
  | Omit<ExtractOptions, 'source' | 'resumeFrom' | 'signal'>
  | { name: string; run(input: AgentInput, options: object): Promise<VariantAnswer> }
  | ((input: Input, context: VariantContext) => VariantAnswer | Promise<VariantAnswer>)

/** How far an evaluation has come. */
export interface EvaluationProgress {
  /** The runs that are finished, with those of `resumeFrom`. */
  done: number
  total: number
  /** The tokens of those runs. */
  usage: Usage
  /** The run that has just finished. Store it for `resumeFrom`. */
  run: EvaluationRun
}

/** The argument of `evaluate`. */
export interface EvaluateOptions<Input = unknown> extends CompareOptions {
  cases: readonly EvaluationCase<Input>[]
  /** By name. Each after the first is compared with the first. */
  variants: Readonly<Record<string, Variant<Input>>>
  /** How often each variant answers each case. The default is 1. */
  repeats?: number | undefined
  prices?: Prices | undefined
  /** How many runs are under way at once. The default is 4. */
  concurrency?: number | undefined
  signal?: AbortSignal | undefined
  /** Called after each run, one call at a time, and awaited. If it throws, the evaluation stops. */
  onProgress?: ((progress: EvaluationProgress) => unknown) | undefined
  /** Earlier runs. One of the same variant and input is scored again, and not made again. */
  resumeFrom?: readonly EvaluationRun[] | undefined
  /**
   * The variants whose code does what it did for `resumeFrom`. One that is a function, or holds one such
   * as a tool, is resumed only if it is named here.
   */
  unchanged?: readonly string[] | undefined
}

const isVariant = (value: unknown) =>
  typeof value === 'function' || hasMethods(value, 'run') || isRecord(field(value, 'model'))

const REPEATS: Rule = [(value) => value !== Infinity && count(1)[0](value), count(1)[1]]

const RULES: Rules = {
  cases: [
    (cases) => Array.isArray(cases) && cases.length > 0,
    'a list of at least one { input, expected }',
  ],
  variants: [
    (variants) => isRecord(variants) && Object.keys(variants).length > 0,
    'an object with at least one variant, such as { small: { model, outputSchema } }',
  ],
  repeats: REPEATS,
  prices: [isRecord, "keyed by model id, such as { 'gpt-5.5': { input: 5, output: 30 } }"],
  concurrency: count(1),
  exact: BOOLEAN,
  ordered: BOOLEAN,
  signal: SIGNAL,
  onProgress: FUNCTION,
  resumeFrom: [Array.isArray, 'a list of runs, such as the `runs` of an earlier result'],
  unchanged: [
    (names) => Array.isArray(names) && names.every((name) => typeof name === 'string'),
    'a list of the names of variants',
  ],
}

/** A case whose name is settled. */
export type NamedCase = EvaluationCase & { name: string }

/** Refuses wrong options before anything is spent, and gives each case its name and its label as JSON. */
export function checkedCases(options: EvaluateOptions): NamedCase[] {
  checkOptions(options, RULES, 'evaluate()', ['cases', 'variants'])
  checkPrices(options.prices ?? {})
  for (const [name, variant] of Object.entries(options.variants)) {
    if (!isVariant(variant)) {
      throw new ConfigError(
        `The variant "${name}" must be the options of extract() with a \`model\`, an Agent, or a function.`,
      )
    }
    const taken = ['source', 'resumeFrom', 'signal'].find((key) => field(variant, key))
    if (taken) throw new ConfigError(`The variant "${name}" cannot have a \`${taken}\` of its own.`)
  }
  const names = new Set<string>()
  return Array.from(options.cases, (given, index) => {
    const lacking = ['input', 'expected'].find((key) => field(given, key) === undefined)
    if (lacking) throw new ConfigError(`\`cases[${index}]\` has no \`${lacking}\`.`)
    const name = String(given.name ?? index + 1)
    if (names.has(name)) throw new ConfigError(`Two cases have the name "${name}".`)
    names.add(name)
    return { name, input: given.input, expected: labelAsJson(given.expected, index) }
  })
}

/** Answers are kept as JSON, so a label's dates and sets are compared in that form too. */
function labelAsJson(expected: unknown, index: number): unknown {
  try {
    return toJsonValue(expected)
  } catch (error) {
    if (!(error instanceof NotJsonError)) throw error
    throw new ConfigError(`\`cases[${index}].expected\` has no JSON form (${error.message}).`)
  }
}
