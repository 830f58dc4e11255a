import { AbortScope } from '../../abort-scope.js'
import type { ModelDelta, ModelResponse, Provider } from '../../data/provider.js'
import { AgentError, ProviderError } from '../../errors.js'
import { isRefusal } from '../../repair/policy.js'
import { CallScreen } from '../../turn/screen.js'
import { readTurn } from '../../turn/turn.js'
import { guardsOutput } from '../guardrails/stages.js'
import type { StepPlan } from '../hooks.js'
import type { Run } from '../run.js'
import type { Reply } from '../run-state.js'
import { wholeCharacters } from '../stream/whole-characters.js'
import type { PreparedCall } from './build-request.js'
import { turnContext } from './turn-context.js'

/** Calls a model once, within `callTimeoutMs`. A streamed run's relay follows the reply. */
export async function attempt(
  run: Run,
  model: Provider,
  plan: StepPlan,
  prepared: PreparedCall,
): Promise<Reply> {
  const { request, undo, toolUndo } = prepared
  const { callTimeoutMs } = run.settings
  const context = turnContext(run, plan, prepared)
  const isHeld = guardsOutput(run)
  const tap = run.relay?.open(undo, run.state, isHeld)
  const screen = tap && context.offer.tools.length > 0 ? new CallScreen(context) : undefined
  const scope = new AbortScope(run.scope)
  let listening = true
  let runaway: string | undefined

  function onDelta(delta: ModelDelta): void {
    if (!listening || scope.reason) return
    try {
      const text = screen && delta.type === 'text' ? screen.push(delta.text) : delta.text
      if (text) runaway = tap?.push({ ...delta, text })
      if (runaway !== undefined) scope.abort(new Error('The model was writing without end.'))
    } catch (error) {
      // Thrown into the provider, our own error would come back as the provider's.
      scope.abort(error as Error)
    }
  }

  let hasReasoned = false
  const reasoning = wholeCharacters((text) => run.emit({ type: 'reasoning.delta', text }))
  function onReasoning(text: string): void {
    if (!listening || scope.reason || !text) return
    hasReasoned = true
    reasoning.push(text)
  }

  if (callTimeoutMs) scope.abortAfter(callTimeoutMs, () => timedOut(model, callTimeoutMs))
  request.signal = scope.signal
  if (tap) request.onDelta = onDelta
  // No guardrail checks reasoning, and it often holds the answer.
  if (run.settings.reasoning && !isHeld) request.onReasoning = onReasoning

  const toolsOff = plan.toolChoice === 'none'
  const known = { modelId: model.modelId, undo, toolsOff, runaway: false }
  try {
    const response = await scope.race(() => model.generate(request))
    checkResponse(model, response)
    for (const message of response.warnings ?? []) {
      run.emit({ type: 'model.warning', modelId: model.modelId, message })
    }
    // Without a schema no repair follows, and the repeats would pass for the answer.
    if (response.runaway && !run.output) throw ranAway(model)
    // A provider that does not stream gives its reasoning in one piece.
    if (!hasReasoned) request.onReasoning?.(response.reasoningText ?? '')
    reasoning.end()
    listening = false
    const turn = await readTurn(response, context)
    const toolCalls = turn.toolCalls.map((call) => ({ ...call, undo: toolUndo.get(call.toolName) }))
    const { text: rawText, modelId = model.modelId } = response
    const reply: Reply = { ...response, ...known, ...turn, toolCalls, rawText, modelId }
    if (response.runaway) reply.runaway = true
    if (isEmptyStart(run, reply)) throw emptyReply(model)
    const text = screen?.end(turn)
    if (text) tap?.push({ type: 'text', text })
    if (!turn.missingCall) tap?.finish(reply)
    return reply
  } catch (cause) {
    if (runaway === undefined) throw scope.reason ?? asAgentError(model, cause)
    return { ...known, text: runaway, toolCalls: [], finishReason: 'length', runaway: true }
  } finally {
    listening = false
    scope.close()
    tap?.close()
  }
}

/** A model may have nothing to add after its tools have run. With a schema, a repair follows. */
function isEmptyStart({ state, output }: Run, reply: Reply): boolean {
  const { text, toolCalls, finishReason, paused, toolsOff } = reply
  const isExplained = paused || finishReason === 'length' || isRefusal(finishReason)
  // With tools off, nothing is left of a reply that was all markup.
  const isEmpty = text.trim() === '' && toolCalls.every(({ inText }) => inText && toolsOff)
  return isEmpty && !isExplained && !output && state.steps.length === 0
}

function emptyReply({ name }: Provider): ProviderError {
  return new ProviderError(
    'bad_response',
    `The model behind ${name} replied with nothing, or with no more than reasoning or a call while tools were off. Raise \`maxRetries\`, or set \`fallbacks\`.`,
    { provider: name, retryable: true, retryAfterMs: 0 },
  )
}

function ranAway({ name }: Provider): ProviderError {
  return new ProviderError(
    'bad_response',
    `The model behind ${name} repeated itself until its server stopped it. Raise \`temperature\`, or set \`fallbacks\`.`,
    { provider: name, retryable: true, retryAfterMs: 0 },
  )
}

function timedOut({ name }: Provider, callTimeoutMs: number): ProviderError {
  return new ProviderError(
    'call_timeout',
    `The call to ${name} took longer than ${callTimeoutMs} ms. Raise \`callTimeoutMs\`, or use a faster model.`,
    { provider: name, retryable: true },
  )
}

function checkResponse({ name }: Provider, response: ModelResponse | undefined): void {
  const calls = response?.toolCalls ?? []
  if (typeof response?.text === 'string' && calls.every((c) => typeof c.arguments === 'string')) {
    return
  }
  throw new ProviderError(
    'bad_response',
    `The provider ${name} gave no usable reply. generate() must give { text, finishReason }, with each tool call's \`arguments\` as JSON text.`,
    { provider: name, retryable: false },
  )
}

function asAgentError({ name }: Provider, cause: unknown): AgentError {
  if (cause instanceof AgentError) return cause
  const providerMessage = cause instanceof Error ? cause.message : String(cause)
  return new ProviderError(
    'provider_failed',
    `The provider ${name} threw an error of its own; see \`cause\`. (${providerMessage})`,
    { provider: name, retryable: false, providerMessage, cause },
  )
}
