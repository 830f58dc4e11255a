import { AbortScope } from '../../abort-scope.js'
import { toJsonValue } from '../../data/json.js'
import { ConfigError } from '../../errors.js'
import { CHECKED_ELSEWHERE, checkOptions, field, type Rules } from '../../options/check-options.js'
import type { DescribedSchema, StandardSchema } from '../../schema/standard.js'
import { toolWithApproval } from '../config/check-config.js'
import type { AnyOptions } from '../config/options.js'
import { loadRunner, startRun } from '../start-run.js'
import { type Tool, tool } from './tool.js'

/** The argument of `asTool`. */
export interface AgentToolOptions<
  InputSchema extends StandardSchema | undefined = undefined,
  Name extends string = string,
> {
  /** The default is the agent's name. */
  name?: Name
  /** Tells the calling model when to use it. */
  description: string
  /** The agent gets the validated arguments as JSON. The default is `{ prompt: string }`. */
  inputSchema?: InputSchema
  /** Pauses the calling run before the agent starts. */
  needsApproval?: boolean
}

const RULES: Rules = {
  name: CHECKED_ELSEWHERE,
  description: CHECKED_ELSEWHERE,
  inputSchema: CHECKED_ELSEWHERE,
  needsApproval: CHECKED_ELSEWHERE,
}

const describePrompt = () => ({
  type: 'object',
  properties: { prompt: { type: 'string' } },
  required: ['prompt'],
})

const PROMPT_SCHEMA: DescribedSchema = {
  '~standard': {
    version: 1,
    vendor: 'trueshape',
    validate(value) {
      const prompt = field(value, 'prompt')
      if (typeof prompt === 'string') return { value: { prompt } }
      return { issues: [{ path: ['prompt'], message: 'Expected a string' }] }
    },
    jsonSchema: { input: describePrompt, output: describePrompt },
  },
}

/** A tool that starts a run of the agent with this `config` for each call. */
export function agentTool(
  config: AnyOptions,
  options: AgentToolOptions<StandardSchema | undefined>,
): Tool<unknown> {
  checkOptions(options, RULES, 'asTool()')
  const { name = config.name as string, description, inputSchema, needsApproval } = options
  const pausing = toolWithApproval(config)
  if (pausing) {
    throw new ConfigError(
      `An agent cannot pause while it runs as a tool, and its tool "${pausing.name}" needs approval. Give that tool to the calling agent, or give \`needsApproval\` to asTool() instead.`,
    )
  }
  return tool({
    name,
    description,
    inputSchema: inputSchema ?? PROMPT_SCHEMA,
    needsApproval,
    async execute(input, { context, signal, addUsage }) {
      const prompt = inputSchema
        ? JSON.stringify(toJsonValue(input))
        : (field(input, 'prompt') as string)
      const { output, stopReason, messages } = await startRun({
        method: 'run',
        agent: config,
        input: prompt,
        options: { context, signal },
        scope: new AbortScope(),
        // A caller that is aborted does not wait for this run to end.
        onUsage: addUsage,
      })
      // Without a schema, the text of a run that was stopped would pass for its answer.
      if (config.outputSchema || stopReason === 'finish') return output
      const { innerCallsText } = await loadRunner()
      const stopped = `The agent was stopped before it had finished (${stopReason}).`
      throw new Error(stopped + innerCallsText(messages))
    },
  })
}
