import type {
  FinishReason,
  ModelRequest,
  ModelResponse,
  Provider,
  ProviderCapabilities,
} from './data/provider.js'
import type { Usage } from './data/usage.js'
import { ConfigError } from './errors.js'

/** A tool call in a script. A string `input` is sent as it is, so that it can be broken JSON. */
export interface MockToolCall {
  toolName: string
  input?: unknown
  toolCallId?: string
  /** The pieces that the arguments are streamed in. They stand in for `input`. */
  inputChunks?: readonly string[]
}

/** One scripted reply. */
export interface MockTurn {
  text?: string
  /** The pieces that the text is streamed in. They stand in for `text`. */
  textChunks?: readonly string[]
  toolCalls?: readonly MockToolCall[]
  /** The model's readable reasoning. */
  reasoningText?: string
  /** The default is `tool_calls` when there are calls, and `stop` otherwise. */
  finishReason?: FinishReason
  /** The default is 10 input tokens and 5 output tokens. */
  usage?: Partial<Usage>
  /** Thrown in place of the reply, after any chunks have been streamed. */
  error?: unknown
}

/** What a mock says about itself. */
export interface MockOptions {
  name?: string
  modelId?: string
  /** The default takes any schema unchanged, as a native format and beside tools. */
  capabilities?: ProviderCapabilities
}

/** A scripted model that keeps the requests it got. */
export interface MockProvider extends Provider {
  readonly calls: ModelRequest[]
}

/**
 * A model for tests. It plays the script's turns in order and then repeats the last.
 *
 * @example
 * const model = mockProvider([{ text: 'no idea' }, { text: '{"severity":4}' }])
 */
export function mockProvider(script: readonly MockTurn[], options: MockOptions = {}): MockProvider {
  if (
    !Array.isArray(script) ||
    script.length === 0 ||
    script.some((turn) => Object(turn) !== turn)
  ) {
    throw new ConfigError("mockProvider needs a list of turns, such as [{ text: 'Hello' }].")
  }
  const calls: ModelRequest[] = []
  let played = 0
  return {
    name: options.name ?? 'mock',
    modelId: options.modelId ?? 'mock-model',
    capabilities: options.capabilities ?? {
      format: 'plain',
      strictFormat: 'openai-strict',
      strictTool: 'openai-strict',
      formatWithTools: true,
    },
    calls,
    generate(request) {
      calls.push(request)
      const turn = script[Math.min(played, script.length - 1)] as MockTurn
      return play(turn, request, ++played)
    },
  }
}

async function play(turn: MockTurn, request: ModelRequest, number: number): Promise<ModelResponse> {
  const { onDelta, signal } = request
  const textChunks = turn.textChunks ?? (turn.text ? [turn.text] : [])
  const calls = (turn.toolCalls ?? []).map((call) => ({
    ...call,
    chunks: call.inputChunks ?? [
      typeof call.input === 'string' ? call.input : JSON.stringify(call.input ?? {}),
    ],
  }))

  signal?.throwIfAborted()
  if (turn.reasoningText) request.onReasoning?.(turn.reasoningText)
  if (onDelta) {
    const deltas = [
      ...textChunks.map((text) => ({ type: 'text' as const, text })),
      ...calls.flatMap(({ toolName, chunks }, index) =>
        chunks.map((text) => ({ type: 'tool-arguments' as const, index, toolName, text })),
      ),
    ]
    for (const delta of deltas) {
      onDelta(delta)
      await letConsumersRun()
      signal?.throwIfAborted()
    }
  }
  if (turn.error !== undefined) throw turn.error

  return {
    text: textChunks.join(''),
    toolCalls: calls.map(({ toolCallId, toolName, chunks }, index) => ({
      toolCallId: toolCallId ?? `call_${number}_${index + 1}`,
      toolName,
      arguments: chunks.join(''),
    })),
    ...(turn.reasoningText && { reasoningText: turn.reasoningText }),
    finishReason: turn.finishReason ?? (calls.length > 0 ? 'tool_calls' : 'stop'),
    usage: turn.usage ?? { inputTokens: 10, outputTokens: 5 },
  }
}

/** A gap between chunks, as a network leaves. It uses no timer, so it works under a fake clock. */
async function letConsumersRun(): Promise<void> {
  for (let tick = 0; tick < 16; tick++) await undefined
}
