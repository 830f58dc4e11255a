import type { Issue } from '../../data/issue.js'
import type { PatchSink } from '../../data/patch.js'
import type { JsonSchemaObject } from '../../data/provider.js'
import type { PatchStream } from '../../output/patch-stream.js'
import { resolve } from '../../schema/derive/keywords.js'
import type { ProviderData, StreamPart } from '../specification.js'
import { AnswerWriter } from './answer-writer.js'
import { choicesOf } from './call-schemas.js'

const ID = 'trueshape-answer'

const MAX_OPENING = 256
const CHOICE_SO_FAR = /^\{\s*"result"\s*:\s*"([^"\\]*)/

/** Text from which the AI SDK might make an answer or a partial one. */
const MAY_PARSE = /[{[]|^\s*(["\d-]|true|false|null)/

const UNSHOWN: PatchSink = { reset() {}, open() {}, set() {}, append() {}, close() {} }

/** How a block reads the answer while it is being written. */
export interface StreamReading {
  /** Whether to show it then. Otherwise it is read only to stop a runaway. */
  isLive(): boolean
  /** The schema that the call sends. */
  sent: JsonSchemaObject | undefined
  /** Starts reading a reply. */
  open(): PatchStream
}

/**
 * The one text block that a structured call's answer reaches the AI SDK in, however many replies
 * that takes. The AI SDK builds its partials from the first block alone, and cannot take text back.
 */
export class AnswerBlock {
  /** Whether any text has gone out. */
  hasBegun = false
  /** Whether the model was writing its latest reply without end. */
  isRunaway = false
  readonly #how: StreamReading | undefined
  readonly #writer = new AnswerWriter()
  #reading: PatchStream | undefined
  /** How the latest reply begins. */
  #opening = ''
  /** How many letters of a choice have gone out. */
  #choiceShown: number | undefined

  constructor(how: StreamReading | undefined) {
    this.#how = how
  }

  /** Whether part of a value has gone out. */
  get hasValues(): boolean {
    return this.#writer.hasValues
  }

  /** Whether more than an object's first bracket has gone out. `[` already reads as an empty list. */
  get showsAnything(): boolean {
    return this.hasBegun && this.#writer.taken !== '{'
  }

  /** Whether a value that one of these issues is about has gone out. */
  shows(issues: Issue[]): boolean {
    return this.#writer.hasScalarAt(issues.map(({ path }) => path))
  }

  /** The parts that a piece of the reply's text adds at once. Unless live, there are none. */
  push(text: string, providerMetadata: ProviderData | undefined): StreamPart[] {
    if (!this.#how) return []
    this.#reading ??= this.#how.open()
    if (!this.#how.isLive()) {
      this.isRunaway = this.#reading.push(text, UNSHOWN).runaway
      return []
    }
    const { sent } = this.#how
    const choices = choicesOf(sent)
    // The core waits for a value to know the answer by, but any answer would begin with this bracket.
    if (!choices && !this.hasBegun && this.#opening === '') {
      const [first] = text.trimStart()
      if (first === '{' && takesOnly('object', sent)) this.#writer.open(null, {})
      if (first === '[' && takesOnly('array', sent)) this.#writer.open(null, [])
    }
    this.isRunaway = this.#reading.push(text, choices ? UNSHOWN : this.#writer).runaway
    this.#opening = (this.#opening + text).trimStart().slice(0, MAX_OPENING)
    if (choices) this.#followChoice(choices)
    return this.#parts(this.#writer.take(), providerMetadata)
  }

  /** Ends the reading of one reply. */
  endReply(): void {
    this.#reading?.close()
    this.#reading = undefined
    this.#opening = ''
    this.#writer.reset()
  }

  /** The parts that complete this answer, unless it differs from what has gone out. */
  complete(text: string, providerMetadata: ProviderData | undefined): StreamPart[] | undefined {
    const rest = this.#writer.finish(text)
    if (rest === undefined) return undefined
    return [...this.#parts(rest, providerMetadata), { type: 'text-end', id: ID, providerMetadata }]
  }

  /** The parts that show a reply of plain words in place of the answer, if the block is live. */
  sayInstead(text: string): StreamPart[] | undefined {
    if (this.hasBegun || !this.#how?.isLive() || !text || MAY_PARSE.test(text)) return undefined
    return [
      { type: 'text-start', id: ID },
      { type: 'text-delta', id: ID, delta: text },
      { type: 'text-end', id: ID },
    ]
  }

  /** Ends the block, and leaves its JSON unfinished. */
  abandon(): StreamPart[] {
    return this.hasBegun ? [{ type: 'text-end', id: ID }] : []
  }

  /** The AI SDK shows a choice from its first letters, while the core waits for its end. */
  #followChoice(choices: string[]): void {
    const start = CHOICE_SO_FAR.exec(this.#opening)?.[1]
    if (start === undefined || (start === '' && choices.length > 1)) return
    if (!choices.some((choice) => choice.startsWith(start))) return
    if (this.#choiceShown === undefined) {
      this.#writer.open(null, {})
      this.#writer.open('result', '')
    }
    this.#writer.append(start.slice(this.#choiceShown))
    this.#choiceShown = start.length
  }

  #parts(delta: string, providerMetadata: ProviderData | undefined): StreamPart[] {
    if (!delta) return []
    const parts: StreamPart[] = [{ type: 'text-delta', id: ID, delta }]
    if (!this.hasBegun) parts.unshift({ type: 'text-start', id: ID, providerMetadata })
    this.hasBegun = true
    return parts
  }
}

/** Without a schema nothing is unwrapped, so a reply that begins as an object stays one. */
function takesOnly(type: string, root: JsonSchemaObject | undefined): boolean {
  // A set is walked on to what is added to it, and holds a part that refers to itself only once.
  const parts = new Set(root && [root])
  for (const part of parts) {
    const target = typeof part.$ref === 'string' ? [resolve(root, part.$ref)] : undefined
    const inner = target ?? part.anyOf ?? part.oneOf ?? part.allOf
    if (Array.isArray(inner)) for (const each of inner) parts.add(Object(each))
    else if (part.type !== type && part.type !== 'null') return false
  }
  return true
}
