// What a model's server has refused, and a call can do without. Every provider has its own record.
import { extendDigest } from '../../data/digest.js'
import { partsOf } from '../../data/history.js'
import type { Message, Part } from '../../data/message.js'
import type { ModelRequest } from '../../data/provider.js'
import { ProviderError } from '../../errors.js'
import { LruMap } from '../../lru-map.js'
import { blamedIn } from '../http/classify.js'
import { errorMessage } from '../http/provider-error.js'
import type { JsonObject } from './json.js'

/** A call means the same without these. Limits, tools and formats are never among them. */
const OPTIONAL = [
  'temperature',
  'top_p',
  'top_k',
  'frequency_penalty',
  'presence_penalty',
  'stream_options',
]

/** The parameter as such is refused. A value out of range is the caller's to correct. */
const NOT_TAKEN =
  /unsupported|n[o']t support|deprecated|unrecognized|unknown (param|field|name|arg)|not (permitted|allowed)|may only be set to/i

/** The APIs' own names for their reasoning options, and then the AI SDK's. */
const REASONING = [
  'thinking',
  'reasoning',
  'reasoning_effort',
  'reasoningEffort',
  'reasoningConfig',
]

/** Claude: "Invalid `signature` in `thinking` block. The block is bound to a different conversation." */
const STALE_THINKING = /invalid .signature. in .thinking. block|bound to a different conversation/i

/** One provider may serve any number of conversations. Thinking that is forgotten costs one retry. */
const MAX_STALE_TURNS = 10_000

export class Recoveries {
  readonly #dropped = new Set<string>()
  #staleThinking: LruMap<number, true> | undefined

  /** The request without the thinking that was refused. */
  withoutStaleThinking(request: ModelRequest): ModelRequest {
    const stale = this.#staleThinking
    if (!stale) return request
    const isKept = (part: Part) => part.type !== 'reasoning' || !stale.get(extendDigest(0, part))
    const cleaned = (message: Message) =>
      typeof message.content === 'string'
        ? message
        : { ...message, content: message.content.filter(isKept) }
    return { ...request, messages: request.messages.map(cleaned) }
  }

  /** The parameters without those that were refused by name. */
  withoutDropped(parameters: JsonObject): JsonObject {
    const dropped = OPTIONAL.filter((name) => this.#dropped.has(keyOf(name, parameters)))
    return { ...parameters, ...Object.fromEntries(dropped.map((name) => [name, undefined])) }
  }

  /**
   * If the call can do without what `error` refuses, leaves that out from now on, and gives the
   * error that asks for a retry. `reported` is the server's own error object.
   */
  retryFor(
    error: ProviderError,
    reported: JsonObject,
    sent: { messages: readonly Message[]; parameters: JsonObject },
  ): ProviderError | undefined {
    if (error.code !== 'bad_request') return undefined
    const said = error.providerMessage ?? ''
    const thinking = sent.messages.flatMap(partsOf).filter(({ type }) => type === 'reasoning')
    if (thinking.length > 0 && STALE_THINKING.test(said)) {
      this.#staleThinking ??= new LruMap(MAX_STALE_TURNS)
      for (const part of thinking) this.#staleThinking.set(extendDigest(0, part), true)
      return retryWithout('thinking', 'its earlier thinking', error)
    }
    const blamed = new Set(blamedIn(reported).split(/\W+/))
    const name = OPTIONAL.find((each) => sent.parameters[each] !== undefined && blamed.has(each))
    if (!name || !NOT_TAKEN.test(said)) return undefined
    this.#dropped.add(keyOf(name, sent.parameters))
    return retryWithout(name, `\`${name}\``, error)
  }
}

/** Some models refuse sampling only while they reason, which says nothing of their other calls. */
function keyOf(name: string, parameters: JsonObject): string {
  return JSON.stringify([name, ...REASONING.map((option) => parameters[option])])
}

/** The server's advice on retries is for the same request, which the next one is not. */
function retryWithout(droppedParameter: string, what: string, error: ProviderError): ProviderError {
  const { provider, status, providerMessage, requestId, cause } = error
  const known = { provider, status, providerMessage, requestId, cause }
  const summary = `The model does not take ${what}, which is left out from now on. Try again.`
  const details = { ...known, retryable: true, retryAfterMs: 0, droppedParameter }
  return new ProviderError('bad_request', errorMessage(summary, known), details)
}
