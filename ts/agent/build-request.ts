import type { ModelRequest, Provider, ToolChoice, ToolDefinition } from '../model/provider.js'
import { deriveJsonSchema } from '../schema/derive.js'
import type { Run } from './run-state.js'
import { formatSchema, toolSchema } from './wire-schemas.js'

/** A request, with what is needed to read its reply. */
export interface PreparedCall {
  request: ModelRequest
  undo: number
  toolUndo: ReadonlyMap<string, number>
}

/** Puts the run's next call in the terms of one model. */
export function buildRequest(
  run: Run,
  model: Provider,
  toolChoice: ToolChoice | undefined,
  allowFormat: boolean,
): PreparedCall {
  const { settings, output } = run
  const { outputMode } = settings
  const capabilities = model.capabilities ?? {}
  const tools: ToolDefinition[] = []
  const toolUndo = new Map<string, number>()

  function offer(name: string, description: string, source: object, jsonSchemaText: string) {
    const { schema, strict, undo } = toolSchema(source, jsonSchemaText, capabilities, outputMode)
    tools.push({ name, description, inputSchema: schema, strict })
    toolUndo.set(name, undo)
    return undo
  }
  for (const { name, description, inputSchema } of settings.tools) {
    offer(name, description, inputSchema, deriveJsonSchema(inputSchema))
  }

  const request: ModelRequest = { system: run.system, messages: [...run.history], tools }
  const mayCallTools = tools.length > 0 && toolChoice !== 'none'
  let undo = 0
  if (output?.answerTool) {
    undo = offer(output.answerTool, 'Give the final answer.', output.source, output.jsonSchemaText)
    if (!mayCallTools) toolChoice = { type: 'tool', name: output.answerTool }
    else if (!isForced(toolChoice)) toolChoice = 'required'
  } else if (output && allowFormat && (!mayCallTools || capabilities.formatWithTools)) {
    const format = formatSchema(output, capabilities, outputMode)
    if (format) {
      const { schema, strict } = format
      request.responseFormat = { type: 'json_schema', name: 'output', schema, strict }
      undo = format.undo
    }
  }
  if (tools.length > 0 && toolChoice) {
    const refused = isForced(toolChoice) && capabilities.forcedToolChoice === false
    request.toolChoice = refused ? 'auto' : toolChoice
  }

  request.maxOutputTokens = settings.maxOutputTokens
  request.temperature = settings.temperature
  request.providerOptions = settings.providerOptions?.[model.name]
  return { request, undo, toolUndo }
}

function isForced(toolChoice: ToolChoice | undefined): boolean {
  return toolChoice === 'required' || typeof toolChoice === 'object'
}
