// Lays a value out for `src/validate/tape.rs`. `JSON.stringify` would be slower, and would pass off
// `NaN` as `null` and a `Date` as a string.

import type { Issue, Path } from '../../data/issue.js'

const NULL = 0
const FALSE = 1
const TRUE = 2
const NUMBER = 3
const STRING = 4
const ARRAY = 5
const OBJECT = 6
const CELL = 3

/** Twice the default `maxDepth`, and within what the validator's stack holds. */
const MAX_DEPTH = 512

/** Buffers that a large value grew past this size are not kept for the next. */
const KEPT_LENGTH = 1 << 18

/** UTF-8 has no lone surrogates, so each travels as the private-use character this far above it. */
const STAND_IN_OFFSET = 0x10f800 - 0xd800

/** A value's cells, and the UTF-8 of its strings. Valid until the next value is written. */
export interface Tape {
  cells: Uint32Array
  text: Uint8Array
}

class NotJson {
  readonly path: Path = []
  constructor(readonly message: string) {}
}

class Writer {
  cells = new Uint32Array(3 * 1024)
  text = new Uint8Array(4096)
  cellEnd = 0
  textEnd = 0
  readonly #number = new Float64Array(1)
  readonly #halves = new Uint32Array(this.#number.buffer)

  value(value: unknown, depth: number): void {
    if (typeof value === 'string') this.#string(value)
    else if (typeof value === 'number' && Number.isFinite(value)) {
      this.#number[0] = value
      this.#cell(NUMBER, this.#halves[0] as number, this.#halves[1] as number)
    } else if (typeof value === 'boolean') this.#cell(value ? TRUE : FALSE, 0, 0)
    else if (value === null) this.#cell(NULL, 0, 0)
    else if (typeof value === 'object') this.#container(value, depth + 1)
    else throw notJson(typeof value === 'number' ? String(value) : typeof value)
  }

  #container(value: object, depth: number): void {
    if (depth > MAX_DEPTH)
      throw new NotJson(`Nested more than ${MAX_DEPTH} levels deep, or circular`)
    const isArray = Array.isArray(value)
    if (!isArray && Object.getPrototypeOf(value) !== Object.prototype) {
      const tag = Object.prototype.toString.call(value).slice(8, -1)
      if (tag !== 'Object') throw notJson(tag)
    }
    const start = this.cellEnd
    this.#cell(isArray ? ARRAY : OBJECT, 0, 0)
    let length = 0
    let key: string | undefined
    try {
      if (isArray) {
        for (; length < value.length; length++) this.value(value[length], depth)
      } else {
        for (key of Object.keys(value)) {
          const member = (value as Record<string, unknown>)[key]
          if (member === undefined) continue
          this.#string(key)
          this.value(member, depth)
          length++
        }
      }
    } catch (error) {
      if (error instanceof NotJson) error.path.unshift(key ?? length)
      throw error
    }
    this.cells[start + 1] = length
    this.cells[start + 2] = this.cellEnd / CELL
  }

  #string(value: string): void {
    const start = this.textEnd
    const needed = start + value.length * 4
    if (needed > this.text.length) {
      const text = new Uint8Array(Math.max(needed, this.text.length * 2))
      text.set(this.text)
      this.text = text
    }
    // Most strings are short keys, for which a call to `encodeInto` costs more than this loop.
    const { text } = this
    let end = start
    for (let index = 0; index < value.length; index++) {
      let code = value.charCodeAt(index)
      if (code < 0x80) {
        text[end++] = code
        continue
      }
      if (code >= 0xd800 && code <= 0xdfff) {
        code = value.codePointAt(index) as number
        if (code > 0xffff) index++
        else code += STAND_IN_OFFSET
      }
      const following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3
      text[end++] = (0xff80 >> following) | (code >> (6 * following))
      for (let shift = 6 * following - 6; shift >= 0; shift -= 6) {
        text[end++] = 0x80 | ((code >> shift) & 0x3f)
      }
    }
    this.textEnd = end
    this.#cell(STRING, start, end)
  }

  #cell(kind: number, first: number, second: number): void {
    const at = this.cellEnd
    if (at === this.cells.length) {
      const cells = new Uint32Array(at * 2)
      cells.set(this.cells)
      this.cells = cells
    }
    this.cells[at] = kind
    this.cells[at + 1] = first
    this.cells[at + 2] = second
    this.cellEnd = at + CELL
  }
}

let idle: Writer | undefined

/** Lays `value` out, or gives the issue with the first part of it that is not JSON. */
export function writeTape(value: unknown): Tape | Issue {
  // A getter in `value` might validate something itself, so a writer in use is not on offer.
  const writer = idle ?? new Writer()
  idle = undefined
  writer.cellEnd = 0
  writer.textEnd = 0
  try {
    writer.value(value, 0)
  } catch (error) {
    if (error instanceof NotJson) return { path: error.path, message: error.message }
    throw error
  }
  const { cells, text, cellEnd, textEnd } = writer
  if (cells.length + text.length <= KEPT_LENGTH) idle = writer
  return { cells: cells.subarray(0, cellEnd), text: text.subarray(0, textEnd) }
}

/** Undoes the tape's stand-ins in text that came back from the validator. */
export function restoreSurrogates(text: string): string {
  return text.replace(/[\u{10f800}-\u{10ffff}]/gu, (standIn) =>
    String.fromCharCode((standIn.codePointAt(0) as number) - STAND_IN_OFFSET),
  )
}

function notJson(kind: string): NotJson {
  return new NotJson(`Expected a JSON value, received ${kind}`)
}
