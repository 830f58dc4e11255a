import type { Message } from '../data/message.js'
import { type AgentError, InvalidOutputError, loggablePaths, ProviderError } from '../errors.js'
import type { OutputContract } from './config/output-contract.js'
import { turnMessages } from './replay.js'
import { usageOf } from './result.js'
import type { RunState } from './run-state.js'

/** What is known of a run that failed, however far it got. */
export interface FailedRun {
  agentName: string | undefined
  state: RunState
  output?: OutputContract | undefined
  /** The error of each model that a fallback took over from. */
  earlierErrors: ProviderError[]
}

/** Tells an error what its run had done, and where it failed. */
export function locateError(error: AgentError, run: FailedRun): void {
  const { state, output } = run
  error.steps = [...state.steps]
  error.usage = usageOf(state)
  error.messages = messagesOf(state)
  error.agentName = state.handoffs.at(-1) ?? run.agentName
  error.earlierErrors = run.earlierErrors.filter((each) => each !== error)
  if (!(error instanceof ProviderError)) {
    error.modelId = state.steps.at(-1)?.modelId
    error.requestId = state.steps.at(-1)?.requestId
  }
  if (error instanceof InvalidOutputError && output) {
    error.issuePaths = loggablePaths(error.issues, declaredKeys(output.jsonSchemaText))
  }
}

/** A tool may have acted in a turn that did not end. */
function messagesOf(state: RunState): Message[] {
  const { messages, phase } = state
  return [...messages, ...(phase.name === 'tools' ? turnMessages(state, phase.reply) : [])]
}

function declaredKeys(jsonSchemaText: string): Set<string> {
  const keys = new Set<string>()
  JSON.parse(jsonSchemaText, (keyword, value) => {
    if (keyword === 'properties') for (const key of Object.keys(value ?? {})) keys.add(key)
    return value
  })
  return keys
}
