import type { ModelRequest, ToolChoice } from '../../model/provider.js'
import { type AssistantTurn, type Identity, readHistory, type UserTurn } from '../common/history.js'
import type { JsonObject } from '../common/json.js'
import { fillLayout, type Layout, plainLayout } from '../common/layout.js'
import { unlessEmpty } from '../common/request.js'

const MODES = { auto: 'AUTO', none: 'NONE', required: 'ANY' }
/** Stands in for the signature of a call that this model did not make. */
const UNSIGNED = { thoughtSignature: 'skip_thought_signature_validator' }

export function geminiBody(request: ModelRequest, self: Identity, signs: boolean): JsonObject {
  const { system, turns } = readHistory<Layout>(request, self)
  const { toolChoice, maxOutputTokens, temperature } = request
  // A forced call is refused beside a JSON response type.
  const forced = toolChoice === 'required' || typeof toolChoice === 'object'
  const schema = forced ? undefined : request.responseFormat?.schema
  const functionDeclarations = unlessEmpty(
    request.tools.map(({ name, description, inputSchema: parametersJsonSchema }) => ({
      name,
      description,
      parametersJsonSchema,
    })),
  )
  const inventedIds = new Set<string>()
  return {
    systemInstruction: system && { parts: [{ text: system }] },
    contents: turns.flatMap((turn) =>
      turn.role === 'user'
        ? userContents(turn, inventedIds)
        : { role: 'model', parts: modelParts(turn, signs, inventedIds) },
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
}

function callingConfig(choice: ToolChoice): JsonObject {
  return typeof choice === 'string'
    ? { mode: MODES[choice] }
    : { mode: 'ANY', allowedFunctionNames: [choice.name] }
}

/** The responses to a turn's calls make a turn of their own. */
function userContents({ results, parts }: UserTurn, inventedIds: Set<string>): JsonObject[] {
  const responses = results.map(({ toolCallId: id, toolName: name, output, isError }) => ({
    functionResponse: {
      id: inventedIds.has(id) ? undefined : id,
      name,
      response: { [isError ? 'error' : 'output']: output ?? null },
    },
  }))
  return [responses, parts.map(userPart)]
    .filter((list) => list.length > 0)
    .map((list) => ({ role: 'user', parts: list }))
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
