import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'

// A package's name in a variable is left alone by bundlers, which would lose the binary.
const LIBRARY = '@llamaindex/liteparse-wasm'
let loads = 0

export default async function load() {
  const file = (name) => createRequire(import.meta.url).resolve([LIBRARY, name].join('/'))
  const manifest = file('package.json')
  const { main } = JSON.parse(await readFile(manifest, 'utf8'))
  // The library keeps one instance for each copy of its module, and a new address makes a new copy.
  const address = new URL(`${main}?load=${loads++}`, pathToFileURL(manifest)).href
  const library = await import(/* webpackIgnore: true */ /* @vite-ignore */ address)
  return { library, binary: await readFile(file('liteparse_wasm_bg.wasm')) }
}
