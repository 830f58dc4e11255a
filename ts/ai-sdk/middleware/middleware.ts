import { ConfigError } from '../../errors.js'
import {
  CHECKED_ELSEWHERE,
  checkOptions,
  count,
  oneOf,
  type Rules,
} from '../../options/check-options.js'
import { settingsOf } from '../../output/options.js'
import type { Limits, Mend } from '../../output/result.js'
import type { StandardSchema } from '../../schema/standard.js'
import {
  type CallOptions,
  type LanguageModel,
  type SdkReply,
  type SdkUsage,
  type StreamResult,
  sdkModel,
} from '../specification.js'
import { hidesFallback, streamWithMarker } from './fallback.js'
import { mendStream } from './mend-stream.js'
import { mendWhole } from './mend-whole.js'
import { MendedCall } from './mended-call.js'
import { toStandardSchema } from './sdk-schema.js'

/** The options of `trueshapeMiddleware`. */
export interface TrueshapeMiddlewareOptions {
  /**
   * The validator that judges answers, refinements included. By default that is the call's own, or
   * its JSON Schema where the AI SDK gives a middleware nothing else. It may be the AI SDK's
   * `jsonSchema(schema, { validate })`.
   */
  schema?: StandardSchema | { readonly jsonSchema: object; readonly validate?: unknown }
  /** How many times the model may be asked again. The default is 1. */
  maxOutputRetries?: number
  /** What a repair asks for: only the `items` with issues (the default), or the whole `answer`. */
  repairScope?: 'answer' | 'items'
  /** What may be mended locally. The default is `'all'`. */
  mend?: Mend
  /** The size and depth past which a reply is refused. */
  limits?: Limits
  /**
   * With `'live'`, the default, a stream's structured text flows, mended, as it arrives; if it then
   * proves invalid, the stream throws. With `'hold'` it waits until it is valid.
   */
  stream?: 'hold' | 'live'
}

/** A middleware for `wrapLanguageModel`, of `ai` 6 or 7. */
export interface TrueshapeMiddleware {
  readonly specificationVersion: 'v3'
  wrapGenerate<Result>(call: {
    doGenerate: () => PromiseLike<Result>
    params: object
    model: LanguageModel
  }): Promise<Result>
  wrapStream<Result>(call: {
    doStream: () => PromiseLike<Result>
    params: object
    model: LanguageModel
  }): Promise<Result>
}

const RULES: Rules = {
  schema: CHECKED_ELSEWHERE,
  maxOutputRetries: count(0),
  repairScope: oneOf('answer', 'items'),
  mend: CHECKED_ELSEWHERE,
  limits: CHECKED_ELSEWHERE,
  stream: [(value) => value === 'hold' || value === 'live', "'hold' or 'live'"],
}

/**
 * Makes `generateText` and `streamText` mend tool arguments and structured output, validate the
 * output, and ask the model again when it is wrong. Usage is summed, and
 * `providerMetadata.trueshape` has the `fixes` and `repairs`.
 *
 * @example
 * const model = wrapLanguageModel({ model: openai('gpt-5'), middleware: trueshapeMiddleware() })
 */
export function trueshapeMiddleware(options: TrueshapeMiddlewareOptions = {}): TrueshapeMiddleware {
  if ('~standard' in Object(options)) {
    throw new ConfigError('Pass the schema as an option: trueshapeMiddleware({ schema }).')
  }
  checkOptions(options, RULES, 'trueshapeMiddleware()')
  const { schema, maxOutputRetries = 1, repairScope, mend, limits } = options
  const settings = {
    schema: schema === undefined ? undefined : toStandardSchema(schema),
    maxOutputRetries,
    repairScope,
    parse: { mend, limits },
    isLive: options.stream !== 'hold',
  }
  settingsOf(settings.parse)

  // When a repair's request fails, the AI SDK starts over with the same prompt object.
  const spentBeforeRetry = new WeakMap<object, SdkUsage>()
  const begin = (params: object, model: LanguageModel) =>
    new MendedCall(params as CallOptions, sdkModel(model), settings)
  const hasTools = (params: object) => !!(params as CallOptions).tools?.length

  return {
    specificationVersion: 'v3',
    async wrapGenerate({ doGenerate, params, model }) {
      const call = begin(params, model)
      const result = await doGenerate()
      if (!call.structured && !hasTools(params)) return result
      const { prompt } = params as CallOptions
      const usage = spentBeforeRetry.get(prompt)
      spentBeforeRetry.delete(prompt)
      if (usage) call.count({ usage })
      try {
        return (await mendWhole(result as SdkReply, call, sdkModel(model))) as typeof result
      } catch (error) {
        if (Object(error).isRetryable) spentBeforeRetry.set(prompt, call.usage)
        throw error
      }
    },
    async wrapStream({ doStream, params, model }) {
      const call = begin(params, model)
      const result = hidesFallback(params as CallOptions)
        ? ((await streamWithMarker(params as CallOptions, sdkModel(model))) as never)
        : await doStream()
      if (!call.structured && !hasTools(params)) return result
      const stream = mendStream((result as StreamResult).stream, call, sdkModel(model))
      return { ...result, stream }
    },
  }
}
