import { instructionsText, repairText } from '../core/prompts.js'
import { type AgentError, InvalidOutputError, RefusalError } from '../errors.js'
import type { Fix } from '../model/fix.js'
import type { JsonSchemaObject } from '../model/provider.js'
import { type Answer, readAnswer } from '../output/read-answer.js'
import type { ParseFailure, ParseOptions } from '../output/result.js'
import type { StandardSchema } from '../schema/standard.js'
import { checkEnvelope, readOpened, sentSchema } from './call-schemas.js'
import { addUsage, answerText, finishReasonOf, isJson, NO_USAGE, usageOf } from './reply.js'
import type {
  CallOptions,
  Finish,
  PromptMessage,
  Reply,
  SdkToolCall,
  SdkUsage,
} from './specification.js'
import { mendToolCall } from './tool-arguments.js'

export interface MendSettings {
  schema: StandardSchema | undefined
  parse: ParseOptions
  maxOutputRetries: number
}

/** What to do about a reply: hand over its answer, call the model again, or fail. */
export type Verdict =
  | { next: 'accept'; text: string }
  | { next: 'repair'; params: CallOptions }
  | { next: 'fail'; error: AgentError }

/** One call of the AI SDK's, with the repairs that it takes. It decides, and does no I/O. */
export class MendedCall {
  /** Whether the caller asked for structured output. */
  readonly structured: boolean
  readonly #settings: MendSettings
  readonly #sent: JsonSchemaObject | undefined
  readonly #schema: StandardSchema | undefined
  #params: CallOptions
  #usage = NO_USAGE
  #repairs = 0
  readonly #fixes: (Fix & { toolCallId?: string })[] = []

  constructor(params: CallOptions, settings: MendSettings) {
    const format = params.responseFormat
    this.#params = params
    this.#settings = settings
    this.structured = format?.type === 'json'
    if (format?.type !== 'json') return
    this.#sent = format.schema
    if (settings.schema) checkEnvelope(settings.schema, format.schema)
    this.#schema = settings.schema ?? sentSchema(format.schema)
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
    const trueshape = { fixes: this.#fixes, repairs: this.#repairs }
    return { usage: this.#usage, providerMetadata: { ...providerMetadata, trueshape } }
  }

  async mendTool(original: SdkToolCall): Promise<SdkToolCall> {
    const { call, fixes } = await mendToolCall(original, this.#params.tools, this.#settings.parse)
    for (const fix of fixes) this.#fixes.push({ ...fix, toolCallId: call.toolCallId })
    return call
  }

  /**
   * Text beside a tool call is no answer, but the AI SDK parses it as one if no step follows. For
   * JSON that is not valid as it stands, this gives the words to add, after which it does not parse.
   */
  async disclaimer(reply: Reply): Promise<string | undefined> {
    const text = answerText(reply)
    if (!this.structured || !isJson(text)) return undefined
    const answer = await this.#read(text, finishReasonOf(reply), false)
    return answer.success && answer.fixes.length === 0
      ? undefined
      : '\n(This is not a valid answer.)'
  }

  /** Judges a reply of a structured call that asks for no tool. */
  async judge(reply: Reply): Promise<Verdict> {
    const rawText = answerText(reply)
    const finishReason = finishReasonOf(reply)
    if (finishReason === 'refusal' || finishReason === 'content_filter') {
      const message = 'The model declined to answer, or a content filter stopped it.'
      return this.#fail(new RefusalError(message, { reason: finishReason, rawText }))
    }

    const mayRepair = finishReason !== 'length' && this.#repairs < this.#settings.maxOutputRetries
    const answer = await this.#read(rawText, finishReason, mayRepair)
    if (answer.success) {
      for (const fix of answer.fixes) this.#fixes.push(fix)
      return { next: 'accept', text: answer.text }
    }
    if (mayRepair && answer.reason !== 'too-large') return this.#repair(rawText, answer)

    const cure =
      finishReason === 'length'
        ? 'The token limit cut the reply: raise maxOutputTokens.'
        : answer.reason === 'too-large'
          ? 'Raise `limits` if replies of this size are expected.'
          : 'See `issues` and `rawText`; a higher maxOutputRetries allows more repairs.'
    const { reason, issues } = answer
    const attempts = this.#repairs
    const message = `The model gave no valid answer (${reason}) after ${attempts} repair${attempts === 1 ? '' : 's'}. ${cure}`
    return this.#fail(new InvalidOutputError(message, { reason, issues, rawText, attempts }))
  }

  async #read(text: string, finishReason: string, mayRepair: boolean): Promise<Answer<unknown>> {
    const options = { ...this.#settings.parse, finishReason }
    const answer = await readAnswer(text, this.#schema as StandardSchema, options)
    if (answer.success || mayRepair || this.#settings.schema) return answer
    // What only the conversion refuses must not fail the call: its own validator decides.
    return (await readOpened(text, this.#sent, options)) ?? answer
  }

  #repair(rawText: string, failure: ParseFailure): Verdict {
    const say = (role: PromptMessage['role'], text: string) => ({
      role,
      content: [{ type: 'text', text }],
    })
    // A provider may have dropped the format, in which case the model has not seen the schema.
    const reminder =
      this.#repairs === 0 && this.#sent ? `${instructionsText(JSON.stringify(this.#sent))}\n\n` : ''
    const prompt = [
      ...this.#params.prompt,
      ...(rawText.trim() ? [say('assistant', rawText)] : []),
      say('user', reminder + repairText(failure)),
    ]
    this.#repairs++
    this.#params = { ...this.#params, prompt }
    return { next: 'repair', params: this.#params }
  }

  #fail(error: AgentError): Verdict {
    error.usage = usageOf(this.#usage)
    return { next: 'fail', error }
  }
}
