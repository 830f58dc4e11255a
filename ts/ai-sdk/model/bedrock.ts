import type { CallOptions, SdkModel, SdkTool } from '../specification.js'

/** Whether a model is called through Bedrock's Converse or InvokeModel API. */
export function isBedrock({ provider }: SdkModel): boolean {
  return /^(amazon-bedrock$|bedrock\.)/.test(provider)
}

/**
 * Bedrock's Converse API cannot switch tools off, and refuses calls in a history without tools. The
 * AI SDK then deletes every call and result, so the model makes them up. We keep the tools on offer
 * instead: whoever asked for none runs no call of the reply.
 */
export function withHistoryKept(call: CallOptions, model: SdkModel): CallOptions {
  const hasTools = !!call.tools?.length
  if (model.provider !== 'amazon-bedrock' || (hasTools && call.toolChoice?.type !== 'none')) {
    return call
  }
  const parts = call.prompt.flatMap(({ content }) => (typeof content === 'string' ? [] : content))
  const called = parts.filter(({ type }) => type === 'tool-call').map((part) => `${part.toolName}`)
  if (called.length === 0) return call
  const tools = hasTools ? call.tools : [...new Set(called)].map(standIn)
  return { ...call, tools, toolChoice: { type: 'auto' } }
}

/** For a tool that the history has and the request lacks. */
function standIn(name: string): SdkTool {
  const description = 'No longer available. Do not call it.'
  return { type: 'function', name, description, inputSchema: { type: 'object', properties: {} } }
}
