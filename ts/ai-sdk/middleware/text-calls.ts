import type { Fix } from '../../data/fix.js'
import { compiledOf } from '../../output/compiled.js'
import { settingsOf } from '../../output/options.js'
import type { ParseOptions } from '../../output/result.js'
import { isRefusal } from '../../repair/policy.js'
import type { StandardSchema } from '../../schema/standard.js'
import {
  CallScreen,
  callFixes,
  correctedName,
  findCalls,
  type Offer,
  resemblesCall,
  stopRepeats,
  type TextCall,
} from '../../wasm/calls.js'
import { noticeText } from '../../wasm/prompts.js'
import type { CoreSettings } from '../../wasm/settings.js'
import { endedEarly, finishReasonOf, isAnswerText, isLocalCall, ReplyBuilder } from '../reply.js'
import type {
  CallOptions,
  Content,
  Finish,
  SdkReply,
  SdkToolCall,
  StreamPart,
} from '../specification.js'

/** A reply's text without markup, the calls that stood there, and how the reply then ends. */
interface Parted extends Pick<Finish, 'finishReason'> {
  text: string
  calls: SdkToolCall[]
}

/** Corrects the names of a server's calls, and makes those that it left in the text native ones. */
export class TextCalls {
  readonly #offer: Offer
  readonly #settings: CoreSettings
  readonly #params: CallOptions
  readonly #found = new Map<string, TextCall>()
  readonly #writtenNames = new Map<string, string>()

  /** There are none to find unless the call offers tools that the caller runs. */
  static of(params: CallOptions, answer: StandardSchema | undefined, options: ParseOptions) {
    const tools = params.tools?.filter(({ type }) => type === 'function').map(({ name }) => name)
    if (!tools?.length) return undefined
    const untagged = answer && resemblesCall(compiledOf(answer, undefined)) ? [] : tools
    return new TextCalls({ tools, untagged }, settingsOf(options), params)
  }

  private constructor(offer: Offer, settings: CoreSettings, params: CallOptions) {
    this.#offer = offer
    this.#settings = settings
    this.#params = params
  }

  /** A whole reply, as it would be had the server parsed its calls. */
  mend(given: SdkReply): SdkReply {
    const reply = { ...given, content: given.content.map((part) => this.#withToolName(part)) }
    const { text, calls, finishReason } = this.#part(reply)
    if (text === writtenText(reply)) return reply
    const last = reply.content.findLast(isAnswerText)
    const others = reply.content.flatMap((part): Content[] => {
      if (!isAnswerText(part)) return [part]
      return part === last && text ? [{ ...part, text }] : []
    })
    const content = [...others, ...calls]
    return { ...reply, content, finishReason, structuredOutputText: undefined }
  }

  /** The same for a stream. The calls come last, once it is known that nothing cut or quotes them. */
  async *screen(parts: AsyncIterable<StreamPart>): AsyncGenerator<StreamPart, void> {
    const screen = new CallScreen(this.#offer, this.#settings)
    const builder = new ReplyBuilder()
    // Held text goes out in the latest block, which stays open for it.
    let id = ''
    let blockEnd: StreamPart[] = []
    let finish: Extract<StreamPart, { type: 'finish' }> | undefined
    for await (const given of parts) {
      const part = this.#withToolName(given)
      const prose = builder.add(part)
      if (part.type === 'finish') finish = part
      else if (!prose || !isAnswerText(prose) || !('id' in part)) yield part
      else if (part.type === 'text-end') {
        if (screen.isHolding && part.id === id) blockEnd = [part]
        else yield part
      } else if (part.type === 'text-start' || part.type === 'text-delta') {
        yield* blockEnd.splice(0)
        id = part.id
        yield part.delta ? { ...part, delta: screen.push(part.delta) } : part
      }
    }
    const delta = screen.end()
    if (delta) yield { type: 'text-delta', id, delta }
    yield* blockEnd
    if (!finish) return
    const { calls, finishReason } = this.#part(builder.reply)
    yield* calls
    yield calls.length > 0 ? { ...finish, finishReason } : finish
  }

  /** Whether a call stood in the text, and must not run. */
  isRefused(toolCallId: string): boolean {
    return !!this.#found.get(toolCallId)?.notRun
  }

  /** All that was mended in a call, given what was mended in its arguments. */
  fixesOf(toolCallId: string, fixes: Fix[]): Fix[] {
    const writtenName = this.#writtenNames.get(toolCallId)
    return callFixes(this.#found.get(toolCallId) ?? { writtenName }, fixes)
  }

  #withToolName<Part extends Content | StreamPart>(part: Part): Part {
    const call: Content | StreamPart = part
    if (call.type !== 'tool-call' && call.type !== 'tool-input-start') return part
    if (call.providerExecuted) return part
    // A provider's own tools count too, so that none is taken for a misspelling of another.
    const tools = (this.#params.tools ?? []).map(({ name }) => name)
    const toolName = correctedName(call.toolName, tools, this.#settings)
    if (!toolName) return part
    if (call.type === 'tool-call') this.#writtenNames.set(call.toolCallId, call.toolName)
    return { ...part, toolName }
  }

  #part(reply: SdkReply): Parted {
    const ending = finishReasonOf(reply)
    const toolCalls = reply.content.filter(isLocalCall)
    const written = { text: writtenText(reply), toolCalls, finishReason: ending }
    const { text, calls } = findCalls(written, this.#offer, this.#settings)
    stopRepeats(calls, written.text, this.#params.prompt, this.#offer)
    const { finishReason } = reply
    const toolsAreOff = this.#params.toolChoice?.type === 'none'
    // With no call, a structured reply that lacks its answer is repaired.
    const wantsAnswer = toolsAreOff && this.#params.responseFormat?.type === 'json'
    if (calls.length === 0 || wantsAnswer || endedEarly(reply) || isRefusal(ending)) {
      return { text, calls: [], finishReason }
    }
    const native = calls.map((call): SdkToolCall => {
      if (toolsAreOff) call.notRun = noticeText('tools-off')
      const { toolCallId, toolName, notRun } = call
      this.#found.set(toolCallId, call)
      // Text that is no JSON makes the AI SDK refuse the call and quote the reason to the model.
      return { type: 'tool-call', toolCallId, toolName, input: notRun ?? call.arguments }
    })
    const unified = ending === 'stop' ? 'tool-calls' : finishReason.unified
    return { text, calls: native, finishReason: { ...finishReason, unified } }
  }
}

/** Joined, since a fence or reasoning that one block opens may hide markup in the next. */
function writtenText({ content }: SdkReply): string {
  return content.map((part) => (isAnswerText(part) ? part.text : '')).join('')
}
