import type { Usage } from '../../data/usage.js'
import { ConfigError } from '../../errors.js'
import { assertSchema, type InferOutput, type StandardSchema } from '../../schema/standard.js'

/** What a tool is told about the call that it serves. */
export interface ToolCallOptions<Context = unknown> {
  /** The run's `context` option. */
  context: Context
  /** Fires when the run is aborted or times out. */
  signal: AbortSignal
  toolCallId: string
  /** Adds tokens that the tool has spent to the run's `usage`. An agent always gives it. */
  addUsage?: (usage: Partial<Usage>) => void
}

/** Whether a call with this validated input waits. Any result but `false` means that it does. */
type NeedsApproval<Input, Context> =
  | boolean
  | ((input: Input, run: { context: Context; signal: AbortSignal }) => boolean | Promise<boolean>)

/** Something that a model can ask the agent to do. Make one with `tool`. */
export interface Tool<
  Input = never,
  Context = unknown,
  Result = unknown,
  Name extends string = string,
> {
  readonly name: Name
  readonly description: string
  readonly inputSchema: StandardSchema
  /** Gets validated arguments. What it returns goes to the model as JSON. */
  readonly execute: (input: Input, options: ToolCallOptions<Context>) => Result
  /** Pauses the run with an `ApprovalRequiredError` before a call, or before some calls. */
  readonly needsApproval?: NeedsApproval<Input, Context> | undefined
  /** With `false`, a turn's calls of this tool run one after another, in the model's order. */
  readonly concurrent?: boolean | undefined
}

/** The names that every provider accepts. */
const PORTABLE_NAME = /^[A-Za-z_][\w-]{0,63}$/

/**
 * Defines a tool. Its arguments are mended and validated like an answer before `execute` runs.
 *
 * @example
 * const lookup = tool({
 *   name: 'lookup_customer',
 *   description: 'Find a customer by email.',
 *   inputSchema: z.object({ email: z.string() }),
 *   execute: ({ email }, { context }: ToolCallOptions<{ db: Db }>) => context.db.find(email),
 * })
 */
export function tool<
  Schema extends StandardSchema,
  Context = unknown,
  Result = unknown,
  Name extends string = string,
>(definition: {
  name: Name
  description: string
  inputSchema: Schema
  execute: (input: InferOutput<Schema>, options: ToolCallOptions<Context>) => Result
  needsApproval?: NeedsApproval<InferOutput<Schema>, Context> | undefined
  concurrent?: boolean | undefined
}): Tool<InferOutput<Schema>, Context, Result, Name> {
  checkTool(definition)
  return definition
}

/** Refuses a tool that is incomplete, or whose name some provider would refuse. */
export function checkTool(candidate: Partial<Tool<never, never>> | undefined): void {
  const { name, description, inputSchema, execute, needsApproval = false } = candidate ?? {}
  if (typeof name !== 'string' || !PORTABLE_NAME.test(name)) {
    throw new ConfigError(
      `A tool's name is ${JSON.stringify(name)}. Use up to 64 letters, digits, "_" and "-", starting with a letter or "_".`,
    )
  }
  if (typeof description !== 'string') {
    throw new ConfigError(`Tool "${name}" needs a \`description\` that says when to call it.`)
  }
  if (typeof execute !== 'function') {
    throw new ConfigError(`Tool "${name}" needs an \`execute\` function.`)
  }
  if (typeof needsApproval !== 'boolean' && typeof needsApproval !== 'function') {
    throw new ConfigError(`\`needsApproval\` of tool "${name}" must be a boolean or a function.`)
  }
  if (typeof (candidate?.concurrent ?? true) !== 'boolean') {
    throw new ConfigError(`\`concurrent\` of tool "${name}" must be true or false.`)
  }
  assertSchema(inputSchema, `The inputSchema of tool "${name}"`)
}
