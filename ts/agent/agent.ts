import { AbortScope } from '../abort-scope.js'
import type { PendingCall, Suspension } from '../data/approval.js'
import type { SessionStore } from '../data/session.js'
import { checkOptions, NAME } from '../options/check-options.js'
import type { InferOutput, StandardSchema } from '../schema/standard.js'
import { defaultSession } from '../sessions/memory.js'
import { agentConfigs } from './config/agent-configs.js'
import { checkApprovals, checkParts } from './config/check-config.js'
import { AGENT_RULES } from './config/option-rules.js'
import type {
  AgentConfig,
  AgentInput,
  AnyOptions,
  GenerateOptions,
  OutputOf,
  ResumeOptions,
  RunOptions,
  StreamOptions,
  ToolsOfRun,
} from './config/options.js'
import type { Method } from './config/settings.js'
import type { RunResult } from './result.js'
import { loadRunner, startRun } from './start-run.js'
import { type AgentStream, streamRun } from './stream/agent-stream.js'
import { type AgentToolOptions, agentTool } from './tools/as-tool.js'
import type { Tool } from './tools/tool.js'

/** Makes `context` compulsory when the agent's tools ask for one. */
type WithContext<Options, Context> = undefined extends Context
  ? Options
  : Options & { context: Context }

type OptionsArgument<Options, Context> = undefined extends Context
  ? [options?: Options]
  : [options: Options & { context: Context }]

/**
 * A model, its instructions and its tools. With an `outputSchema`, each run ends in a validated
 * value of that schema's type, or throws. One agent can serve any number of runs at once.
 *
 * @example
 * const agent = new Agent({ name: 'triage', model, outputSchema: Ticket })
 * const { output } = await agent.run('The export button crashes the app.')
 */
export class Agent<
  Schema extends StandardSchema | undefined = undefined,
  Context = unknown,
  const Tools = unknown,
  Others = undefined,
> {
  readonly name: string
  /** Where this agent's conversations are kept. */
  readonly session: SessionStore
  readonly #config: AnyOptions

  constructor(config: AgentConfig<Schema, Context, Tools, Others>) {
    checkOptions(config, AGENT_RULES, 'new Agent()', ['name', 'model'])
    this.name = config.name
    this.session = config.session ?? defaultSession()
    this.#config = { ...config, session: this.session } as AnyOptions
    checkParts(this.#config)
    checkApprovals(this.#config)
    agentConfigs.set(this, this.#config)
  }

  /** Runs until the model answers, calling tools and repairing the answer as needed. */
  run<
    RunSchema extends StandardSchema | undefined = Schema,
    const RunTools = ToolsOfRun<Tools, Others>,
  >(
    input: AgentInput,
    ...[options]: OptionsArgument<RunOptions<RunSchema, Context, RunTools>, Context>
  ): Promise<RunResult<NoInfer<OutputOf<RunSchema>>>> {
    return this.#start('run', input, options)
  }

  /** `run` with one budget: turns and repairs share `maxSteps`, which is 10 by default. */
  generate<
    RunSchema extends StandardSchema | undefined = Schema,
    const RunTools = ToolsOfRun<Tools, Others>,
  >(
    options: WithContext<GenerateOptions<RunSchema, Context, RunTools>, Context>,
  ): Promise<RunResult<NoInfer<OutputOf<RunSchema>>>> {
    const { prompt, messages, ...rest } = (typeof options === 'object' && options) || {}
    // Given both, the run gets no input, and says that it needs one.
    const input = prompt !== undefined && messages ? undefined : (prompt ?? messages)
    return this.#start('generate', input, rest)
  }

  /** Starts a run at once. Iterate the stream for events, or await it for the result. */
  stream<
    RunSchema extends StandardSchema | undefined = Schema,
    const RunTools = ToolsOfRun<Tools, Others>,
  >(
    input: AgentInput,
    ...[options]: OptionsArgument<StreamOptions<RunSchema, Context, RunTools>, Context>
  ): AgentStream<NoInfer<RunSchema>, NoInfer<RunTools>> {
    return streamRun('stream', this.#config, input, (options ?? {}) as AnyOptions)
  }

  /** The calls of a conversation that wait for approval. Each `input` has been through JSON. */
  async pendingApprovals(sessionId: string): Promise<PendingCall[]> {
    checkOptions({ sessionId }, { sessionId: NAME }, 'pendingApprovals()', ['sessionId'])
    const { pendingCalls } = await loadRunner()
    return pendingCalls(this.name, this.session, sessionId)
  }

  /**
   * Carries on a run that an `ApprovalRequiredError` paused, in any process that shares the agent's
   * store. A pause is resumed once: a second try is a `SuspensionError` with `suspension_used`.
   *
   * @example
   * await agent.resumeApproval({ sessionId }, { approvals: { [toolCallId]: true } })
   */
  resumeApproval<
    RunSchema extends StandardSchema | undefined = Schema,
    const RunTools = ToolsOfRun<Tools, Others>,
  >(
    paused: Suspension | { sessionId: string },
    options: WithContext<RunOptions<RunSchema, Context, RunTools>, Context> & ResumeOptions,
  ): Promise<RunResult<NoInfer<OutputOf<RunSchema>>>> {
    return this.#start('resumeApproval', paused, options)
  }

  /** `resumeApproval` as a stream. */
  streamApproval<
    RunSchema extends StandardSchema | undefined = Schema,
    const RunTools = ToolsOfRun<Tools, Others>,
  >(
    paused: Suspension | { sessionId: string },
    options: WithContext<StreamOptions<RunSchema, Context, RunTools>, Context> & ResumeOptions,
  ): AgentStream<NoInfer<RunSchema>, NoInfer<RunTools>> {
    return streamRun('streamApproval', this.#config, paused, (options ?? {}) as AnyOptions)
  }

  /**
   * This agent as a tool of another. Each call is a run of its own, with the caller's `context` and
   * signal. Its output is the tool's result, and its tokens are added to the caller's `usage`.
   */
  asTool<InputSchema extends StandardSchema | undefined = undefined, Name extends string = string>(
    options: AgentToolOptions<InputSchema, Name>,
  ): Tool<
    InputSchema extends StandardSchema ? InferOutput<InputSchema> : { prompt: string },
    Context,
    Promise<OutputOf<Schema>>,
    Name
  > {
    return agentTool(this.#config, options) as never
  }

  #start<Output>(
    method: Method,
    input: unknown,
    options: unknown = {},
  ): Promise<RunResult<Output>> {
    const scope = new AbortScope()
    const invocation = { method, agent: this.#config, input, options: options as AnyOptions, scope }
    return startRun(invocation) as Promise<RunResult<Output>>
  }
}
