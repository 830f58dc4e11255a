import load from '#loader/validator'
import { __wbg_reset_state, initSync } from '#wasm/validator'
import { WasmInstance } from './instance.js'

/** The second binary, which validates plain JSON Schemas. Only `trueshape/json-schema` loads it. */
export const validator = /* @__PURE__ */ new WasmInstance({ initSync, __wbg_reset_state }, load)
