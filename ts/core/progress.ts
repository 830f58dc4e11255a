import { type InitOutput, streamExtras } from '#wasm/core'
import type { Path } from '../model/issue.js'
import type { OutputPatch } from '../model/patch.js'

/** What one chunk brought. */
export interface Progress {
  /** Whether all earlier patches are void. The new ones apply after that. */
  reset: boolean
  patches: OutputPatch[]
  /** Whether the model should be stopped. */
  runaway: boolean
}

// The core's `Action`, in its order.
const CLOSE = 0
const APPEND = 1
const OPEN_OBJECT = 2
const OPEN_LIST = 3
const OPEN_STRING = 4
const SET = 5
const SET_JSON = 6

let owner: InitOutput | undefined
let cells: Int32Array = /* @__PURE__ */ new Int32Array()

/** Reads what `pushInput` left at `address`. `chunks` is all that the stream was given. */
export function readProgress(
  exports: InitOutput,
  stream: number,
  address: number,
  chunks: readonly string[],
): Progress {
  const bitsAt = (address >>> 2) + 2
  const bits = viewOf(exports)[bitsAt] as number
  const extras: unknown[] | undefined =
    bits & 4 ? JSON.parse(`[${streamExtras(stream)}0]`).reverse() : undefined
  const view = viewOf(exports)
  const patches: OutputPatch[] = []
  let at = (view[bitsAt - 2] as number) >>> 2
  for (const end = at + (view[bitsAt - 1] as number) * 5; at < end; at += 5) {
    const key = operand(view, at + 1, chunks, extras) as string | number | null
    patches.push(patchOf(view[at] as number, key, operand(view, at + 3, chunks, extras)))
  }
  return { reset: (bits & 1) > 0, patches, runaway: (bits & 2) > 0 }
}

function viewOf(exports: InitOutput): Int32Array {
  // Growing the memory detaches every view of it.
  if (owner !== exports || cells.length === 0) {
    owner = exports
    cells = new Int32Array(exports.memory.buffer)
  }
  return cells
}

function operand(
  view: Int32Array,
  at: number,
  chunks: readonly string[],
  extras: unknown[] | undefined,
): unknown {
  const first = view[at] as number
  const second = view[at + 1] as number
  if (first >= 0) return sliceFromEnd(chunks, first, second)
  return first === -1 ? second : first === -2 ? null : extras?.pop()
}

function sliceFromEnd(chunks: readonly string[], from: number, to: number): string {
  let text = ''
  for (let index = chunks.length - 1, passed = 0; passed < from; index--) {
    const chunk = chunks[index] as string
    passed += chunk.length
    if (passed > to) text = chunk.slice(Math.max(passed - from, 0), passed - to) + text
  }
  return text
}

function patchOf(action: number, key: string | number | null, value: unknown): OutputPatch {
  switch (action) {
    case CLOSE:
      return ['close']
    case APPEND:
      return ['append', value as string]
    case OPEN_OBJECT:
      return ['open', key, {}]
    case OPEN_LIST:
      return ['open', key, []]
    case OPEN_STRING:
      return ['open', key, '']
    case SET:
      return ['set', key, value]
    case SET_JSON:
      // `Number` reads any JSON number as `JSON.parse` does, and is far quicker.
      return ['set', key, (value as string) < ':' ? Number(value) : JSON.parse(value as string)]
    default: {
      const [whole, ...dates] = value as [unknown, ...Path[]]
      return dates.length > 0 ? ['set', key, whole, dates] : ['set', key, whole]
    }
  }
}
