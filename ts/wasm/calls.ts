// Calls that a server left in a reply's text, and the checks that every call passes.
import * as wasm from '#wasm/core'
import type { Fix } from '../data/fix.js'
import type { Failure, Path } from '../data/issue.js'
import type { CompiledSchema } from './compiled-schema.js'
import { core } from './core.js'
import { writeInput } from './input.js'
import { hasLoneSurrogate } from './lone-surrogate.js'
import { noticeText } from './prompts.js'
import { failureFor } from './reply.js'
import type { CoreSettings } from './settings.js'

/** The tools that a model was offered. */
export interface Offer {
  tools: readonly string[]
  /** Those that JSON without any tag can call. See `resemblesCall`. */
  untagged: readonly string[]
  /** The one that takes the answer, and so does nothing by being called twice. */
  answerTool?: string
}

/** Where a call stood in a reply's text. */
interface CallPlace {
  /** Its markup. */
  span: [start: number, end: number]
  /** Where its arguments start, if they stand there as they are. */
  argumentsAt?: number
}

/** A call that was written in a reply's text. */
export interface TextCall {
  toolCallId: string
  toolName: string
  /** JSON, which may need mending. */
  arguments: string
  inText: CallPlace
  /** If it must not run, what the model is told in place of a result. */
  notRun?: string
}

/** What was mended in a call besides its arguments. */
export interface CallMends {
  /** Where the call stood in the reply's text, if the server left it there. */
  inText?: CallPlace
  /** The name as the model wrote it, if that was corrected. */
  writtenName?: string
}

/** A whole reply, with the calls that the server did parse. */
interface Written {
  text: string
  toolCalls?: readonly { toolName: string }[]
  finishReason?: string
}

/** A message of the agent or of the AI SDK. */
interface Heard {
  role: string
  content: string | readonly object[]
}

/** Parts a reply's text into the calls to add to its own, and the text that is left of it. */
export function findCalls(
  { text: reply, toolCalls: native = [], finishReason }: Written,
  { tools, untagged }: Offer,
  { mend, maxBytes, maxDepth }: CoreSettings,
): { text: string; calls: TextCall[] } {
  const records = core.call((exports) => {
    const length = writeInput(exports, reply, maxBytes)
    return length < 0 ? [] : wasm.findCalls(length, tools.join(' '), untagged.join(' '), maxDepth)
  })
  core.trim()
  const hasHalves = records.length > 0 && hasLoneSurrogate(reply)
  let text = ''
  let copied = 0
  const calls: TextCall[] = []
  for (const { start, end, argumentsAt, ...call } of records) {
    text += reply.slice(copied, start)
    copied = end
    // Beside a native call, markup is most often its copy, so it never runs.
    if (native.some(({ toolName }) => toolName === call.toolName)) continue
    if (hasHalves && call.arguments.includes('\ufffd')) call.notRun ??= noticeText('broken-call')
    // Such a reply may have ended inside reasoning whose opening tag was in the prompt.
    if (finishReason === 'length') call.notRun ??= noticeText('broken-call')
    if (mend !== 'all' || native.length > 0) call.notRun ??= noticeText('call-in-text')
    calls.push({ ...call, toolCallId: newCallId(), inText: { span: [start, end], argumentsAt } })
  }
  return { text: text + reply.slice(copied), calls }
}

/**
 * Stops the calls that the model may only be repeating: markup that a user or a tool gave it, which
 * must stay text, and a call that it has just written, as models do when they fail to stop.
 */
export function stopRepeats(
  calls: TextCall[],
  reply: string,
  messages: readonly Heard[],
  { answerTool }: Offer,
): void {
  const actions = calls.filter(({ notRun, toolName }) => !notRun && toolName !== answerTool)
  if (actions.length === 0) return
  const heard = messages
    .filter(({ role }) => role === 'user' || role === 'tool')
    .flatMap(({ content }): readonly { text?: unknown; output?: unknown }[] =>
      typeof content === 'string' ? [{ text: content }] : content,
    )
    .map(({ text, output }) => squeezed(text ?? output ?? ''))
    .join()
  const made = new Set<string>()
  let markup = { start: -1, isCopied: false }
  for (const call of actions) {
    const [start, end] = call.inText.span
    if (start !== markup.start) {
      markup = { start, isCopied: heard.includes(squeezed(reply.slice(start, end))) }
    }
    const action = `${call.toolName} ${call.arguments}`
    if (markup.isCopied) call.notRun = noticeText('copied-call')
    else if (made.has(action)) call.notRun = noticeText('repeated-call')
    made.add(action)
  }
}

/** Without the spacing, quotes and escapes that differ between a text and its copy in JSON. */
function squeezed(value: unknown): string {
  return JSON.stringify(value).replace(/\\+[nrt]?|[\s"']/g, '')
}

/** Mistral takes only nine letters or digits, and every other provider takes those too. */
export function newCallId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(9))
  return Array.from(bytes, (byte) => (byte % 36).toString(36)).join('')
}

/** All that was mended in a call, given what was mended in its arguments. */
export function callFixes({ inText, writtenName }: CallMends, fixes: Fix[]): Fix[] {
  if (writtenName) return [{ kind: 'tool-name', path: [], span: [0, writtenName.length] }, ...fixes]
  if (!inText) return fixes
  const { span: markup, argumentsAt: at } = inText
  const moved = fixes.map(({ kind, path, span: [start, end] }): Fix => {
    return { kind, path, span: at === undefined ? markup : [at + start, at + end] }
  })
  return [{ kind: 'call-in-text', path: [], span: markup }, ...moved]
}

/** Keeps call markup out of a streamed reply. What it gives, joined, is the `text` of `findCalls`. */
export class CallScreen {
  readonly #offer: Offer
  readonly #settings: CoreSettings
  #passed = ''
  #held = ''
  /** From the first markup on, only the whole reply can tell what is text. */
  #hasMarkup = false
  #walk: [surroundings: number, count: number] = [0, 0]

  constructor(offer: Offer, settings: CoreSettings) {
    this.#offer = offer
    this.#settings = settings
  }

  /** Whether some of the text so far has not been given. */
  get isHolding(): boolean {
    return this.#held !== ''
  }

  /** Takes a chunk, and gives the text that is now sure to be no markup. */
  push(chunk: string): string {
    this.#held += chunk
    if (this.#hasMarkup) return ''
    const untagged = this.#offer.untagged.join(' ')
    const progress = core.call(() => wasm.screenCalls(this.#held, untagged, ...this.#walk))
    const [length, opens, surroundings = 0, count = 0] = progress
    const text = this.#held.slice(0, length)
    this.#passed += text
    this.#held = this.#held.slice(length)
    this.#hasMarkup = opens === 1
    this.#walk = [surroundings, count]
    return text
  }

  /** Gives the rest of the text, once the reply has ended. */
  end(): string {
    if (!this.isHolding) return ''
    const { text } = findCalls({ text: this.#passed + this.#held }, this.#offer, this.#settings)
    return text.slice(this.#passed.length)
  }
}

/** The one tool that a misspelt or decorated name can mean, if the name is to be corrected. */
export function correctedName(
  written: string,
  tools: readonly string[],
  { mend }: CoreSettings,
): string | undefined {
  if (mend !== 'all' || tools.includes(written)) return undefined
  return core.call(() => wasm.matchToolName(`${written}`, tools.join(' ')))
}

/** Whether a valid answer may have the keys of a call, so that such JSON is the answer. */
export function resemblesCall(schema: CompiledSchema): boolean {
  return core.call(() => wasm.resemblesCall(schema.handle))
}

/** A call's arguments, once they have been read. */
interface ReadArguments {
  /** As the model wrote them. */
  written: string
  /** Mended and aligned. */
  json: string
  /** Whether the tool would go without the undeclared key at this path. */
  drops(path: Path): boolean
}

/**
 * A tool acts on its arguments, so unlike an answer they are refused if part of what the model asked
 * for would be left out: another value, or a key that may have been meant for an absent one.
 */
export function partLeftOut(
  { written, json, drops }: ReadArguments,
  schema: CompiledSchema,
  { maxDepth }: CoreSettings,
): Failure | undefined {
  if (core.call(() => wasm.holdsSeveralValues(written, maxDepth))) {
    return failureFor('several-answers')
  }
  const undeclared = core.call(() => wasm.undeclaredKeys(json, schema.handle))
  const issues = undeclared.filter(({ path }) => drops(path))
  return issues.length > 0 ? { reason: 'invalid', issues } : undefined
}
