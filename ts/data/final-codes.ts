/** The codes of a provider's errors that every later request would meet too. */
export const FINAL_CODES = [
  'missing_api_key',
  'authentication_failed',
  'quota_exceeded',
  'model_not_found',
]
