import { Agent } from '../agent/agent.js'
import type { RunOptions } from '../agent/config/options.js'
import { type RunResult, sumUsage } from '../agent/result.js'
import type { Path } from '../data/issue.js'
import type { Step } from '../data/step.js'
import type { Usage } from '../data/usage.js'
import { AgentError } from '../errors.js'
import type { Keywords } from '../schema/derive/keywords.js'
import type { DescribedSchema, StandardResult, StandardSchema } from '../schema/standard.js'
import type { Checkpoint } from './checkpoint.js'
import type { ExtractOptions } from './options.js'
import type { AnswerSchema } from './plan.js'
import type { JoinedSource } from './source.js'

/** What the steps of one extraction share. */
export interface Job {
  options: ExtractOptions
  source: JoinedSource
  schema: AnswerSchema
  grounded: readonly Readonly<Path>[]
  signal: AbortSignal
  /** The model calls so far. */
  steps: Step[]
  /** What is finished and spent so far. */
  saved: Checkpoint
}

const DEFAULTS = { maxContinuations: 8 } as const

/** Options of the extraction as a whole. */
const NOT_FOR_A_RUN = [
  'name',
  'source',
  'grounded',
  'onDoubt',
  'exhaustive',
  'partSize',
  'concurrency',
  'onProgress',
  'resumeFrom',
  'timeoutMs',
  'outputJsonSchema',
  'validateOutput',
]

/** A schema that shows a model `jsonSchema`, and judges with `validate`. */
export function schemaOf(
  jsonSchema: Keywords,
  validate: (value: unknown) => Promise<StandardResult>,
): DescribedSchema {
  const describe = () => jsonSchema
  const converter = { input: describe, output: describe }
  return { '~standard': { version: 1, vendor: 'trueshape', validate, jsonSchema: converter } }
}

/** One run of an agent with the user's settings. */
export async function ask(
  { options, signal, steps, saved }: Job,
  message: string,
  overrides: RunOptions<StandardSchema>,
): Promise<RunResult<unknown>> {
  const { name = 'extract', model } = options
  const isAgents = ([key, value]: [string, unknown]) =>
    value !== undefined && !NOT_FOR_A_RUN.includes(key)
  const settings = Object.fromEntries(Object.entries(options).filter(isAgents))
  const spend = (run: { usage: Usage; steps: Step[] }) => {
    saved.usage = sumUsage([saved.usage, run.usage])
    steps.push(...run.steps)
  }
  try {
    const run = { ...DEFAULTS, ...settings, ...overrides, signal }
    const result = await new Agent({ name, model }).run(message, run)
    spend(result)
    return result
  } catch (error) {
    if (error instanceof AgentError) spend(error)
    throw error
  }
}
