// Workers refuse to compile bytes, and give an imported binary as a compiled module.
import module from '../../wasm/__BINARY__.wasm'

export default () => module
