import { meetsStrictRules as meetsRulesInCore, rewriteSchema as rewriteInCore } from '#wasm/core'
import type { Dialect, JsonSchemaObject } from '../data/provider.js'
import { core } from './core.js'

/** A rule of the schema that the provider is not given as a rule. The validator still checks it. */
export interface UnenforcedKeyword {
  /** A JSON Pointer to the part of the original schema that holds the keyword. */
  path: string
  keyword: string
}

/**
 * Names the rewrite that an answer may follow, for the core to undo: a dialect, or `'root'` where
 * nothing but the root was wrapped.
 */
export type Undo = Dialect | 'root'

/** A schema in the form that a provider takes. */
export interface WireSchema {
  dialect: Dialect
  schema: JsonSchemaObject
  strict: boolean
  /** The rewrite to undo in what comes back. Absent where answers keep their form. */
  undo?: Undo
  unenforced: UnenforcedKeyword[]
}

/** A schema in a provider's dialect, or why it has no form there. */
export type Rewrite = WireSchema | { reason: string }

/** Rewrites a schema to what a dialect accepts, without our private keywords. Callers cache it. */
export function rewriteSchema(jsonSchemaText: string, dialect: Dialect): Rewrite {
  const record = core.call(() => rewriteInCore(jsonSchemaText, dialect))
  if ('reason' in record) return record
  const { schema, strict, wrapsRoot, changesParts, unenforced } = record
  const undo = changesParts ? dialect : wrapsRoot ? 'root' : undefined
  return { dialect, schema: JSON.parse(schema), strict, undo, unenforced }
}

/** Whether a schema, as it stands, may be sent with `strict: true` in this dialect. */
export function meetsStrictRules(jsonSchemaText: string, dialect: Dialect): boolean {
  return core.call(() => meetsRulesInCore(jsonSchemaText, dialect))
}
