import type { ModelRequest, ProviderCapabilities } from '../../data/provider.js'
import { AZURE } from '../http/address.js'
import { MISTRAL_CALL_ID, type ModelTraits } from '../models.js'
import type { ChatQuirks } from './request.js'

/** What is known of a server that speaks Chat Completions. */
export interface ChatServer extends ChatQuirks {
  /** Where its key is usually kept. */
  keyVariables?: string[]
  capabilities?: ProviderCapabilities
}

/** Servers are told apart by host. An unknown one gets what llama.cpp and vLLM both accept. */
export function serverAt(hostname: string, traits: ModelTraits): ChatServer {
  const openai: ChatServer = {
    capabilities: { formatWithTools: true },
    validCallId: /^.{1,40}$/,
    fields: completionLimit,
  }
  if (hostname.endsWith('.api.openai.com')) return openai
  if (AZURE.test(hostname) && !traits.isThirdParty) return openai
  switch (hostname) {
    case 'api.openai.com':
      return { ...openai, keyVariables: ['OPENAI_API_KEY'] }
    case 'api.groq.com':
      return {
        keyVariables: ['GROQ_API_KEY'],
        // Its structured output does not stream, so the text comes as one delta.
        adapt: (request) => (request.responseFormat ? { ...request, onDelta: undefined } : request),
      }
    case 'api.deepseek.com':
      return {
        keyVariables: ['DEEPSEEK_API_KEY'],
        capabilities: {
          strictFormat: undefined,
          strictTool: undefined,
          forcedToolChoice: false,
          formatCarriesSchema: false,
        },
        foreignEcho: { message: { reasoning_content: '' } },
        fields: (request) => request.responseFormat && { response_format: { type: 'json_object' } },
      }
    case 'api.mistral.ai':
    case 'codestral.mistral.ai':
      // It reports a stream's usage unasked.
      return { validCallId: MISTRAL_CALL_ID, fields: () => ({ stream_options: undefined }) }
    case 'openrouter.ai':
      return {
        keyVariables: ['OPENROUTER_API_KEY'],
        // Otherwise the call may be routed to an upstream that ignores the schema.
        fields: ({ responseFormat }) =>
          responseFormat?.strict ? { provider: { require_parameters: true } } : undefined,
      }
    case 'generativelanguage.googleapis.com': {
      const google = { thought_signature: 'skip_thought_signature_validator' }
      return {
        keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
        foreignEcho: { calls: [{ extra_content: { google } }] },
      }
    }
    default:
      return {
        capabilities: {
          format: 'llama-cpp',
          strictFormat: 'llama-cpp-strict',
          tool: 'llama-cpp',
          strictTool: 'llama-cpp-strict',
        },
        adapt: forceWithoutName,
        validCallId: traits.validCallId,
        fields: traits.takesMaxTokens ? undefined : completionLimit,
      }
  }
}

function completionLimit(request: ModelRequest) {
  return { max_tokens: undefined, max_completion_tokens: request.maxOutputTokens }
}

/** llama.cpp takes a named `tool_choice` for `auto`. Requiring the only tool means the same. */
function forceWithoutName(request: ModelRequest): ModelRequest {
  const { tools, toolChoice } = request
  if (typeof toolChoice !== 'object') return request
  const named = tools.filter((tool) => tool.name === toolChoice.name)
  return { ...request, tools: named, toolChoice: 'required' }
}
