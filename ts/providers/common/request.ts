import type { ModelRequest, ProviderCapabilities } from '../../model/provider.js'

/** The request without the combinations that this server refuses or silently gets wrong. */
export function withinCapabilities(
  request: ModelRequest,
  capabilities: ProviderCapabilities,
): ModelRequest {
  let { tools, toolChoice, responseFormat } = request
  if (responseFormat && tools.length > 0 && !capabilities.formatWithTools) {
    if (toolChoice === 'none') tools = []
    else responseFormat = undefined
  }
  if (tools.length === 0) toolChoice = undefined
  else if (capabilities.forcedToolChoice === false && toolChoice !== 'none') toolChoice = undefined
  return { ...request, tools, toolChoice, responseFormat }
}

/** A list, or nothing: servers refuse an empty list of tools or calls. */
export function unlessEmpty<T>(list: T[]): T[] | undefined {
  return list.length > 0 ? list : undefined
}
