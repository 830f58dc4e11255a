export { ollama } from './ollama.js'
export { type OpenAICompatibleSettings, openaiCompatible } from './openai-compatible.js'
export type { ProviderSettings } from './settings.js'
