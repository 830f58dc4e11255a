// Carries out what `ts/turn` decides, in the AI SDK's terms.
import type { Fix } from '../../data/fix.js'
import type { ToolChoice } from '../../data/provider.js'
import { settingsOf } from '../../output/options.js'
import { tryParse } from '../../providers/common/json.js'
import type { StandardSchema } from '../../schema/standard.js'
import { argumentsOf, callFixes, type TurnCall } from '../../turn/call.js'
import { offerOf, type TurnContext } from '../../turn/context.js'
import { writtenMark } from '../../turn/repeats.js'
import { CallScreen } from '../../turn/screen.js'
import { correctedName, readTurn, type Turn } from '../../turn/turn.js'
import { toolArgumentsText } from '../../wasm/prompts.js'
import {
  asFallback,
  endedEarly,
  finishReasonOf,
  isAnswerText,
  isLocalCall,
  isPaused,
  ReplyBuilder,
} from '../reply.js'
import type { CallOptions, Content, SdkReply, SdkToolCall, StreamPart } from '../specification.js'
import { standingCalls } from './fallback.js'
import { messagesIn, turnsIn } from './history.js'
import { type ArgumentSettings, readSdkArguments } from './tool-arguments.js'

/** A reply's turn, with its calls and its ending as the AI SDK is to get them. */
interface SdkVerdict extends Pick<SdkReply, 'finishReason'> {
  turn: Turn
  /** What stands for each call that the server parsed. */
  native: Map<Content | StreamPart, SdkToolCall>
  fromText: SdkToolCall[]
}

/** Mends the calls in the replies to one request that offers tools. */
export class SdkTurn {
  /** What was mended in the calls so far. */
  readonly fixes: (Fix & { toolCallId: string })[] = []
  /** What to tell the model, if the latest reply lacks a call that `toolChoice` demands. */
  missingCall: string | undefined
  readonly #params: CallOptions
  readonly #settings: ArgumentSettings
  readonly #context: TurnContext

  constructor(params: CallOptions, answer: StandardSchema | undefined, settings: ArgumentSettings) {
    const { tools = [], prompt, toolChoice: choice } = params
    const ownTools = tools.filter(({ type }) => type === 'function').map(({ name }) => name)
    const toolChoice: ToolChoice | undefined =
      choice?.type === 'tool' ? { type: 'tool', name: choice.toolName } : choice?.type
    this.#params = params
    this.#settings = settings
    // With tools off and no answer to protect, markup stays the text that it is without us.
    const isAllText = toolChoice === 'none' && !answer
    this.#context = {
      offer: offerOf(isAllText ? [] : ownTools, answer),
      active: tools.map(({ name }) => name),
      toolChoice,
      settings: settingsOf(settings.parse),
      inputOf: async (call) => {
        const read = await this.#read(call)
        return read?.success ? read : undefined
      },
      shown: () => ({ messages: messagesIn(prompt), tools }),
      earlier: () => turnsIn(prompt),
    }
  }

  /** From now on no markup becomes a call, and no call is demanded. */
  switchToolsOff(): void {
    this.#context.toolChoice = 'none'
  }

  /** A whole reply, as it would be had the server parsed its calls and the model made no slips. */
  async mend(reply: SdkReply): Promise<SdkReply> {
    const { turn, native, fromText, finishReason } = await this.#judge(reply)
    const content = reply.content.flatMap((part) =>
      isLocalCall(part) ? (native.get(part) ?? []) : part,
    )
    if (turn.text === writtenText(reply)) return { ...reply, content }
    const last = content.findLast(isAnswerText)
    const others = content.flatMap((part): Content[] => {
      if (!isAnswerText(part)) return [part]
      return part === last && turn.text ? [{ ...part, text: turn.text }] : []
    })
    return {
      ...reply,
      content: [...others, ...fromText],
      finishReason,
      structuredOutputText: undefined,
    }
  }

  /** The same for a stream. Calls wait for its end, which tells whether they were cut or quoted. */
  async *screen(parts: AsyncIterable<StreamPart>): AsyncGenerator<StreamPart, void> {
    const screen = new CallScreen(this.#context)
    const builder = new ReplyBuilder()
    // Held text goes out in the latest block, which stays open for it.
    let id = ''
    let blockEnd: StreamPart[] = []
    // What follows a call keeps its place behind it, but the next call's arguments may be shown.
    const waiting: StreamPart[] = []
    let finish: Extract<StreamPart, { type: 'finish' }> | undefined
    for await (const part of parts) {
      const prose = builder.add(asFallback(part) ?? part)
      let next: StreamPart[] = [part]
      if (part.type === 'finish') {
        finish = part
        continue
      }
      if (part.type === 'tool-input-start' && !part.providerExecuted) {
        const { active, settings } = this.#context
        next = [
          { ...part, toolName: correctedName(part.toolName, active, settings) ?? part.toolName },
        ]
      } else if (prose && isAnswerText(prose) && 'id' in part) {
        if (part.type === 'text-start' || part.type === 'text-delta') {
          id = part.id
          next = [
            ...blockEnd.splice(0),
            part.delta ? { ...part, delta: screen.push(part.delta) } : part,
          ]
        } else if (screen.isHolding && part.id === id) [blockEnd, next] = [next, []]
      }
      const waits = isLocalCall(part) || (waiting.length > 0 && !part.type.startsWith('tool-input'))
      if (waits) waiting.push(...next)
      else yield* next
    }

    const { turn, native, fromText, finishReason } = await this.#judge(builder.reply)
    const delta = screen.end(turn)
    const rest: StreamPart[] = delta ? [{ type: 'text-delta', id, delta }, ...blockEnd] : blockEnd
    const opensBlock = waiting.some((part) => part.type === 'text-start')
    const held = waiting.flatMap((part) => (isLocalCall(part) ? (native.get(part) ?? []) : part))
    yield* opensBlock ? [...held, ...rest] : [...rest, ...held]
    yield* fromText
    if (finish) yield fromText.length > 0 ? { ...finish, finishReason } : finish
  }

  async #judge(reply: SdkReply): Promise<SdkVerdict> {
    const parsed = standingCalls(reply)
    const toolCalls = parsed.map(({ toolCallId, toolName, input }) => {
      return { toolCallId, toolName, arguments: input }
    })
    const response = { text: writtenText(reply), toolCalls, finishReason: finishReasonOf(reply) }
    const turn = await readTurn({ ...response, paused: isPaused(reply) }, this.#context)
    const usesServerTool = reply.content.some(
      (part) => part.type === 'tool-call' && part.providerExecuted,
    )
    this.missingCall = endedEarly(reply) || usesServerTool ? undefined : turn.missingCall

    const native: SdkVerdict['native'] = new Map()
    const fromText: SdkToolCall[] = []
    // With no call, a structured reply that lacks its answer is repaired.
    const wantsAnswer = this.#context.toolChoice === 'none'
    for (const call of reply.finishReason.unified === 'error' ? [] : turn.toolCalls) {
      const part = parsed[native.size] as SdkToolCall
      if (!call.inText) native.set(part, await this.#toPart(call, part))
      else if (!wantsAnswer && !endedEarly(reply)) fromText.push(await this.#toPart(call))
    }
    const isNowCalls = fromText.length > 0 && turn.finishReason !== 'length'
    const finishReason = isNowCalls
      ? { ...reply.finishReason, unified: 'tool-calls' }
      : reply.finishReason
    return { turn, native, fromText, finishReason }
  }

  async #toPart(call: TurnCall, original?: SdkToolCall): Promise<SdkToolCall> {
    const { toolCallId, toolName, notRun } = call
    const { active, toolChoice } = this.#context
    // The AI SDK refuses these itself, with errors that its users handle.
    if (original && (toolChoice === 'none' || !active.includes(toolName))) return original
    const part: SdkToolCall = {
      ...original,
      type: 'tool-call',
      toolCallId,
      toolName,
      input: call.arguments,
    }
    const read = notRun ? undefined : await this.#read(call)
    if (read?.success === false) {
      return refused(part, `${toolArgumentsText(read, toolName)}\n${call.arguments}`)
    }
    if (notRun) return refused(part, call.isCut ? notRun : `${notRun}\n${call.arguments}`)
    for (const fix of read?.fixes ?? callFixes(call, [])) this.fixes.push({ ...fix, toolCallId })
    if (!read) return { ...part, input: argumentsOf(call) }
    // The next prompt has the input as the tool got it, perhaps with a random default.
    const trueshape = { mark: writtenMark(toolName, read.text) }
    return { ...part, input: read.text, providerMetadata: { ...part.providerMetadata, trueshape } }
  }

  async #read(call: TurnCall) {
    const schema = this.#params.tools?.find(({ name }) => name === call.toolName)?.inputSchema
    return schema && readSdkArguments(call, schema, this.#settings)
  }
}

/**
 * An input that is no JSON makes the AI SDK refuse the call, and quote it to the model. The real
 * arguments come back in the next prompt as the call's options.
 */
function refused(call: SdkToolCall, reason: string): SdkToolCall {
  const trueshape = { input: tryParse(call.input) }
  return { ...call, input: reason, providerMetadata: { ...call.providerMetadata, trueshape } }
}

/** Joined, since a fence or reasoning that one block opens may hide markup in the next. */
function writtenText({ content }: SdkReply): string {
  return content.map((part) => (isAnswerText(part) ? part.text : '')).join('')
}
