import type { ModelRequest } from '../data/provider.js'
import { isObject } from './common/json.js'

/** What differs between models behind one API. */
export interface ModelTraits {
  /** The output limit to send where the API demands one. */
  maxOutputTokens: number
  takesSchema: boolean
  takesSchemaWithTools: boolean
  takesForcedTools: boolean
  /** `unless-reasoning`: only with a reasoning effort of `none`. */
  takesTemperature: boolean | 'unless-reasoning'
  /** It takes `max_tokens`, and need not be sent `max_completion_tokens`. */
  takesMaxTokens: boolean
  takesFilesInResults: boolean
  /** One of Anthropic's, whoever serves it. */
  isClaude: boolean
  /** It refuses thinking that follows anything but what it first followed. */
  bindsThinking: boolean
  /** It wants a signature on the calls in its history. */
  signsCalls: boolean
  validCallId?: RegExp
  /** Another maker's model, which a host of OpenAI's models does not serve by OpenAI's rules. */
  isThirdParty: boolean
  /** Ollama passes it on to its cloud. */
  runsInCloud: boolean
}

/** For a name that no row knows: what no server refuses, or whose refusal we recover from. */
const UNKNOWN: ModelTraits = {
  maxOutputTokens: 32_000,
  takesSchema: true,
  takesSchemaWithTools: false,
  takesForcedTools: true,
  takesTemperature: true,
  takesMaxTokens: true,
  takesFilesInResults: true,
  isClaude: false,
  bindsThinking: false,
  signsCalls: true,
  isThirdParty: false,
  runsInCloud: false,
}

export const MISTRAL_CALL_ID = /^[a-z\d]{9}$/i

type Names = Pick<RegExp, 'test'>

/** All that we know of model names. Every row that matches applies, and a later one wins. */
const KNOWN: [Names, Partial<ModelTraits>][] = [
  [/claude/i, { isClaude: true }],
  [claudeFrom(0, 0), { maxOutputTokens: 4096, takesSchema: false }],
  [claudeFrom(3, 5), { maxOutputTokens: 8192 }],
  [claudeFrom(3, 7), { maxOutputTokens: 64_000 }],
  [claudeFrom(4, 0, /opus/), { maxOutputTokens: 32_000 }],
  [claudeFrom(4, 5), { maxOutputTokens: 64_000, takesSchema: true }],
  [claudeFrom(4, 6), { maxOutputTokens: 128_000 }],
  [claudeFrom(4, 7), { takesTemperature: false }],
  [claudeFrom(5, 1, /fable|mythos/), { bindsThinking: true, takesForcedTools: false }],
  [claudeFrom(5, 5), { bindsThinking: true, takesForcedTools: false }],
  [/claude-haiku-5[-.]5(?!\d)/, { takesForcedTools: true }],

  [openAi(/gpt-(3\.5|4($|[-:])|4o-2024-05-13)/), { takesSchema: false }],
  [openAi(/o\d|gpt-([5-9]|[12]\d)/), { takesMaxTokens: false }],
  // Between gpt-5 and gpt-6 it depends on each model's default effort, so there the server decides.
  [openAi(/o\d|gpt-5($|-(?!chat))/), { takesTemperature: false }],
  [openAi(/gpt-([6-9]|[12]\d)/), { takesTemperature: 'unless-reasoning' }],

  [/gemini-[12](?!\d)/, { signsCalls: false, takesFilesInResults: false }],
  [/gemini-([3-9]|\d\d|(pro|flash|flash-lite)-latest)/, { takesSchemaWithTools: true }],

  [/(mi[sx]|codes|devs|magis|minis|pix)tral/i, { validCallId: MISTRAL_CALL_ID }],
  [/tral\b|llama|deepseek|grok|cohere|qwen|kimi|\bphi-/i, { isThirdParty: true }],
  [/[:-]cloud$/, { runsInCloud: true }],
]

export function traitsOf(modelId: string): ModelTraits {
  const rows = KNOWN.filter(([names]) => names.test(modelId))
  return Object.assign({}, UNKNOWN, ...rows.map(([, traits]) => traits))
}

/** The request without what this model is known to refuse. Options may have the AI SDK's names. */
export function withinTraits(request: ModelRequest, traits: ModelTraits): ModelRequest {
  const { temperature, toolChoice, providerOptions: options = {} } = request
  const { takesTemperature, isClaude } = traits
  const effort =
    fieldOf(options.reasoning, 'effort') ?? options.reasoning_effort ?? options.reasoningEffort
  const isTaken = takesTemperature === 'unless-reasoning' ? effort === 'none' : takesTemperature
  const isForced = toolChoice === 'required' || typeof toolChoice === 'object'
  return {
    ...request,
    temperature: isTaken ? temperature : undefined,
    toolChoice: isForced && isClaude && thinksManually(request) ? 'auto' : toolChoice,
  }
}

/** Whether Claude is given a budget for thinking, beside which it cannot be forced to call a tool. */
export function thinksManually({ providerOptions: options = {} }: ModelRequest): boolean {
  return fieldOf(options.thinking ?? options.reasoningConfig, 'type') === 'enabled'
}

/**
 * Claude can write for an hour, and the proxies before it end a request that is silent for minutes
 * with a 504 or 524. So it is asked for a stream even when nobody follows that.
 */
export function streamedIfSlow(request: ModelRequest, { isClaude }: ModelTraits): ModelRequest {
  const isDeclined = request.providerOptions?.stream === false
  return isClaude && !request.onDelta && !isDeclined ? { ...request, onDelta: () => {} } : request
}

function fieldOf(value: unknown, field: string): unknown {
  return isObject(value) ? value[field] : undefined
}

/** Also reads a gateway's `openai/gpt-5.5`, Bedrock's `openai.gpt-5.5` and a tuned `ft:gpt-4o`. */
function openAi(names: RegExp): Names {
  return new RegExp(`(^|/|openai\\.|^ft:)(${names.source})`)
}

/** Reads ids such as `claude-3-5-haiku-latest`, `claude-opus-4-20250514` or `claude-sonnet-5-10`. */
function claudeFrom(major: number, minor: number, families = /(?:)/): Names {
  return {
    test(modelId) {
      const [, family = '', itsMajor, itsMinor = 0] =
        /claude-(?:([a-z]+)-)?(\d+)(?:[-.](\d\d?)(?!\d))?/.exec(modelId) ?? []
      const isLate =
        Number(itsMajor) === major ? Number(itsMinor) >= minor : Number(itsMajor) > major
      return isLate && families.test(family)
    },
  }
}
