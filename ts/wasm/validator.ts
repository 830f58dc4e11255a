import load from '#loader/validator'
import { __wbg_reset_state, initSync } from '#wasm/validator'
import { WasmInstance } from './instance.js'

/** The binary that validates plain JSON Schemas. Only `jsonSchema()` and its users load it. */
export const validator = /* @__PURE__ */ new WasmInstance({ initSync, __wbg_reset_state }, load)
