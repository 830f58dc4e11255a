import { partsOf } from '../../data/history.js'
import type { Part, TextPart } from '../../data/message.js'
import type { ModelRequest } from '../../data/provider.js'
import { ConfigError } from '../../errors.js'
import { readFile, type WireFile } from './files.js'
import { isObject, type JsonObject } from './json.js'
import { readToolResult, type ToolResult } from './tool-output.js'

/** Whose reasoning data may be echoed: signatures mean nothing to another API or model. */
export interface Identity {
  name: string
  modelId: string
}

export interface Call {
  id: string
  name: string
  input: JsonObject
}

export interface AssistantTurn<Echo> {
  role: 'assistant'
  text: string
  calls: Call[]
  echo: Echo | undefined
}

/** Tool results come first, as every API wants them right after their calls. */
export interface UserTurn {
  role: 'user'
  results: ToolResult[]
  parts: (TextPart | WireFile)[]
}

/** A conversation with no empty turn or text, and no two user turns in a row. */
export interface History<Echo> {
  system: string | undefined
  turns: (UserTurn | AssistantTurn<Echo>)[]
}

/**
 * Brings messages from any source into the form that every wire format starts from. Given
 * `validId`, call ids that do not match it or that repeat are replaced, in results too.
 */
export function readHistory<Echo>(
  request: ModelRequest,
  self: Identity,
  validId?: RegExp,
): History<Echo> {
  const system = [request.system]
  const turns: History<Echo>['turns'] = []
  const wireIds = new Map<string, string>()
  const usedIds = new Set<string>()

  const claimId = (original: string) => {
    let id = original
    for (let n = usedIds.size; validId && (!validId.test(id) || usedIds.has(id)); n++) {
      // Nine letters and digits, which is all that Mistral takes.
      id = `call${String(n).padStart(5, '0')}`
    }
    usedIds.add(id)
    wireIds.set(original, id)
    return id
  }

  const addAssistant = (parts: Part[]) => {
    const turn: AssistantTurn<Echo> = { role: 'assistant', text: '', calls: [], echo: undefined }
    for (const part of parts) {
      if (part.type === 'text') turn.text += part.text
      else if (part.type === 'tool-call') {
        const { toolCallId, toolName, input } = part
        // Servers refuse a history whose arguments are not an object.
        const object = isObject(input) ? input : { value: input }
        turn.calls.push({ id: claimId(toolCallId), name: toolName, input: object })
      } else if (part.type !== 'reasoning') throw misplaced(part, 'assistant')
      else if (part.provider === self.name && isObject(part.data)) {
        if (part.data.modelId === self.modelId) turn.echo = part.data as Echo
      }
    }
    // A paused turn may hold nothing but the server's own work.
    const paused = isObject(turn.echo) && turn.echo.paused
    if (turn.text.trim() || turn.calls.length > 0 || paused) turns.push(turn)
  }

  const userTurn = () => {
    if (turns.at(-1)?.role !== 'user') turns.push({ role: 'user', results: [], parts: [] })
    return turns.at(-1) as UserTurn
  }

  for (const message of request.messages) {
    const { role } = message
    const parts = partsOf(message)
    if (role === 'assistant') {
      addAssistant(parts)
      continue
    }
    for (const part of parts) {
      if (role === 'system') {
        if (part.type !== 'text') throw misplaced(part, role)
        system.push(part.text)
      } else if (part.type === 'tool-result') {
        const toolCallId = wireIds.get(part.toolCallId) ?? part.toolCallId
        userTurn().results.push(readToolResult({ ...part, toolCallId }))
      } else if (part.type === 'file') userTurn().parts.push(readFile(part))
      else if (part.type !== 'text') throw misplaced(part, role)
      else if (part.text.trim()) userTurn().parts.push(part)
    }
  }
  if (turns.length === 0) {
    throw new ConfigError('There is nothing to send to the model. Give a prompt that is not empty.')
  }
  return { system: system.filter((text) => text?.trim()).join('\n\n') || undefined, turns }
}

function misplaced(part: Part, role: string): ConfigError {
  return new ConfigError(`A message with the role '${role}' cannot hold a '${part.type}' part.`)
}
