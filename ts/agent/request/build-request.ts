import type { ModelRequest, Provider } from '../../data/provider.js'
import { planAnswer, planTools } from '../../output/schema-plan.js'
import { deriveJsonSchema } from '../../schema/derive.js'
import { isForced } from '../../turn/context.js'
import type { Undo, WireSchema } from '../../wasm/dialect.js'
import { noticeText } from '../../wasm/prompts.js'
import { contractInstructions } from '../config/output-contract.js'
import type { StepPlan } from '../hooks.js'
import type { Run } from '../run.js'

/** A request, with what is needed to read its reply. */
export interface PreparedCall {
  request: ModelRequest
  undo: Undo | undefined
  toolUndo: ReadonlyMap<string, Undo | undefined>
}

interface OfferedTool {
  name: string
  description: string
  wire: WireSchema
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
  const answer = output && planAnswer(output, capabilities, settings.outputMode)
  const ownTools = plan.tools.map(({ name, description, inputSchema }) => {
    return { name, description, source: inputSchema, jsonSchemaText: deriveJsonSchema(inputSchema) }
  })
  const offered: OfferedTool[] = planTools(ownTools, capabilities, settings.outputMode, answer)
  if (output?.answerTool && answer?.wire) {
    const description = noticeText('answer-tool')
    offered.push({ name: output.answerTool, description, wire: answer.wire })
  }
  const tools = offered.map(({ name, description, wire }) => {
    return { name, description, inputSchema: wire.schema, strict: wire.strict }
  })
  const toolUndo = new Map(offered.map(({ name, wire }) => [name, wire.undo]))

  let { toolChoice } = plan
  const request: ModelRequest = { system: state.system, messages: plan.messages, tools }
  const mayCallTools = plan.tools.length > 0 && toolChoice !== 'none'
  let undo: Undo | undefined
  if (output?.answerTool) {
    undo = toolUndo.get(output.answerTool)
    if (!mayCallTools) toolChoice = { type: 'tool', name: output.answerTool }
    else if (!isForced(toolChoice)) toolChoice = 'required'
  } else if (answer?.wire && allowFormat && (!mayCallTools || capabilities.formatWithTools)) {
    const { schema, strict } = answer.wire
    request.responseFormat = { type: 'json_schema', name: 'output', schema, strict }
    undo = answer.wire.undo
  }
  if (output) {
    const isCarried = output.answerTool || (request.responseFormat && answer?.via === 'native')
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
  const own = entries.length > 1 ? Object.assign({}, ...entries) : entries[0]
  request.providerOptions = model.takesAllOptions ? settings.providerOptions : own
  return { request, undo, toolUndo }
}
