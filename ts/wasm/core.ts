import load from '#loader/core'
import { __wbg_reset_state, initSync } from '#wasm/core'
import { WasmInstance } from './instance.js'

/** The small binary: finds, mends and aligns answers, rewrites schemas and builds prompts. */
export const core = /* @__PURE__ */ new WasmInstance({ initSync, __wbg_reset_state }, load)
