import type { Address } from './http/address.js'

export const OPENAI_HOME = 'https://api.openai.com'
export const OPENAI_KEYS = ['OPENAI_API_KEY']

/** OpenAI's SDK has one address for both of its APIs, and adds no version to it. */
export const OPENAI_ADDRESS: Address = {
  defaultUrl: 'https://api.openai.com/v1',
  barePath: '/v1',
  azurePath: '/openai/v1',
  variable: 'OPENAI_BASE_URL',
}
