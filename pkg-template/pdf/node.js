import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'

// A name that is put together is left alone by bundlers, which would take the binary for a module.
const BINARY = ['@llamaindex/liteparse-wasm', 'liteparse_wasm_bg.wasm'].join('/')

export default async () =>
  WebAssembly.compile(await readFile(createRequire(import.meta.url).resolve(BINARY)))
