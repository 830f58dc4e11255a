import type { Provider } from '../../data/provider.js'
import type { SpanAttributes } from './telemetry.js'

/**
 * The conventions' well-known names of vendors, each with the hosts that it serves from and the
 * names that providers go by, where those differ from it. The first match counts.
 */
const VENDORS: [wellKnown: string, hosts: RegExp, names?: string[]][] = [
  ['openai', /(^|\.)api\.openai\.com$/],
  ['anthropic', /^api\.anthropic\.com$/],
  ['gcp.gemini', /^generativelanguage\.googleapis\.com$/, ['google']],
  ['gcp.vertex_ai', /aiplatform\.googleapis\.com$/, ['vertex', 'googleVertex']],
  [
    'aws.bedrock',
    /^bedrock-.*\.(amazonaws\.com|api\.aws)$/,
    ['amazon-bedrock', 'bedrock', 'bedrock-mantle'],
  ],
  ['azure.ai.openai', /\.(openai|cognitiveservices)\.azure\.(com|us)$/, ['azure']],
  ['azure.ai.inference', /\.ai\.azure\.(com|us)$/],
  ['cohere', /^api\.cohere\.(ai|com)$/],
  ['deepseek', /^api\.deepseek\.com$/],
  ['groq', /^api\.groq\.com$/],
  ['mistral_ai', /\.mistral\.ai$/, ['mistral']],
  ['perplexity', /^api\.perplexity\.ai$/],
  ['x_ai', /^api\.x\.ai$/, ['xai']],
]

/** Which model is called, and whose it is. */
export function modelAttributes({
  name,
  vendor = name,
  modelId,
  origin,
}: Provider): SpanAttributes {
  const host = origin ? new URL(origin).hostname : ''
  const [wellKnown = vendor] =
    VENDORS.find(([, hosts]) => hosts.test(host)) ??
    VENDORS.find(([, , names]) => names?.includes(vendor)) ??
    []
  return { 'gen_ai.provider.name': wellKnown, 'gen_ai.request.model': modelId }
}

/** Where a model is called, if its provider says. */
export function serverAttributes({ origin }: Provider): SpanAttributes {
  if (!origin) return {}
  const { hostname, port, protocol } = new URL(origin)
  return {
    'server.address': hostname.replace(/^\[|\]$/g, ''),
    'server.port': Number(port) || (protocol === 'https:' ? 443 : 80),
  }
}
