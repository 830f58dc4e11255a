import { type InitOutput, streamExtras } from '#wasm/core'
import type { Path } from '../data/issue.js'
import type { PatchSink } from '../data/patch.js'
import type { Chunks } from './chunks.js'
import type { CompiledSchema } from './compiled-schema.js'
import { cellsOf } from './memory.js'

/** What a chunk brought besides patches. */
export interface Progress {
  /** Whether all earlier patches are void. The new ones apply after that. */
  reset: boolean
  /** Whether the model should be stopped. */
  runaway: boolean
}

// The bits that `pushInput` leaves.
const RESET = 1
const RUNAWAY = 2
const HAS_EXTRAS = 4

// The core's `Action`, in its order.
const CLOSE = 0
const APPEND = 1
const OPEN_OBJECT = 2
const OPEN_LIST = 3
const OPEN_STRING = 4
const SET = 5
const SET_JSON = 6

// The tags of the core's `Operand`.
const INTEGER = -1
const LITERAL = -2
const NAME = -4

const LITERALS = [null, false, true]
const CELLS_PER_PATCH = 5

/** The operands that the cells could not hold, last first. */
let extras: unknown[] = []

/** Reads what `pushInput` left at `address`, and hands the patches to `sink`. */
export function readProgress(
  exports: InitOutput,
  stream: number,
  address: number,
  text: Chunks,
  schema: CompiledSchema,
  sink: PatchSink,
): Progress {
  let cells = cellsOf(exports)
  let at = (cells[address >>> 2] as number) >>> 2
  const end = at + (cells[(address >>> 2) + 1] as number) * CELLS_PER_PATCH
  const bits = cells[(address >>> 2) + 2] as number
  if (bits & HAS_EXTRAS) {
    extras = JSON.parse(`[${streamExtras(stream).slice(0, -1)}]`).reverse()
    cells = cellsOf(exports)
  }
  if (bits & RESET) sink.reset()
  for (; at < end; at += CELLS_PER_PATCH) {
    const action = cells[at] as number
    if (action === CLOSE) {
      sink.close()
    } else if (action === APPEND) {
      sink.append(operand(cells, at + 3, text) as string)
    } else {
      let key: string | number | null
      if (cells[at + 1] === NAME) {
        key = schema.nameOf(cells[at + 2] as number)
        cells = cellsOf(exports)
      } else {
        key = operand(cells, at + 1, text) as typeof key
      }
      if (action > OPEN_STRING) set(sink, action, key, operand(cells, at + 3, text))
      else sink.open(key, action === OPEN_OBJECT ? {} : action === OPEN_LIST ? [] : '')
    }
  }
  return { reset: (bits & RESET) > 0, runaway: (bits & RUNAWAY) > 0 }
}

function operand(cells: Int32Array, at: number, text: Chunks): unknown {
  const tag = cells[at] as number
  const number = cells[at + 1] as number
  if (tag >= 0) return text.slice(tag, number)
  return tag === INTEGER ? number : tag === LITERAL ? LITERALS[number] : extras.pop()
}

function set(sink: PatchSink, action: number, key: string | number | null, value: unknown): void {
  if (action === SET) {
    sink.set(key, value)
  } else if (action === SET_JSON) {
    // `Number` reads any JSON number as `JSON.parse` does, and is far quicker.
    sink.set(key, (value as string) < ':' ? Number(value) : JSON.parse(value as string))
  } else {
    const [whole, ...dates] = value as [unknown, ...Path[]]
    sink.set(key, whole, dates)
  }
}
