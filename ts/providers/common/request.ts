import type { ModelRequest, ProviderCapabilities } from '../../data/provider.js'
import { deepMerge, type JsonObject } from './json.js'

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

/** A body with `providerOptions` laid over it. */
export function withOptions(body: JsonObject, options: Readonly<JsonObject> = {}): JsonObject {
  const merged = deepMerge(body, options)
  // A provider's built-in tools go beside the agent's, which would otherwise vanish.
  if (Array.isArray(body.tools) && Array.isArray(options.tools)) {
    merged.tools = [...body.tools, ...options.tools]
  }
  return merged
}

/**
 * A system prompt from `providerOptions`, as text or as a list of blocks, and then the agent's,
 * which holds the schema and so must not be replaced. `asBlock` makes a block of text.
 */
export function joinSystem(
  given: unknown,
  system: string | undefined,
  asBlock: (text: string) => JsonObject,
): unknown {
  if (!given || !system) return given || system
  return typeof given === 'string' ? `${given}\n\n${system}` : [given, asBlock(system)].flat()
}
