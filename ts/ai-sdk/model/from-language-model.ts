import type {
  ModelDelta,
  ModelRequest,
  ModelResponse,
  Provider,
  ProviderCapabilities,
} from '../../data/provider.js'
import { requestIdIn } from '../../data/request-id.js'
import { ProviderError } from '../../errors.js'
import { checkOptions, type Rules } from '../../options/check-options.js'
import { recoverGeneration } from '../../providers/chat/failed-generation.js'
import { limitOf, unlessUnenforced, unusableError } from '../../providers/common/endings.js'
import { type JsonObject, tryParse } from '../../providers/common/json.js'
import { Recoveries } from '../../providers/common/recoveries.js'
import { OpenReply } from '../../providers/common/reply.js'
import { CallError } from '../../providers/http/call-error.js'
import { errorOf, filterMessage } from '../../providers/http/classify.js'
import { toProviderError } from '../../providers/http/provider-error.js'
import { streamedIfSlow, traitsOf, withinTraits } from '../../providers/models.js'
import { toEcho } from '../echo.js'
import { earlyEndError, fromSdkError } from '../errors.js'
import {
  answerText,
  asFallback,
  endedEarly,
  finishReasonOf,
  isAnswerText,
  isLocalCall,
  isPaused,
  ReplyBuilder,
  usageOf,
  withoutDeclined,
} from '../reply.js'
import {
  type CallOptions,
  type LanguageModel,
  type PromptMessage,
  type ProviderData,
  type SdkModel,
  type SdkReply,
  type SdkWarning,
  type StreamResult,
  sdkModel,
} from '../specification.js'
import { isBedrock, withHistoryKept } from './bedrock.js'
import { withCacheMarks } from './cache-marks.js'
import { toPrompt } from './prompt.js'
import {
  aliasesOf,
  assumedCapabilities,
  isGateway,
  isOpenAi,
  nameOf,
  optionsOf,
  providerOptionsOf,
  vendorOf,
} from './vendors.js'

/** The options of `fromLanguageModel`. */
export interface FromLanguageModelOptions {
  /** Corrects what trueshape assumes, from the provider's name, about how schemas can travel. */
  capabilities?: ProviderCapabilities
}

const CAPABILITIES: Rules[string] = [(value) => Object(value) === value, 'an object']

/**
 * Makes an AI SDK model a provider for `Agent`. Its entry of `providerOptions`, such as `openai`,
 * holds the AI SDK provider's own options.
 *
 * @example
 * const agent = new Agent({ name: 'triage', model: fromLanguageModel(mistral('mistral-large')) })
 */
export function fromLanguageModel(
  languageModel: LanguageModel,
  options: FromLanguageModelOptions = {},
): Provider {
  const model = sdkModel(languageModel)
  checkOptions(options, { capabilities: CAPABILITIES }, 'fromLanguageModel()')
  const recoveries = new Recoveries()
  return {
    name: nameOf(model),
    modelId: model.modelId,
    aliases: aliasesOf(model),
    takesAllOptions: isGateway(model),
    vendor: vendorOf(model),
    capabilities: { ...assumedCapabilities(model), ...options.capabilities },
    generate: (request) => attempt(model, recoveries, request),
  }
}

async function attempt(
  model: SdkModel,
  recoveries: Recoveries,
  given: ModelRequest,
): Promise<ModelResponse> {
  const name = nameOf(model)
  const traits = traitsOf(model.modelId)
  const { own, others } = optionsOf(given, model)
  let request = withinTraits({ ...given, providerOptions: own }, traits)
  request = recoveries.withoutStaleThinking(request)
  // Streaming from Bedrock takes a permission of its own, which the caller may lack.
  if (!isBedrock(model)) request = streamedIfSlow(request, traits)
  const parameters = recoveries.withoutDropped({ temperature: request.temperature, ...own })
  const { prompt, digest } = toPrompt(request, model)
  const forSchema = request.responseFormat !== undefined

  let reply: SdkReply
  try {
    const call = withHistoryKept(callOptions(request, prompt, model, parameters, others), model)
    // Version 3 of Claude's provider shows a fallback in its raw chunks alone.
    const includeRawChunks = traits.isClaude && model.specificationVersion === 'v3'
    reply = request.onDelta
      ? await readStream(
          await model.doStream({ ...call, includeRawChunks }),
          request.onDelta,
          request.onReasoning,
        )
      : await model.doGenerate(call)
  } catch (thrown) {
    request.signal?.throwIfAborted()
    const error = fromSdkError(thrown, name, forSchema)
    if (!(error instanceof ProviderError)) throw error
    const reported = reportedIn(thrown)
    const recovered = recoverGeneration(reported, new OpenReply({ name, modelId: model.modelId }))
    if (recovered) return recovered
    if (filterMessage(reported) !== undefined) {
      return { text: error.providerMessage ?? '', finishReason: 'content_filter' }
    }
    throw recoveries.retryFor(error, reported, { ...request, parameters }) ?? error
  }

  try {
    const { raw = '' } = reply.finishReason
    const unusable = unusableError(raw)
    if (unusable) throw unusable
    if (endedEarly(reply)) throw earlyEndError(name, reply)
    return unlessUnenforced(toResponse(reply, model, digest), raw, forSchema)
  } catch (thrown) {
    throw thrown instanceof CallError ? toProviderError(thrown, name, undefined, []) : thrown
  }
}

/** The server's own error object, from what a model threw or streamed. */
function reportedIn(thrown: unknown): JsonObject {
  if (!(thrown instanceof Error)) return errorOf(thrown)
  const { responseBody = '' } = thrown as { responseBody?: string }
  return errorOf(tryParse(responseBody) ?? thrown.message)
}

function callOptions(
  request: ModelRequest,
  prompt: PromptMessage[],
  model: SdkModel,
  { temperature, ...own }: JsonObject,
  others: ProviderData,
): CallOptions {
  const { responseFormat: format, tools, toolChoice } = request
  const call: CallOptions = {
    prompt: request.promptCache ? withCacheMarks(prompt, model) : prompt,
    maxOutputTokens: request.maxOutputTokens,
    temperature: temperature as number | undefined,
    providerOptions: { ...others, ...providerOptionsOf(own, format, model) },
    abortSignal: request.signal,
  }
  if (format) call.responseFormat = { type: 'json', name: format.name, schema: format.schema }
  if (tools.length === 0) return call

  // OpenAI may try strict rules on a tool that does not say; others warn of a flag they lack.
  const strict = (flag: boolean) => (flag || isOpenAi(model) ? flag : undefined)
  call.tools = tools.map((tool) => ({ type: 'function', ...tool, strict: strict(tool.strict) }))
  call.toolChoice =
    typeof toolChoice === 'object'
      ? { type: 'tool', toolName: toolChoice.name }
      : { type: toolChoice ?? 'auto' }
  return call
}

async function readStream(
  { stream, response }: StreamResult,
  onDelta: (delta: ModelDelta) => void,
  onReasoning: ModelRequest['onReasoning'],
): Promise<SdkReply> {
  const builder = new ReplyBuilder()
  const calls = new Map<string, { index: number; toolName: string; streamed: boolean }>()
  const begin = (id: string, toolName: string) => {
    if (!calls.has(id)) calls.set(id, { index: calls.size, toolName, streamed: false })
  }
  const writeArguments = (id: string, text: string) => {
    const call = calls.get(id)
    if (!call || !text) return
    call.streamed = true
    onDelta({ type: 'tool-arguments', index: call.index, toolName: call.toolName, text })
  }

  let lastThought: object | undefined
  const reader = stream.getReader()
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      const part = asFallback(next.value) ?? next.value
      const block = builder.add(part)
      if (part.type === 'error') throw part.error
      if (part.type === 'text-delta' && part.delta && block && isAnswerText(block)) {
        onDelta({ type: 'text', text: part.delta })
      } else if (part.type === 'reasoning-delta' && part.delta) {
        onReasoning?.(lastThought && lastThought !== block ? `\n\n${part.delta}` : part.delta)
        lastThought = block
      } else if (part.type === 'tool-input-start' && !part.providerExecuted) {
        begin(part.id, part.toolName)
      } else if (part.type === 'tool-input-delta') {
        writeArguments(part.id, part.delta)
      } else if (isLocalCall(part)) {
        begin(part.toolCallId, part.toolName)
        if (!calls.get(part.toolCallId)?.streamed) writeArguments(part.toolCallId, part.input)
      }
    }
  } finally {
    // After an error the provider would go on writing, and be paid for it.
    reader.cancel().catch(() => {})
  }

  // A delta's index is the call's place in the response, but calls may finish in another order.
  const { content } = builder.reply
  const place = (id: string) => calls.get(id)?.index ?? 0
  const begun = content
    .filter(isLocalCall)
    .sort((a, b) => place(a.toolCallId) - place(b.toolCallId))
  builder.reply.content = content.map((part) => (isLocalCall(part) && begun.shift()) || part)
  return { ...builder.reply, response: { ...builder.reply.response, headers: response?.headers } }
}

function toResponse(reply: SdkReply, model: SdkModel, digest: number | undefined): ModelResponse {
  const content = withoutDeclined(reply.content)
  // Version 3 has no such part, so there the marker is ours.
  const takesCustom = model.specificationVersion !== 'v3'
  const echoed = content.filter(({ type }) => takesCustom || type !== 'custom')
  const response: ModelResponse = {
    text: answerText(reply),
    toolCalls: content
      .filter(isLocalCall)
      .map(({ toolCallId, toolName, input }) => ({ toolCallId, toolName, arguments: input })),
    reasoning: toEcho(echoed, model, digest),
    finishReason: finishReasonOf(reply),
    usage: usageOf(reply.usage),
    modelId: reply.response?.modelId,
    responseId: reply.response?.id,
    requestId: requestIdIn(new Headers(reply.response?.headers)),
  }
  const thoughts = reply.content.flatMap((part) => (part.type === 'reasoning' && part.text) || [])
  if (thoughts.length > 0) response.reasoningText = thoughts.join('\n\n')
  if (isPaused(reply)) response.paused = true
  // We give options under every key that a provider may read, so the user cannot mend an old one.
  const warnings = reply.warnings?.filter(
    ({ setting }) => !setting?.startsWith('providerOptions key'),
  )
  if (warnings?.length) response.warnings = warnings.map(warningText)
  return { ...response, ...limitOf(reply.finishReason.raw) }
}

/** Such as "unsupported temperature: temperature is not supported for reasoning models". */
function warningText({ type, feature, setting, details, message }: SdkWarning): string {
  const subject = feature ?? setting
  return [subject && `${type} ${subject}`, details ?? message].filter(Boolean).join(': ')
}
