import type { JsonObject } from '../common/json.js'
import { CallError } from './call-error.js'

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

/** The optional parameters that one model's server has refused by name. */
export class DroppedParameters {
  readonly #dropped = new Set<string>()

  /** The body without them. */
  strip(body: JsonObject): JsonObject {
    const dropped = OPTIONAL.filter((name) => this.#dropped.has(keyOf(name, body)))
    return { ...body, ...Object.fromEntries(dropped.map((name) => [name, undefined])) }
  }

  /** If `error` refuses a parameter of `sent`, drops it and gives the error that asks for a retry. */
  dropFor(error: CallError, sent: JsonObject, blamed: string): CallError | undefined {
    if (error.code !== 'bad_request' || !NOT_TAKEN.test(error.details.said ?? '')) return undefined
    const words = new Set(blamed.split(/\W+/))
    const name = OPTIONAL.find((each) => sent[each] !== undefined && words.has(each))
    if (!name) return undefined
    this.#dropped.add(keyOf(name, sent))
    const summary = `The model does not take \`${name}\`, which is left out from now on. Try again.`
    const details = { ...error.details, retryAfterMs: 0, droppedParameter: name }
    return new CallError('bad_request', true, summary, details)
  }
}

/** Some models refuse sampling only while they reason, which says nothing of their other calls. */
function keyOf(name: string, { thinking, reasoning, reasoning_effort }: JsonObject): string {
  return JSON.stringify([name, thinking, reasoning, reasoning_effort])
}
