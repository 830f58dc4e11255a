// Workers refuse to compile bytes, and give an imported binary as a compiled module.
import module from '@llamaindex/liteparse-wasm/liteparse_wasm_bg.wasm'

export default async () => module
