import type { Path } from '../../data/issue.js'
import type { PatchKey, PatchSink } from '../../data/patch.js'
import { type Container, isContainer, isSameValue, valueAt } from '../../output/values.js'

/** An object or list whose closing bracket has not been written. */
interface OpenBracket {
  isList: boolean
  /** The keys or indexes written so far. An open member is the last. */
  keys: (string | number)[]
}

/** As `JSON.stringify`, which writes -0 as 0. */
function toJson(value: unknown): string {
  if (!isContainer(value)) return Object.is(value, -0) ? '-0' : JSON.stringify(value)
  if (Array.isArray(value)) return `[${value.map(toJson)}]`
  return `{${Object.entries(value).map(([key, each]) => `${JSON.stringify(key)}:${toJson(each)}`)}}`
}

/**
 * Writes patches as JSON text that only ever grows. The last bracket is left to `finish`, so
 * nothing parses as an answer before it has been validated.
 */
export class AnswerWriter implements PatchSink {
  /** Whether a value has been written, and not only the brackets and keys that lead to one. */
  hasValues = false
  #taken = ''
  #fresh = ''
  #frames: OpenBracket[] = []
  /** How much of the open string has been written. */
  #stringLength: number | undefined
  #isFollowing = true

  /** All the text that has been taken. */
  get taken(): string {
    return this.#taken
  }

  /** The text written since the last call. */
  take(): string {
    const fresh = this.#fresh
    this.#taken += fresh
    this.#fresh = ''
    return fresh
  }

  /** Another reading can be followed only if no more than the first bracket stands. */
  reset(): void {
    this.#isFollowing = this.#taken.length + this.#fresh.length <= 1
  }

  open(key: PatchKey, empty: object | ''): void {
    if (!this.#isFollowing) return
    const [root] = this.#frames
    if (key === null && (root || empty === '')) {
      this.#isFollowing = empty !== '' && root?.isList === Array.isArray(empty)
      return
    }
    if (key !== null) this.#writeKey(key)
    if (empty === '') {
      this.#fresh += '"'
      this.#stringLength = 0
    } else {
      const isList = Array.isArray(empty)
      this.#fresh += isList ? '[' : '{'
      this.#frames.push({ isList, keys: [] })
    }
  }

  set(key: PatchKey, value: unknown): void {
    if (key !== null) {
      if (this.#isFollowing) this.#writeMember(key, value)
      return
    }
    if (isContainer(value)) {
      this.open(null, Array.isArray(value) ? [] : {})
      if (this.#isFollowing) this.#writeOtherMembers(value)
    }
    this.#isFollowing = false
  }

  append(text: string): void {
    if (this.#isFollowing) this.#writeText(text)
  }

  close(): void {
    const isRoot = this.#frames.length === 1 && this.#stringLength === undefined
    if (isRoot) this.#isFollowing = false
    if (this.#isFollowing) this.#writeEnd()
  }

  /** Whether a string, number or literal has been written at any of these paths. */
  hasScalarAt(paths: Path[]): boolean {
    if (this.#frames.length === 0) return false
    const quote = this.#stringLength === undefined ? '' : '"'
    const brackets = this.#frames.map(({ isList }) => (isList ? ']' : '}')).reverse()
    const written: unknown = JSON.parse(this.#taken + quote + brackets.join(''))
    const values = paths.map((path) => valueAt(written, path))
    return values.some((value) => value !== undefined && !isContainer(value))
  }

  /** The text that makes what was taken into this answer, unless the two disagree. */
  finish(answerText: string): string | undefined {
    if (this.#frames.length === 0) return answerText
    const frames = structuredClone(this.#frames)
    const stringLength = this.#stringLength
    const answer: unknown = JSON.parse(answerText)
    const path = this.#frames.map(({ keys }) => keys.at(-1) ?? 0)
    if (this.#stringLength !== undefined) {
      const whole = valueAt(answer, path)
      if (typeof whole === 'string') this.#writeText(whole.slice(this.#stringLength))
      this.#writeEnd()
    }
    while (this.#frames.length > 0) {
      const whole = valueAt(answer, path, this.#frames.length - 1)
      if (isContainer(whole)) this.#writeOtherMembers(whole)
      this.#writeEnd()
    }
    // Whatever the patches were, this is what keeps the AI SDK from parsing another value.
    if (isSameValue(JSON.parse(this.#taken + this.#fresh), answer)) return this.take()
    // Another answer may still agree.
    this.#fresh = ''
    this.#frames = frames
    this.#stringLength = stringLength
    return undefined
  }

  get #inner(): OpenBracket {
    return this.#frames.at(-1) as OpenBracket
  }

  #writeKey(key: string | number): void {
    const { isList, keys } = this.#inner
    if (keys.length > 0) this.#fresh += ','
    if (!isList) this.#fresh += `${JSON.stringify(String(key))}:`
    keys.push(key)
  }

  #writeMember(key: string | number, value: unknown): void {
    this.#writeKey(key)
    this.#fresh += toJson(value)
    this.hasValues = true
  }

  #writeOtherMembers(whole: Container): void {
    const written = new Set(this.#inner.keys.map(String))
    for (const [key, value] of Object.entries(whole)) {
      if (!written.has(key)) this.#writeMember(key, value)
    }
  }

  #writeText(text: string): void {
    this.#fresh += JSON.stringify(text).slice(1, -1)
    this.#stringLength = (this.#stringLength ?? 0) + text.length
    this.hasValues = true
  }

  #writeEnd(): void {
    if (this.#stringLength === undefined) this.#fresh += this.#frames.pop()?.isList ? ']' : '}'
    else this.#fresh += '"'
    this.#stringLength = undefined
    this.hasValues = true
  }
}
