import { DIALECTS, type ProviderCapabilities } from '../data/provider.js'
import { ConfigError } from '../errors.js'
import { CHECKED_ELSEWHERE, checkOptions, oneOf, type Rules } from '../options/check-options.js'
import type { Undo } from '../wasm/dialect.js'
import type { CoreSettings } from '../wasm/settings.js'
import type { Limits, ParseOptions } from './result.js'

/** The public options, and the rewrites of the schema that the answer may follow. */
export interface ReadOptions extends ParseOptions {
  undo?: Undo
  sparesExtraKeys?: SparesExtraKeys
}

/**
 * Asked of an object in JSON that needs no fix, if the validator drops a key that only may matter.
 * Without it, the reply is refused.
 */
export type SparesExtraKeys = (written: object, kept: object) => boolean

const DEFAULTS: CoreSettings = {
  mend: 'all',
  hitTokenLimit: false,
  maxBytes: 16 * 1024 * 1024,
  maxDepth: 256,
}

/** Offsets in wasm have 32 bits, and reading needs room beside the text. */
const CEILING = 2 ** 29

export const SCHEMA_IN_PROMPT = /* @__PURE__ */ oneOf('json-schema', 'typescript', 'none')

const PARSE_RULES: Rules = {
  finishReason: [(word) => word === null || typeof word === 'string', 'a string'],
  mend: CHECKED_ELSEWHERE,
  limits: CHECKED_ELSEWHERE,
}
const LIMIT_RULES: Rules = { maxBytes: CHECKED_ELSEWHERE, maxDepth: CHECKED_ELSEWHERE }

/** The vendors' words for a reply that the model itself ended. Any other ending may have cut it. */
const FINISHED =
  /^(stop(.sequence)?|end.turn|eos(.token)?|completed?|tool.(calls?|use)|function.call|)$/i

/** Checks the options that a user gave to `where`, and puts a vendor's ending in our terms. */
export function publicOptions(
  options: ParseOptions | undefined,
  where: string,
): ParseOptions | undefined {
  if (typeof options !== 'object' || options === null) return options
  checkOptions(options, PARSE_RULES, where)
  const { mend, limits, finishReason } = options
  return { mend, limits, finishReason: FINISHED.test(finishReason ?? '') ? 'stop' : 'length' }
}

/** Checks the options and fills in the defaults. */
export function settingsOf(options: ReadOptions | undefined): CoreSettings {
  if (options === undefined) return DEFAULTS
  if (typeof options !== 'object' || options === null) {
    throw new ConfigError('The options must be an object, such as { mend: "syntax" }.')
  }
  const { mend = 'all' } = options
  if (mend !== 'all' && mend !== 'syntax' && mend !== 'none') {
    throw new ConfigError("`mend` must be 'all', 'syntax' or 'none'.")
  }
  return { mend, hitTokenLimit: options.finishReason === 'length', ...limitsOf(options.limits) }
}

/** Checks the limits and fills in the defaults. */
export function limitsOf(limits: Limits = {}): Required<Limits> {
  if (typeof limits !== 'object' || limits === null) {
    throw new ConfigError('`limits` must be an object, such as { maxBytes: 1_000_000 }.')
  }
  checkOptions(limits, LIMIT_RULES, '`limits`')
  return {
    maxBytes: limit('maxBytes', limits.maxBytes),
    maxDepth: limit('maxDepth', limits.maxDepth),
  }
}

function limit(name: 'maxBytes' | 'maxDepth', value = DEFAULTS[name]): number {
  if (typeof value === 'number' && value >= 1) return Math.min(Math.floor(value), CEILING)
  throw new ConfigError(`\`limits.${name}\` must be a number of at least 1.`)
}

/** Refuses capabilities that name an unknown dialect. Its schemas would silently not be sent. */
export function checkDialects(capabilities: ProviderCapabilities | undefined): void {
  for (const key of ['format', 'strictFormat', 'tool', 'strictTool'] as const) {
    const dialect = capabilities?.[key]
    if (!dialect || DIALECTS.includes(dialect)) continue
    throw new ConfigError(
      `A model's \`capabilities.${key}\` is "${dialect}", which is no dialect. The dialects are: ${DIALECTS.join(', ')}.`,
    )
  }
}
