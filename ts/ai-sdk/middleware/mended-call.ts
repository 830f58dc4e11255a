import type { Fix } from '../../data/fix.js'
import type { Failure } from '../../data/issue.js'
import type { JsonSchemaObject } from '../../data/provider.js'
import type { Step } from '../../data/step.js'
import { type AgentError, InvalidOutputError, RefusalError, SchemaError } from '../../errors.js'
import type { Accepted } from '../../output/choose.js'
import { withDraft } from '../../output/finished-draft.js'
import type { ReadOptions } from '../../output/options.js'
import { PatchStream } from '../../output/patch-stream.js'
import { type Answer, readAnswer } from '../../output/read-answer.js'
import { type Assembled, assemble, type Memory, mayBeJoined } from '../../repair/assemble.js'
import { decide, isRefusal, repairsMade, type SpentOption } from '../../repair/policy.js'
import { type RepairScope, repairRequest } from '../../repair/refused.js'
import type { StandardSchema } from '../../schema/standard.js'
import { missingCallError } from '../../turn/turn.js'
import { instructionsText, noticeText } from '../../wasm/prompts.js'
import { asSentBack } from '../echo.js'
import { withHistoryKept } from '../model/bedrock.js'
import {
  addUsage,
  answerText,
  finishReasonOf,
  isJson,
  isPaused,
  NO_USAGE,
  usageOf,
} from '../reply.js'
import type {
  CallOptions,
  Finish,
  PromptMessage,
  SdkModel,
  SdkReply,
  SdkUsage,
  StreamPart,
} from '../specification.js'
import type { AnswerBlock, StreamReading } from './answer-block.js'
import { type AnswerSchemas, answerSchemas, envelopeKey } from './call-schemas.js'
import { areHarmless } from './extra-keys.js'
import { asNoObjectGenerated } from './no-object.js'
import { SdkTurn } from './sdk-turn.js'
import { streamWithoutCalls, withoutCalls } from './without-calls.js'

/** How often a turn that the server paused is sent back, in one call. */
const MAX_PAUSES = 10

export interface MendSettings {
  schema: StandardSchema | undefined
  parse: ReadOptions
  maxOutputRetries: number
  repairScope: RepairScope | undefined
  isLive: boolean
}

/** The text to hand over, and the reply that it stands in for. */
export interface Acceptance {
  next: 'accept'
  text: string
  reply: SdkReply
}

/** The policy's decision in the AI SDK's terms: the text to hand over, a call, or an error. */
export type Action =
  Acceptance | { next: 'ask-again'; params: CallOptions } | { next: 'fail'; error: AgentError }

/** One call of the AI SDK's, with the repairs that it takes. It calls no model itself. */
export class MendedCall {
  /** Whether the caller asked for structured output. */
  readonly structured: boolean
  /** Set if the model was offered tools. */
  readonly turn: SdkTurn | undefined
  readonly #model: SdkModel
  readonly #settings: MendSettings
  readonly #sent: JsonSchemaObject | undefined
  readonly #schema: StandardSchema | undefined
  readonly #hidden: AnswerSchemas['hidden']
  #params: CallOptions
  #usage = NO_USAGE
  #pauses = 0
  #missedCalls = 0
  readonly #state: Memory & { steps: Pick<Step, 'kind'>[] } = { steps: [{ kind: 'turn' }] }
  #fixes: Fix[] = []

  constructor(params: CallOptions, model: SdkModel, settings: MendSettings) {
    const format = params.responseFormat
    this.#params = params
    this.#model = model
    this.#settings = settings
    this.structured = format?.type === 'json'
    if (format?.type === 'json') {
      this.#sent = format.schema
      const { schema, hidden } = answerSchemas(format.schema, settings.schema)
      this.#schema = schema
      this.#hidden = hidden
    }
    this.turn = params.tools?.length ? new SdkTurn(params, this.#schema, settings) : undefined
  }

  /** How to read the answer as it arrives, if one was asked for. */
  get reading(): StreamReading | undefined {
    const schema = this.#schema
    const { isLive, parse } = this.#settings
    // A correction is shown once it has been joined with what was right.
    const isShown = () => isLive && !mayBeJoined(this.#state)
    return (
      schema && { isLive: isShown, sent: this.#sent, open: () => new PatchStream(schema, parse) }
    )
  }

  /** Whether the call is for `Output.array`. */
  get asksForElements(): boolean {
    return envelopeKey(this.#sent) === 'elements'
  }

  /** A whole reply with its calls mended. A repair has none. */
  async mendCalls(given: SdkReply): Promise<SdkReply> {
    const reply = repairsMade(this.#state) > 0 ? withoutCalls(given) : given
    return (await this.turn?.mend(reply)) ?? reply
  }

  /** The same for a stream. */
  screenCalls(given: AsyncIterable<StreamPart>): AsyncIterable<StreamPart> {
    const parts = repairsMade(this.#state) > 0 ? streamWithoutCalls(given) : given
    return this.turn?.screen(parts) ?? parts
  }

  /** Counts the tokens of one call to the model. */
  count({ usage }: Pick<Finish, 'usage'>): void {
    this.#usage = addUsage(this.#usage, usage)
  }

  /** The tokens counted so far. */
  get usage(): SdkUsage {
    return this.#usage
  }

  /** The fields of the last reply that speak for all the calls made. */
  totals({ providerMetadata }: Finish): Pick<Finish, 'usage' | 'providerMetadata'> {
    const trueshape = {
      fixes: [...(this.turn?.fixes ?? []), ...this.#fixes],
      repairs: repairsMade(this.#state) + this.#missedCalls,
    }
    return { usage: this.#usage, providerMetadata: { ...providerMetadata, trueshape } }
  }

  /** What follows a reply that lacks the call which `toolChoice` demands. */
  actionForMissingCall(reply: SdkReply, request: string): Action {
    const text = answerText(reply)
    if (this.#missedCalls >= this.#settings.maxOutputRetries) {
      const error = missingCallError(request, text, this.#missedCalls)
      error.usage = usageOf(this.#usage)
      return { next: 'fail', error }
    }
    this.#missedCalls++
    return { next: 'ask-again', params: withExchange(this.#params, text, request) }
  }

  /**
   * Text beside a tool call is no answer, but the AI SDK parses it as one if no step follows. For
   * JSON that is not valid as it stands, this gives the words to add, after which it does not parse.
   */
  async disclaimer(reply: SdkReply): Promise<string | undefined> {
    const text = answerText(reply)
    if (!this.structured || !isJson(text)) return undefined
    const outcome = await this.#read(text, reply, this.#hidden?.unchecked).catch((error) => {
      // The tool must still run, as it would without us.
      if (!(error instanceof SchemaError)) throw error
    })
    return outcome?.success && outcome.fixes.length === 0 ? undefined : noticeText('not-an-answer')
  }

  /** What follows a reply of a structured call that asks for no tool. A stream gives its `block`. */
  async actionAfter(reply: SdkReply, block?: AnswerBlock): Promise<Action> {
    if (isPaused(reply)) return this.#resume(reply)
    try {
      return (await this.#acceptForHidden(reply)) ?? (await this.#decide(reply, block))
    } catch (error) {
      // The AI SDK counts a validator that throws as one that refuses.
      if (error instanceof SchemaError && error.code === 'validator_threw') {
        return this.#fail(error, reply)
      }
      throw error
    }
  }

  /** A first reply that is JSON reaches the call's validator as it would without us, if likely to pass. */
  async #acceptForHidden(reply: SdkReply): Promise<Action | undefined> {
    const text = answerText(reply)
    const isFirst = repairsMade(this.#state) === 0
    if (!this.#hidden || !isFirst || isRefusal(finishReasonOf(reply)) || !isJson(text)) return
    const likely = await this.#read(text, reply, this.#hidden.forgiving)
    return likely.success ? this.#accept(likely, reply) : undefined
  }

  async #decide(reply: SdkReply, block: AnswerBlock | undefined): Promise<Action> {
    const rawText = answerText(reply)
    const finishReason = finishReasonOf(reply)
    if (isRefusal(finishReason)) {
      const message = 'The model declined to answer, or a content filter stopped it.'
      return this.#fail(new RefusalError(message, { reason: finishReason, rawText }), reply)
    }

    const { maxOutputRetries, repairScope } = this.#settings
    const budgets = { maxOutputRetries, repairScope, maxSteps: Infinity }
    const options = { ...this.#settings.parse, finishReason }
    const ending = block?.isRunaway ? 'runaway' : finishReason
    const step = this.#state.steps.length - 1
    const written = { text: rawText, schema: this.#schema as StandardSchema, options, step }
    const decideOn = (assembled: Assembled<Accepted<unknown>>, within = budgets) =>
      decide(this.#state, { ...assembled, rawText, ending, written }, within)
    const assembled = await assemble(this.#state, written, false, (json = rawText) =>
      this.#read(json, reply),
    )
    let decision = decideOn(assembled)
    // A repair would have to change what has gone out, so none can be afforded.
    const isShown = decision.next === 'ask-again' && !!block?.shows(decision.failure.issues)
    if (isShown) decision = decideOn(assembled, { ...budgets, maxOutputRetries: 0 })

    switch (decision.next) {
      case 'accept':
        return this.#accept(decision.answer, reply)
      case 'ask-again':
        Object.assign(this.#state, decision.memory)
        return this.#askAgain(decision.shown ?? rawText, decision.failure)
      default: {
        // A cut reply is never continued here.
        const { failure, spent, draft } = decision as Extract<typeof decision, { next: 'fail' }>
        const attempts = repairsMade(this.#state)
        const message = `The model gave no valid answer (${failure.reason}) after ${attempts} repair${attempts === 1 ? '' : 's'}. ${cure(spent, isShown)}${this.#hidden && failure.reason === 'invalid' ? HIDDEN_CURE : ''}`
        const details = withDraft({ ...failure, rawText, attempts }, draft)
        return this.#fail(new InvalidOutputError(message, details), reply)
      }
    }
  }

  /** The failure of a reply that went on to something other than what has gone out. */
  contradicted(reply: SdkReply): Action {
    const message = `The model began one answer, and then gave another or called a tool. ${LIVE_CURE}`
    return this.#failWith('ambiguous', message, reply)
  }

  /** What a paused turn holds is not its answer. Sent back as the last message, the turn goes on. */
  #resume(reply: SdkReply): Action {
    if (++this.#pauses > MAX_PAUSES) {
      const message = `The server paused the turn ${this.#pauses} times, with no answer. Limit the uses of its tools.`
      return this.#failWith('truncated', message, reply)
    }
    const content = reply.content.flatMap(asSentBack)
    const prompt: PromptMessage[] = [...this.#params.prompt, { role: 'assistant', content }]
    this.#params = { ...this.#params, prompt }
    return { next: 'ask-again', params: this.#params }
  }

  #failWith(reason: Failure['reason'], message: string, reply: SdkReply): Action {
    const details = { rawText: answerText(reply), attempts: repairsMade(this.#state) }
    return this.#fail(new InvalidOutputError(message, { reason, issues: [], ...details }), reply)
  }

  #read(
    text: string,
    reply: SdkReply,
    schema = this.#schema as StandardSchema,
  ): Promise<Answer<unknown>> {
    // An answer that the AI SDK would have taken must not fail on a guess.
    const options = {
      ...this.#settings.parse,
      finishReason: finishReasonOf(reply),
      sparesExtraKeys: areHarmless,
    }
    return readAnswer(text, schema, options)
  }

  #askAgain(rawText: string, failure: Failure): Action {
    // A provider may have dropped the format, in which case the model has not seen the schema.
    const isFirst = repairsMade(this.#state) === 0
    const reminder =
      isFirst && this.#sent ? `${instructionsText(JSON.stringify(this.#sent))}\n\n` : ''
    this.#state.steps.push({ kind: 'repair' })
    const request = reminder + repairRequest(failure, this.#state.refused)
    const call = withExchange(this.#params, rawText, request)
    if (call.tools?.length) call.toolChoice = { type: 'none' }
    this.turn?.switchToolsOff()
    this.#params = withHistoryKept(call, this.#model)
    return { next: 'ask-again', params: this.#params }
  }

  #accept({ text, fixes }: Accepted<unknown>, reply: SdkReply): Acceptance {
    this.#fixes = fixes
    return { next: 'accept', text, reply }
  }

  #fail(error: AgentError, reply: SdkReply): Action {
    error.usage = usageOf(this.#usage)
    const response = { ...reply.response, modelId: reply.response?.modelId ?? this.#model.modelId }
    return { next: 'fail', error: asNoObjectGenerated(error, { ...reply, response }, this.#usage) }
  }
}

/** A request that goes on with the model's reply, and what it is told of that. */
function withExchange(params: CallOptions, reply: string, request: string): CallOptions {
  const say = (role: PromptMessage['role'], text: string) => ({
    role,
    content: [{ type: 'text', text }],
  })
  const exchange = [...(reply.trim() ? [say('assistant', reply)] : []), say('user', request)]
  return { ...params, prompt: [...params.prompt, ...exchange] }
}

const LIVE_CURE =
  "The AI SDK cannot take streamed text back; `stream: 'hold'` waits for a valid answer."

const HIDDEN_CURE =
  ' If your validator takes more than its JSON Schema says, give it to trueshapeMiddleware as `schema`.'

function cure(spent: SpentOption, isShown: boolean): string {
  if (spent === 'maxOutputTokens') return 'The token limit cut the reply: raise maxOutputTokens.'
  if (spent === 'limits') return 'Raise `limits` if replies of this size are expected.'
  if (isShown) return `See \`issues\` and \`rawText\`. ${LIVE_CURE}`
  return 'See `issues` and `rawText`; a higher maxOutputRetries allows more repairs.'
}
