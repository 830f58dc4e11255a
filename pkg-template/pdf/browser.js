// A peer is installed beside this package. Bundlers copy a file that is named in this way.
export default async function load() {
  const response = await fetch(
    new URL('../../../../@llamaindex/liteparse-wasm/pkg/liteparse_wasm_bg.wasm', import.meta.url),
  )
  if (!response.ok) throw new Error(`${response.url} gave the status ${response.status}.`)
  return WebAssembly.compile(await response.arrayBuffer())
}
