// Next.js and Vercel refuse to compile bytes at the edge, and compile an import marked `?module`.
import module from '../../wasm/__BINARY__.wasm?module'

export default () => module
