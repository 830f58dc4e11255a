// Next.js and Vercel refuse to compile bytes at the edge, and compile an import marked `?module`.
import module from '@llamaindex/liteparse-wasm/liteparse_wasm_bg.wasm?module'

export default async () => module
