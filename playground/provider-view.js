import { explainSchema, outputInstructions } from '../dist/esm/index.js'
import { anthropic, google, ollama, openai, openaiCompatible } from '../dist/esm/providers.js'
import { copyable, element, jsonSection, notice, rows, section } from './dom.js'

// These models are only asked what they accept. None is ever called.
const MODELS = {
  openai: openai('gpt-5'),
  anthropic: anthropic('claude-sonnet-4-6'),
  google: google('gemini-3-pro'),
  ollama: ollama('llama3.2'),
  'llama-cpp': openaiCompatible('qwen3', { baseUrl: 'http://127.0.0.1:8080/v1' }),
}

const WAYS = { native: 'Sent as the native output format', tool: 'Sent as a tool to answer with' }

/** The schema as one provider gets it in one mode. */
export function providerView(schema, provider, outputMode) {
  const model = MODELS[provider]
  const plan = explainSchema(schema, model, { outputMode })
  if (plan.via === 'prompt') {
    return [
      notice('mended', 'Sent in the system prompt alone', `Reason: ${plan.reason}.`),
      copyable('Instructions', outputInstructions(schema)),
    ]
  }
  const detail = `${model.modelId} gets the ${plan.dialect} dialect${plan.strict ? ', with strict: true' : ''}. The answer is validated against your original schema.`
  const unenforced = plan.unenforced.map(({ path, keyword }) =>
    element('div', { class: 'row' }, [
      element('code', {}, keyword),
      element('code', {}, `#${path}`),
    ]),
  )
  return [
    notice('valid', WAYS[plan.via], detail),
    ...(unenforced.length > 0 ? [section('Left to your validator', rows(unenforced))] : []),
    jsonSection('Schema as sent', plan.schema),
  ]
}
