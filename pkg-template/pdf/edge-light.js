// Next.js and Vercel refuse to compile bytes at the edge, and compile an import marked `?module`.
import * as library from '@llamaindex/liteparse-wasm'
import binary from '@llamaindex/liteparse-wasm/liteparse_wasm_bg.wasm?module'

export default async () => ({ library, binary })
