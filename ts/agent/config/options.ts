import type { Approvals } from '../../data/approval.js'
import type { Issue } from '../../data/issue.js'
import type { Message } from '../../data/message.js'
import type { JsonSchemaObject, Provider, ToolChoice } from '../../data/provider.js'
import type { SessionStore } from '../../data/session.js'
import type { Step } from '../../data/step.js'
import type { GuardrailStage } from '../../errors.js'
import type { Limits, Mend } from '../../output/result.js'
import type { OutputMode } from '../../output/schema-plan.js'
import type { InferOutput, StandardSchema } from '../../schema/standard.js'
import type { SchemaInPrompt } from '../../wasm/prompts.js'
import type { AgentEvent } from '../events.js'
import type { InputGuardrail, OutputGuardrail, ToolGuardrail } from '../guardrails/guardrail.js'
import type { Handoffs } from '../handoffs/handoff.js'
import type { Telemetry } from '../telemetry/telemetry.js'
import type { Tool } from '../tools/tool.js'

/** What a run starts from: a user's message, or messages. */
export type AgentInput = string | readonly Message[]

/** The type of `result.output`. */
export type OutputOf<Schema> = Schema extends StandardSchema ? InferOutput<Schema> : string

/** The tools whose events a run may have. After a handoff, those of any agent may run. */
export type ToolsOfRun<Tools, Others> = Others extends undefined ? Tools : unknown

/** Keeps each request under a budget, by leaving out the oldest exchanges. The session keeps them. */
export interface HistoryOptions<Context = unknown> {
  /** The most tokens of a request, with its instructions and tools. Leave room for the reply. */
  maxTokens: number
  /** Your model's tokenizer. The default is an estimate that errs on the high side. */
  countTokens?: (text: string) => number
  /** Gives a text to send in place of these messages. The first begins with the summary so far. */
  summarize?: (
    messages: Message[],
    run: { context: Context; signal: AbortSignal },
  ) => string | Promise<string>
}

/** What `validateOutput` found. A string is an issue with the whole answer. */
export type OutputIssues =
  string | readonly (string | { path?: Issue['path']; message: string })[] | undefined

/** What `prepareStep` is told of the model call that comes next. */
export interface NextStep<Context = unknown> {
  /** Its index in `steps`, from 0. */
  stepNumber: number
  /** For a `summary`, which is no step, `messages` are those that `history.summarize` will get. */
  kind: Step['kind'] | 'summary'
  /** The agent that has the run. */
  agentName: string
  /** A copy of what would be sent after the system prompt. */
  messages: Message[]
  /** The steps so far. */
  steps: readonly Step[]
  context: Context
  signal: AbortSignal
}

/** What `prepareStep` changes, for one step alone. */
export interface StepOverrides {
  /** Sent in place of the history, to fallbacks too. The session keeps the original. */
  messages?: readonly Message[] | undefined
  model?: Provider | undefined
  /** The names of the tools to offer. A call of any other does not run. */
  activeTools?: readonly string[] | undefined
  /** Counts for a turn only: in a repair, tools stay off. */
  toolChoice?: ToolChoice | undefined
}

/** What an agent and each of its runs may set. A run's setting replaces the agent's. */
export interface AgentSettings<
  Schema extends StandardSchema | undefined,
  Context,
  Tools = unknown,
> {
  model?: Provider
  /** The start of the system prompt. */
  instructions?: string
  /** Lets messages of the input with the role `system` join the system prompt. */
  allowSystemMessages?: boolean
  // The plain list is for `[...others, last]`, which TypeScript cannot fit to the intersection.
  tools?: (Tools & readonly Tool<never, Context>[]) | readonly Tool<never, Context>[]
  /** A choice that forces a call is released once the tool has run. */
  toolChoice?: ToolChoice
  /** When `execute` throws: tell the model (`return`, the default), or fail the run. */
  onToolError?: 'return' | 'throw'
  /** Agents that may take over the run. Each is offered to the model as a tool. */
  handoffs?: Handoffs<Context>
  /** The most handoffs in one run. The default is 5. */
  maxHandoffs?: number
  /** Check each user's message of the input, before a model sees it. A run's are added to the agent's. */
  inputGuardrails?: readonly InputGuardrail<Context>[]
  /** Check the answer, before any of it is streamed, stored or returned. */
  outputGuardrails?: readonly OutputGuardrail<NoInfer<OutputOf<Schema>>, Context>[]
  /** Check each tool call before it runs. The model is told of a rejection. */
  toolGuardrails?: readonly ToolGuardrail<Context>[]
  /** Trims a long conversation to a budget of tokens. */
  history?: HistoryOptions<Context>
  /** The answer's schema: Zod, Valibot, ArkType or any other Standard Schema. */
  outputSchema?: Schema
  /** Shown and sent in place of the JSON Schema derived from `outputSchema`. It judges nothing. */
  outputJsonSchema?: JsonSchemaObject
  /** How the schema travels besides the system prompt. The default is `auto`. */
  outputMode?: OutputMode
  /**
   * How the system prompt shows the schema. The default is `json-schema`, which `none` also gives
   * in a call where no native format or tool carries the schema.
   */
  schemaInPrompt?: SchemaInPrompt
  /** A further check of an answer that fits the schema. Its issues go back to the model. */
  validateOutput?: (
    output: NoInfer<Schema extends StandardSchema ? InferOutput<Schema> : unknown>,
    run: { context: Context; steps: readonly Step[]; signal: AbortSignal },
    // biome-ignore lint/suspicious/noConfusingVoidType: a check that passes may just fall through.
  ) => OutputIssues | void | Promise<OutputIssues | void>
  /** Called before each step, repairs included. If it throws, the run fails. */
  prepareStep?: (
    next: NextStep<Context>,
    // biome-ignore lint/suspicious/noConfusingVoidType: a step that needs no change falls through.
  ) => StepOverrides | undefined | void | Promise<StepOverrides | undefined | void>
  /** Called, and awaited, once a step's reply and tool results are in. If it throws, the run fails. */
  onStepFinish?: (step: Step) => unknown
  /** Marks the system prompt, tools and history for caching, where a provider needs marks. */
  promptCache?: boolean
  /** What may be mended in answers and tool arguments. The default is `all`. */
  mend?: Mend
  /** The largest answer or tool arguments that will be read. */
  limits?: Limits
  /** The most turns, not counting repairs. The default is 10. */
  maxTurns?: number
  /** The most repairs. The default is 1, but `generate` is limited by `maxSteps` alone. */
  maxOutputRetries?: number
  /** What a repair asks for: only the `items` with issues (the default), or the whole `answer`. */
  repairScope?: 'answer' | 'items'
  /** How often a list that the token limit cut may be carried on. The default is 0. */
  maxContinuations?: number
  /** The most turns, continuations and repairs together. The default is no limit, but 10 for `generate`. */
  maxSteps?: number
  /** How often a call is repeated after a transport fault, for each model. The default is 2. */
  maxRetries?: number
  /** How long one attempt at a model call may take. */
  callTimeoutMs?: number
  /** Models to go on with, in order, once a model has failed. */
  fallbacks?: readonly Provider[]
  /** The model that makes repairs. */
  repairModel?: Provider
  maxOutputTokens?: number
  temperature?: number
  /** Extra fields of the request body, by provider name. A run's are merged over the agent's. */
  providerOptions?: Readonly<Record<string, Readonly<Record<string, unknown>>>>
  /** Where runs with a `sessionId` keep their conversation, and pauses are recorded. The default is in memory. */
  session?: SessionStore
  /** Records OpenTelemetry spans for runs, model calls, tools and repairs. */
  telemetry?: Telemetry
}

/** The settings for a conversation with a person, which `extract` does not take. */
export type ChatSetting = 'handoffs' | 'maxHandoffs' | `${GuardrailStage}Guardrails` | 'history'

/** The argument of `new Agent()`. */
export interface AgentConfig<
  Schema extends StandardSchema | undefined = undefined,
  Context = unknown,
  Tools = unknown,
  Others = unknown,
> extends AgentSettings<Schema, Context, Tools> {
  /** Names the agent in events and traces. */
  name: string
  model: Provider
  handoffs?: Others & Handoffs<Context>
}

/** The options of one run. */
export interface RunOptions<
  Schema extends StandardSchema | undefined = undefined,
  Context = unknown,
  Tools = unknown,
> extends AgentSettings<Schema, Context, Tools> {
  /** The conversation to continue and to add to. */
  sessionId?: string
  signal?: AbortSignal
  /** How long the whole run may take. */
  timeoutMs?: number
  /** Told of each event. It cannot fail or delay the run: what it throws is ignored. */
  onEvent?: (event: AgentEvent<NoInfer<OutputOf<Schema>>, NoInfer<Tools>>) => unknown
  /** Handed to tools, guardrails and hooks. The model never sees it. */
  context?: Context
}

/** The options of one streamed run. */
export interface StreamOptions<
  Schema extends StandardSchema | undefined = undefined,
  Context = unknown,
  Tools = unknown,
> extends RunOptions<Schema, Context, Tools> {
  /** Adds `output.delta` and `output.reset` events, which `partials()` and `elements()` need. */
  partials?: boolean
  /** Adds `reasoning.delta` events. */
  reasoning?: boolean
}

/** What `resumeApproval` and `streamApproval` take besides a run's options. */
export interface ResumeOptions {
  /** The answer for each pending call. If one is left out, the run pauses again. */
  approvals: Approvals
}

/** The argument of `generate`: a run's options with its input. */
export type GenerateOptions<
  Schema extends StandardSchema | undefined = undefined,
  Context = unknown,
  Tools = unknown,
> = RunOptions<Schema, Context, Tools> &
  ({ prompt: AgentInput; messages?: never } | { messages: readonly Message[]; prompt?: never })

/** Options as the loop sees them, once the types have done their work. */
export type AnyOptions = StreamOptions<StandardSchema | undefined> &
  Partial<ResumeOptions> & { name?: string }
