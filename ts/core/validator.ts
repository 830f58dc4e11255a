import * as glue from '#wasm/validator'
import { WasmInstance } from './instance.js'

/** The second binary, which validates plain JSON Schemas. Only `trueshape/json-schema` loads it. */
export const validator = new WasmInstance(glue)
