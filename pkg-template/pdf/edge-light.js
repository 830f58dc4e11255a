// Next.js and Vercel refuse to compile bytes at the edge, and compile an import marked `?module`.
// Turbopack finds no package's export that is marked so, hence the path to where a peer is installed.
import module from '../../../../@llamaindex/liteparse-wasm/pkg/liteparse_wasm_bg.wasm?module'

export default async () => module
