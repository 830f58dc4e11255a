import load from '#loader/evidence'
import { __wbg_reset_state, initSync } from '#wasm/evidence'
import { WasmInstance } from './instance.js'

/** The third binary, which places values in a source. An agent never loads it. */
export const evidence = /* @__PURE__ */ new WasmInstance({ initSync, __wbg_reset_state }, load)
