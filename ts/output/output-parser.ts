import { ConfigError } from '../errors.js'
import type { InferInput, InferOutput, StandardSchema } from '../schema/standard.js'
import type { DeepPartial } from './deep-partial.js'
import { Draft } from './draft.js'
import type { Written } from './finished-draft.js'
import { publicOptions } from './options.js'
import { resultOf } from './parse.js'
import { PatchStream } from './patch-stream.js'
import { type Answer, readAnswer, readAnswerNow } from './read-answer.js'
import type { ParseOptions, ParseResult } from './result.js'
import { isContainer, isSameValue, reviveDates } from './values.js'

/** Reads one reply as it arrives. There is nothing to free, whether or not it is ended. */
export interface OutputParser<Input, Output> {
  /** Adds text. A chunk may end anywhere. */
  push(chunk: string): void
  /**
   * The answer so far, mended and aligned but not validated. It is never changed afterwards, and
   * shares its finished parts with later ones. After a re-reading it is `undefined` once.
   */
  snapshot(): DeepPartial<Input> | undefined
  /** How many times a snapshot was taken back because the reply had to be read anew. */
  readonly attempt: number
  /** Ends the reply. The result is that of `parseStructuredOutput` for the whole text. */
  end(options?: Pick<ParseOptions, 'finishReason'>): ParseResult<Output>
  /** `end` for schemas that validate asynchronously. */
  endAsync(options?: Pick<ParseOptions, 'finishReason'>): Promise<ParseResult<Output>>
}

/**
 * A parser for any source of text. Reading takes time linear in its length, and a snapshot copies
 * the lists and objects that are still open.
 *
 * @example
 * const parser = createOutputParser(Invoice)
 * for await (const chunk of chunks) {
 *   parser.push(chunk)
 *   render(parser.snapshot())
 * }
 * const result = parser.end()
 */
export function createOutputParser<Schema extends StandardSchema>(
  schema: Schema,
  options?: Pick<ParseOptions, 'mend' | 'limits'>,
): OutputParser<InferInput<Schema>, InferOutput<Schema>> {
  return new Parser(schema, options)
}

class Parser<Schema extends StandardSchema> {
  attempt = 0
  readonly #schema: Schema
  readonly #options: ParseOptions | undefined
  readonly #stream: PatchStream
  readonly #draft = new Draft()
  /** Text that no snapshot has needed yet, and so has not been read. */
  #unread = ''
  #isShown = false
  #isEnded = false
  #isValid = false
  /** The valid answer that the next snapshot is to show. */
  #final: Extract<Answer<unknown>, { success: true }> | undefined

  constructor(schema: Schema, options: ParseOptions | undefined) {
    this.#schema = schema
    this.#options = publicOptions(options, 'createOutputParser()')
    this.#stream = new PatchStream(schema, this.#options)
  }

  push(chunk: string): void {
    if (typeof chunk !== 'string') {
      throw new ConfigError('A chunk must be a string. Decode bytes with a TextDecoderStream.')
    }
    if (this.#isEnded) throw new ConfigError('This parser has ended. Create one for each reply.')
    this.#unread += chunk
  }

  snapshot(): DeepPartial<InferInput<Schema>> | undefined {
    const isReread = this.#isValid ? this.#showFinal() : this.#read()
    if (isReread && this.#isShown) {
      this.#isShown = false
      this.attempt++
      return undefined
    }
    const snapshot = this.#draft.snapshot()
    this.#isShown = snapshot !== undefined
    return snapshot as DeepPartial<InferInput<Schema>>
  }

  end(options?: Pick<ParseOptions, 'finishReason'>): ParseResult<InferOutput<Schema>> {
    const whole = this.#whole(options)
    return this.#keep(readAnswerNow(whole.text, this.#schema, whole.options), whole)
  }

  async endAsync(
    options?: Pick<ParseOptions, 'finishReason'>,
  ): Promise<ParseResult<InferOutput<Schema>>> {
    const whole = this.#whole(options)
    return this.#keep(await readAnswer(whole.text, this.#schema, whole.options), whole)
  }

  #read(): boolean {
    if (this.#unread === '') return false
    const chunk = this.#unread
    this.#unread = ''
    const { reset } = this.#stream.push(chunk, this.#draft)
    if (this.#isEnded) this.#stream.close()
    return reset
  }

  #whole(options: Pick<ParseOptions, 'finishReason'> | undefined): Written {
    const { finishReason } = publicOptions(options, 'end()') ?? this.#options ?? {}
    this.#isEnded = true
    this.#stream.close()
    const settings = { ...this.#options, finishReason }
    return { text: this.#stream.text + this.#unread, schema: this.#schema, options: settings }
  }

  #keep(answer: Answer<InferOutput<Schema>>, whole: Written): ParseResult<InferOutput<Schema>> {
    this.#isValid = answer.success
    this.#final = answer.success ? answer : undefined
    return resultOf(answer, whole)
  }

  #showFinal(): boolean {
    if (!this.#final) return false
    const shown = this.#draft.snapshot()
    const value = reviveDates(JSON.parse(this.#final.text), this.#final.dates ?? [])
    this.#final = undefined
    if (isSameValue(shown, value)) return false
    this.#draft.reset()
    this.#draft.set(null, value)
    return !leadsTo(shown, value)
  }
}

/** Whether a snapshot is a beginning of a value. */
function leadsTo(shown: unknown, value: unknown): boolean {
  if (typeof shown === 'string') return typeof value === 'string' && value.startsWith(shown)
  if (!isContainer(shown) || shown instanceof Date) return isSameValue(shown, value)
  if (!isContainer(value) || Array.isArray(shown) !== Array.isArray(value)) return false
  return Object.keys(shown).every(
    (key) => Object.hasOwn(value, key) && leadsTo(shown[key], value[key]),
  )
}
