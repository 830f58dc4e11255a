import type { ModelRequest, ToolChoice } from '../../data/provider.js'
import { unsupportedFile } from '../common/files.js'
import { type AssistantTurn, type Identity, readHistory, type UserTurn } from '../common/history.js'
import { isObject, type JsonObject } from '../common/json.js'
import { fillLayout, type Layout, plainLayout } from '../common/layout.js'
import { joinSystem, unlessEmpty, withOptions } from '../common/request.js'
import type { ToolResult } from '../common/tool-output.js'
import type { ModelTraits } from '../models.js'

const MODES = { auto: 'AUTO', none: 'NONE', required: 'ANY' }
/** Stands in for the signature of a call that this model did not make. */
const UNSIGNED = { thoughtSignature: 'skip_thought_signature_validator' }

/** A forced call is refused beside a JSON response type. */
export function sendsSchema({ responseFormat, toolChoice }: ModelRequest): boolean {
  return responseFormat !== undefined && toolChoice !== 'required' && typeof toolChoice !== 'object'
}

export function geminiBody(request: ModelRequest, self: Identity, traits: ModelTraits): JsonObject {
  const { system, turns } = readHistory<Layout>(request, self)
  const { toolChoice, maxOutputTokens, temperature } = request
  const schema = sendsSchema(request) ? request.responseFormat?.schema : undefined
  const functionDeclarations = unlessEmpty(
    request.tools.map(({ name, description, inputSchema: parametersJsonSchema }) => ({
      name,
      description,
      parametersJsonSchema,
    })),
  )
  const inventedIds = new Set<string>()
  const { systemInstruction, ...options } = request.providerOptions ?? {}
  const body = {
    systemInstruction: instructionOf(systemInstruction, system),
    contents: turns.flatMap((turn) =>
      turn.role === 'user'
        ? userContents(turn, traits, inventedIds)
        : { role: 'model', parts: modelParts(turn, traits.signsCalls, inventedIds) },
    ),
    tools: functionDeclarations && [{ functionDeclarations }],
    toolConfig: toolChoice && { functionCallingConfig: callingConfig(toolChoice) },
    generationConfig: {
      maxOutputTokens,
      temperature,
      responseMimeType: schema && 'application/json',
      responseJsonSchema: schema,
    },
  }
  return withOptions(body, options)
}

function instructionOf(given: unknown, system: string | undefined): unknown {
  if (!isObject(given)) return system ? { parts: [{ text: system }] } : given
  return { ...given, parts: joinSystem(given.parts ?? [], system, (text) => ({ text })) }
}

function callingConfig(choice: ToolChoice): JsonObject {
  return typeof choice === 'string'
    ? { mode: MODES[choice] }
    : { mode: 'ANY', allowedFunctionNames: [choice.name] }
}

/** The responses to a turn's calls make a turn of their own. */
function userContents(
  { results, parts }: UserTurn,
  traits: ModelTraits,
  inventedIds: Set<string>,
): JsonObject[] {
  const responses = results.map((result) => ({
    functionResponse: {
      id: inventedIds.has(result.toolCallId) ? undefined : result.toolCallId,
      name: result.toolName,
      response: { [result.isError ? 'error' : 'output']: outputOf(result) },
      parts: unlessEmpty(resultFiles(result, traits)),
    },
  }))
  return [responses, parts.map(userPart)]
    .filter((list) => list.length > 0)
    .map((list) => ({ role: 'user', parts: list }))
}

/** Gemini takes a `$ref` key for a pointer to one of the result's files. As text it is just data. */
function outputOf({ output, text }: ToolResult): unknown {
  return text.includes('"$ref":') ? text : (output ?? null)
}

function resultFiles({ files, toolName }: ToolResult, traits: ModelTraits): JsonObject[] {
  return files.map((file) => {
    if (traits.takesFilesInResults && !file.url) return userPart(file)
    const rule = `From a tool such as '${toolName}', Gemini takes files from version 3 on, as bytes.`
    throw unsupportedFile(file, rule)
  })
}

function userPart(part: UserTurn['parts'][number]): JsonObject {
  if (part.type === 'text') return { text: part.text }
  const { mediaType: mimeType, url: fileUri, base64: data } = part
  return fileUri ? { fileData: { mimeType, fileUri } } : { inlineData: { mimeType, data } }
}

function modelParts(
  turn: AssistantTurn<Layout>,
  signs: boolean,
  inventedIds: Set<string>,
): JsonObject[] {
  const own = fillLayout(turn)
  return (own ?? plainLayout(turn)).map(({ block, text, call }) => {
    if (!call) return text === undefined ? block : { ...block, text }
    const invented = own && !(block.functionCall as JsonObject | undefined)?.id
    if (invented) inventedIds.add(call.id)
    const functionCall = { id: invented ? undefined : call.id, name: call.name, args: call.input }
    return { ...(signs && call === turn.calls[0] && UNSIGNED), ...block, functionCall }
  })
}
