import type { OutputPatch } from '../data/patch.js'
import { InvalidOutputError } from '../errors.js'
import type { Limits } from '../output/result.js'
import { isContainer } from '../output/values.js'
import type { WireEvent } from './wire-event.js'

/** No `maxDepth` counts for more, here as in the core. */
const DEPTH_CEILING = 1024

/** Room for what `maxBytes` does not describe, such as reasoning and the results of tools. */
const OTHER_EVENTS_BYTES = 8 * 1024 * 1024

/** `run.finish` repeats the answer with its quotes escaped, and repairs leave void drafts behind. */
const ANSWER_COPIES = 4

/** Holds a response to `limits` while it arrives. Each check throws as soon as one is passed. */
export class StreamLimits {
  readonly #maxBytes: number
  readonly #maxDepth: number
  /** The least that the reply which is being written can measure as JSON. */
  #replyBytes = 0
  #openValues = 0
  #otherBytes = 0

  constructor({ maxBytes, maxDepth }: Required<Limits>) {
    this.#maxBytes = maxBytes
    this.#maxDepth = Math.min(maxDepth, DEPTH_CEILING)
  }

  /** Counts an event that the reader is going to keep. */
  keep(event: WireEvent): void {
    if (event.type === 'output.delta' && event.patches.length > 0) {
      for (const patch of event.patches) this.#grow(patch)
    } else if (event.type === 'text.delta' && event.text) {
      this.#replyBytes += String(event.text).length
    } else {
      this.#otherBytes += JSON.stringify(event).length
    }
    if (event.type === 'output.reset') {
      this.#otherBytes += this.#replyBytes
      this.#replyBytes = this.#openValues = 0
    }
    this.checkReply(this.#replyBytes)
    this.checkRoomFor(0)
  }

  checkReply(bytes: number): void {
    if (bytes <= this.#maxBytes) return
    throw tooLarge(`The reply has more bytes than limits.maxBytes, which is ${this.#maxBytes}`)
  }

  /** Checks that an event of which this much has arrived can still be read. */
  checkRoomFor(bytes: number): void {
    const room = OTHER_EVENTS_BYTES + ANSWER_COPIES * this.#maxBytes
    if (this.#otherBytes + bytes <= room) return
    throw tooLarge(`The events have more than the ${room} bytes that limits.maxBytes allows them`)
  }

  /** Checks a value that stands inside `around` lists and objects. */
  checkDepth(value: unknown, around = 0): void {
    if (!isContainer(value)) return
    if (around >= this.#maxDepth) {
      throw tooLarge(`The JSON nests deeper than limits.maxDepth, which is ${this.#maxDepth}`)
    }
    for (const part of Object.values(value)) this.checkDepth(part, around + 1)
  }

  #grow(patch: OutputPatch): void {
    if (patch[0] === 'append') {
      this.#replyBytes += String(patch[1]).length || 1
    } else if (patch[0] === 'close') {
      this.#replyBytes++
      this.#openValues = Math.max(0, this.#openValues - 1)
    } else {
      const [type, key, value] = patch
      this.checkDepth(value, this.#openValues)
      if (type === 'open') this.#openValues++
      if (typeof key === 'string') this.#replyBytes += key.length
      this.#replyBytes += type === 'open' ? 1 : JSON.stringify(value ?? null).length
    }
  }
}

function tooLarge(message: string): InvalidOutputError {
  return new InvalidOutputError(`${message}. Raise \`limits\` in the page, or ask for less.`, {
    reason: 'too-large',
    issues: [{ path: [], message }],
    rawText: '',
    attempts: 0,
  })
}
