import type { InitOutput } from '#wasm/core'
import { core } from './core.js'

let cells: Int32Array = /* @__PURE__ */ new Int32Array()

/** The core's memory as numbers. Any call into the core may grow it, which empties this view. */
export function cellsOf(exports: InitOutput): Int32Array {
  if (cells.length === 0) {
    cells = new Int32Array(exports.memory.buffer)
    core.replacementListeners.add(forget)
  }
  return cells
}

function forget(): void {
  cells = new Int32Array()
}
