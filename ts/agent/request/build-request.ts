import type {
  ModelRequest,
  Provider,
  ProviderCapabilities,
  ToolChoice,
  ToolDefinition,
} from '../../data/provider.js'
import { deriveJsonSchema } from '../../schema/derive.js'
import type { Undo } from '../../wasm/dialect.js'
import { noticeText } from '../../wasm/prompts.js'
import { contractInstructions } from '../config/output-contract.js'
import type { StepPlan } from '../hooks.js'
import type { Run } from '../run.js'
import { StrictAllowance } from './strict-allowance.js'
import { formatSchema, toolSchema, type WireSchema } from './wire-schemas.js'

/** A request, with what is needed to read its reply. */
export interface PreparedCall {
  request: ModelRequest
  undo: Undo | undefined
  toolUndo: ReadonlyMap<string, Undo | undefined>
}

/** Puts the run's next call in the terms of one model. */
export function buildRequest(
  run: Run,
  model: Provider,
  plan: StepPlan,
  allowFormat: boolean,
): PreparedCall {
  const { state, settings, output } = run
  const capabilities = model.capabilities ?? {}
  const format = output && formatSchema(output, capabilities, settings.outputMode)
  const { tools, toolUndo } = describeTools(run, plan, capabilities, format)

  let { toolChoice } = plan
  const request: ModelRequest = { system: state.system, messages: plan.messages, tools }
  const mayCallTools = plan.tools.length > 0 && toolChoice !== 'none'
  let undo: Undo | undefined
  if (output?.answerTool) {
    undo = toolUndo.get(output.answerTool)
    if (!mayCallTools) toolChoice = { type: 'tool', name: output.answerTool }
    else if (!isForced(toolChoice)) toolChoice = 'required'
  } else if (format && allowFormat && (!mayCallTools || capabilities.formatWithTools)) {
    const { schema, strict } = format
    request.responseFormat = { type: 'json_schema', name: 'output', schema, strict }
    undo = format.undo
  }
  if (output) {
    const isCarried =
      output.answerTool || (request.responseFormat && capabilities.formatCarriesSchema !== false)
    const { schemaInPrompt = 'json-schema' } = settings
    const view = schemaInPrompt === 'none' && !isCarried ? 'json-schema' : schemaInPrompt
    request.system = [request.system, contractInstructions(output, view)]
      .filter(Boolean)
      .join('\n\n')
  }
  if (tools.length > 0 && toolChoice) {
    const cannotForce = isForced(toolChoice) && capabilities.forcedToolChoice === false
    request.toolChoice = cannotForce ? 'auto' : toolChoice
  }

  request.maxOutputTokens = settings.maxOutputTokens
  request.temperature = settings.temperature
  if (settings.promptCache) request.promptCache = true
  const entries = [...(model.aliases ?? []), model.name].flatMap(
    (key) => settings.providerOptions?.[key] ?? [],
  )
  request.providerOptions = entries.length > 1 ? Object.assign({}, ...entries) : entries[0]
  return { request, undo, toolUndo }
}

/** The same list on every call of a run to one model, unless `prepareStep` narrows it. */
function describeTools(
  { settings, output }: Run,
  plan: StepPlan,
  capabilities: ProviderCapabilities,
  format: WireSchema | undefined,
) {
  const tools: ToolDefinition[] = []
  const toolUndo = new Map<string, Undo | undefined>()
  const wantsStrict = settings.outputMode === 'strict'
  const isCapped = wantsStrict && capabilities.strictTool?.startsWith('anthropic-')
  const allowance = isCapped ? new StrictAllowance() : undefined
  if (format) allowance?.take(format.schema, false)

  function offer(name: string, description: string, source: object, jsonSchemaText: string) {
    const isGiven = source === settings.outputJsonSchema
    let wire = toolSchema(source, jsonSchemaText, capabilities, wantsStrict, isGiven)
    if (wire.strict && allowance && !allowance.take(wire.schema, true)) {
      wire = toolSchema(source, jsonSchemaText, capabilities, false, isGiven)
    }
    tools.push({ name, description, inputSchema: wire.schema, strict: wire.strict })
    toolUndo.set(name, wire.undo)
  }
  for (const { name, description, inputSchema } of plan.tools) {
    offer(name, description, inputSchema, deriveJsonSchema(inputSchema))
  }
  if (output?.answerTool) {
    offer(output.answerTool, noticeText('answer-tool'), output.source, output.jsonSchemaText)
  }
  return { tools, toolUndo }
}

function isForced(toolChoice: ToolChoice | undefined): boolean {
  return toolChoice === 'required' || typeof toolChoice === 'object'
}
