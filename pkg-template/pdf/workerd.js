// Workers refuse to compile bytes, and give an imported binary as a compiled module.
import * as library from '@llamaindex/liteparse-wasm'
import binary from '@llamaindex/liteparse-wasm/liteparse_wasm_bg.wasm'

export default async () => ({ library, binary })
