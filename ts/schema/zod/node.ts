// The parts of a schema that Zod 3 and 4 document for libraries.

import { tagOf } from '../../data/json.js'
import type { StandardIssue, StandardSchema } from '../standard.js'

/** A lazy schema that builds a new one at each level has no end, so a search needs one. */
const MAX_NODES = 10_000

/** What `safeParse` returns in Zod 3 and 4. */
export type ZodResult =
  { success: true; data: unknown } | { success: false; error: { issues: StandardIssue[] } }

/** A schema of any Zod, as its users call it. */
export interface ZodParser extends StandardSchema {
  safeParse(value: unknown): ZodResult
  safeParseAsync(value: unknown): Promise<ZodResult>
}

/** A schema or check of Zod 4. */
export interface ZodNode extends ZodParser {
  readonly _zod: {
    readonly def: ZodDefinition
    readonly check?: (payload: ZodPayload) => unknown
    readonly bag?: { Class?: { name: string } }
    readonly parent?: ZodNode
  }
  clone?(definition: ZodDefinition, options: { parent: true }): ZodNode
  check(...checks: (ZodNode | ((payload: ZodPayload) => unknown))[]): ZodNode
}

/** What Zod 4 hands to a check. */
export interface ZodPayload {
  value: unknown
}

type Shape = Record<string, ZodParser>
type UserCode = (...inputs: unknown[]) => unknown
type Wrapped = 'innerType' | 'schema' | 'in' | 'out' | 'left' | 'right'
type Rest = 'element' | 'valueType' | 'catchall' | 'rest'

/** What a schema or check was built from. Which fields it has depends on its type and version. */
export interface ZodDefinition extends Partial<Record<Wrapped | Rest, ZodParser>> {
  /** Zod 4's name for the type. In Zod 3, the schema within a list or a brand. */
  type?: string | ZodParser
  typeName?: string
  check?: string
  checks?: ZodNode[]
  when?: (payload: ZodPayload) => boolean
  coerce?: boolean
  pattern?: RegExp
  options?: ZodParser[]
  items?: ZodParser[]
  shape?: Shape | (() => Shape)
  getter?: () => ZodParser
  defaultValue?: unknown
  catchValue?: unknown
  value?: unknown
  values?: object
  entries?: object
  fn?: UserCode
  transform?: UserCode
  effect?: { type: string; refinement?: UserCode; transform?: UserCode }
}

/** Whether a schema whose vendor is Zod is Zod's own object, rather than a wrapper around one. */
export function isZodParser(schema: StandardSchema): schema is ZodParser {
  return 'safeParse' in schema
}

/** Whether `value` is a schema or check of Zod 4, Mini included. */
export function isZod4(value: unknown): value is ZodNode {
  return Object(value)._zod?.def !== undefined
}

/** Whether a schema is Zod Mini's, which have no `transform` method. */
export function isMini(schema: ZodParser): boolean {
  return !('transform' in schema)
}

/** Whether a schema or a check has a function that is declared `async`. */
export function isAsync({ fn, transform }: ZodDefinition): boolean {
  return tagOf(fn ?? transform) === 'AsyncFunction'
}

/** Whether a field of a definition is a schema or a check. */
export function isZodPart(field: unknown): field is ZodParser {
  return isZod4(field) || typeof Object(field).safeParse === 'function'
}

/** What a schema or check of any Zod was built from. */
export function definitionOf(schema: ZodParser): ZodDefinition {
  return isZod4(schema) ? schema._zod.def : Reflect.get(schema, '_def')
}

/** The schemas of an object's keys. */
export function shapeOf({ shape = {} }: ZodDefinition): Shape {
  return typeof shape === 'function' ? shape() : shape
}

/** The fields of a definition, but for its shape, and its default, which may call the user's code. */
export function fieldsOf(definition: ZodDefinition): [string, unknown][] {
  return Object.keys(definition)
    .filter((key) => key !== 'shape' && key !== 'defaultValue')
    .map((key) => [key, Reflect.get(definition, key)])
}

/** The class that `z.instanceof` was given, if `schema` is or refines such a schema. */
export function instanceClassOf(schema: ZodParser | undefined): { name: string } | undefined {
  if (!isZod4(schema)) return undefined
  return schema._zod.bag?.Class ?? instanceClassOf(schema._zod.parent)
}

/** Whether any schema or check within `root` may be one that is wanted. */
export function holds(root: ZodParser, isWanted: (definition: ZodDefinition) => boolean): boolean {
  const parts = new Set([root])
  for (const part of parts) {
    const definition = definitionOf(part)
    if (isWanted(definition) || parts.size > MAX_NODES) return true
    const fields = fieldsOf(definition).flatMap(([, field]) => field)
    for (const field of [definition.getter?.(), ...Object.values(shapeOf(definition)), ...fields]) {
      if (isZodPart(field)) parts.add(field)
    }
  }
  return false
}
