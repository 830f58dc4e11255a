import { type InitOutput, resizeInput } from '#wasm/core'
import { core } from './core.js'

const FIRST_SIZE = 64 * 1024

let encoder: TextEncoder | undefined
let address = 0
let size = 0
let view: Uint8Array = /* @__PURE__ */ new Uint8Array()

/**
 * Copies text into the core's input buffer, inside a `core.call`. Returns its length in bytes, or
 * -1 as soon as that is known to pass `maxBytes`.
 */
export function writeInput(exports: InitOutput, text: string, maxBytes: number): number {
  if (text.length > maxBytes) return -1
  if (size === 0 || size < text.length) resize(exports, Math.max(FIRST_SIZE, text.length))
  // Growing the memory detaches every view of it.
  else if (view.length === 0) view = new Uint8Array(exports.memory.buffer, address, size)
  encoder ??= new TextEncoder()
  let { read, written } = encoder.encodeInto(text, view)
  while (read < text.length) {
    const left = text.length - read
    if (written + left > maxBytes) return -1
    // The rest is taken to be as dense as what went before, so little memory goes unused.
    resize(exports, written + Math.ceil((left * written * 1.1) / read) + 16)
    const more = encoder.encodeInto(text.slice(read), view.subarray(written))
    read += more.read
    written += more.written
  }
  return written > maxBytes ? -1 : written
}

function resize(exports: InitOutput, length: number): void {
  core.replacementListeners.add(forget)
  address = resizeInput(length)
  size = length
  view = new Uint8Array(exports.memory.buffer, address, size)
}

function forget(): void {
  size = 0
  view = new Uint8Array()
}
