// Next.js and Vercel refuse to compile bytes at the edge, and compile an import marked `?module`.
import module from '../../wasm/__BINARY__.wasm?module'

// The sandbox compiles it in another realm, where the glue's `instanceof` would take it for bytes.
export default () => Object.setPrototypeOf(module, WebAssembly.Module.prototype)
