import type {
  ModelDelta,
  ModelRequest,
  ModelResponse,
  Provider,
  ProviderCapabilities,
} from '../../data/provider.js'
import { requestIdIn } from '../../data/request-id.js'
import { checkOptions, type Rules } from '../../options/check-options.js'
import { toEcho } from '../echo.js'
import { earlyEndError, fromSdkError } from '../errors.js'
import {
  answerText,
  endedEarly,
  finishReasonOf,
  isAnswerText,
  isLocalCall,
  isPaused,
  ReplyBuilder,
  usageOf,
} from '../reply.js'
import {
  type CallOptions,
  type LanguageModel,
  type PromptMessage,
  type SdkModel,
  type SdkReply,
  type StreamResult,
  sdkModel,
} from '../specification.js'
import { withCacheMarks } from './cache-marks.js'
import { toPrompt } from './prompt.js'
import { assumedCapabilities, isOpenAi, nameOf, providerOptionsOf, vendorOf } from './vendors.js'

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
  const name = nameOf(model)
  return {
    name,
    modelId: model.modelId,
    aliases: name === 'amazon-bedrock' ? ['bedrock', 'amazonBedrock'] : [],
    vendor: vendorOf(model),
    capabilities: { ...assumedCapabilities(model), ...options.capabilities },
    async generate(request) {
      const { prompt, digest } = toPrompt(request, model)
      let reply: SdkReply
      try {
        const call = callOptions(request, prompt, model)
        reply = request.onDelta
          ? await readStream(await model.doStream(call), request.onDelta, request.onReasoning)
          : await model.doGenerate(call)
      } catch (error) {
        request.signal?.throwIfAborted()
        throw fromSdkError(error, name, !!request.responseFormat)
      }
      if (endedEarly(reply)) throw earlyEndError(name, reply)
      return toResponse(reply, model, digest)
    },
  }
}

function callOptions(request: ModelRequest, prompt: PromptMessage[], model: SdkModel): CallOptions {
  const { responseFormat: format, tools, toolChoice } = request
  const call: CallOptions = {
    prompt: request.promptCache ? withCacheMarks(prompt, model) : prompt,
    maxOutputTokens: request.maxOutputTokens,
    temperature: request.temperature,
    providerOptions: providerOptionsOf(request, model),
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
      const part = next.value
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
  const response: ModelResponse = {
    text: answerText(reply),
    toolCalls: reply.content
      .filter(isLocalCall)
      .map(({ toolCallId, toolName, input }) => ({ toolCallId, toolName, arguments: input })),
    reasoning: toEcho(reply.content, model, digest),
    finishReason: finishReasonOf(reply),
    usage: usageOf(reply.usage),
    modelId: reply.response?.modelId,
    responseId: reply.response?.id,
    requestId: requestIdIn(new Headers(reply.response?.headers)),
  }
  const thoughts = reply.content.flatMap((part) => (part.type === 'reasoning' && part.text) || [])
  if (thoughts.length > 0) response.reasoningText = thoughts.join('\n\n')
  if (isPaused(reply)) response.paused = true
  if (reply.finishReason.raw === 'model_context_window_exceeded') response.contextFull = true
  return response
}
