import { readFile } from 'node:fs/promises'
import modules from 'node:module'

// Bundlers would take the binary for a module, and leave alone what is put together in this way.
const BINARY = ['@llamaindex/liteparse-wasm', 'liteparse_wasm_bg.wasm'].join('/')

export default async function load() {
  const require = Reflect.apply(modules.createRequire, modules, [import.meta.url])
  return WebAssembly.compile(await readFile(require.resolve(BINARY)))
}
