import type { StandardIssue, StandardSchema } from '../standard.js'

/** A lazy schema that builds a new one at each level has no end, so a search needs one. */
export const MAX_NODES = 10_000

/** The source of `(data) => data instanceof cls`, minified or not. */
const INSTANCE_TEST = /^\(?([\w$]+)\)? ?=> ?\1 instanceof [\w$]+$/

/** What `safeParse` returns in Zod 3 and 4. */
export type ZodResult =
  | { success: true; data: unknown }
  | { success: false; error: { issues: (StandardIssue & { expected?: string })[] } }

/** A schema of any Zod, as its users call it. */
export interface ZodParser extends StandardSchema {
  safeParse(value: unknown): ZodResult
  safeParseAsync(value: unknown): Promise<ZodResult>
}

/** A schema or check of Zod 4, with the two parts of `_zod` that Zod documents for libraries. */
export interface ZodNode extends ZodParser {
  _zod: {
    def: ZodDefinition
    check?: ((payload: ZodPayload) => unknown) | undefined
  }
  clone?(definition: ZodDefinition, options: { parent: true }): ZodNode
}

/** What a schema or check was built from. Which fields it has depends on its `type` or `check`. */
export interface ZodDefinition {
  type?: string
  check?: string
  checks?: ZodNode[] | undefined
  coerce?: boolean
  pattern?: RegExp
  values?: unknown[]
  in?: ZodNode
  shape?: Record<string, ZodNode>
  error?: unknown
  fn?: (value: unknown) => unknown
  getter?: () => ZodNode
  transform?: (value: unknown, payload: ZodPayload) => unknown
}

/** What Zod hands to a check or a transform: the value, and the issues so far. */
export interface ZodPayload {
  value: unknown
  issues: { path?: PropertyKey[] }[]
}

/** Whether `value` is a schema or check of Zod 4, Mini included. */
export function isZod(value: unknown): value is ZodNode {
  return (value as Partial<ZodNode> | null | undefined)?._zod?.def !== undefined
}

/** Whether `schema` is Zod's own object, of any version, rather than a wrapper around one. */
export function isZodParser(schema: StandardSchema): schema is ZodParser {
  return schema['~standard'].vendor === 'zod' && 'safeParse' in schema
}

/** Whether a check is that of `z.instanceof`. Any other must see only the model's values. */
export function isInstanceTest(fn: ZodDefinition['fn']): fn is NonNullable<typeof fn> {
  return INSTANCE_TEST.test(String(fn))
}

/** Whether a check is that of `z.instanceof(Date)`. */
export function isDateTest(fn: ZodDefinition['fn']): boolean {
  return isInstanceTest(fn) && !!fn(new Date()) && !fn({})
}

/** The fields of a definition, but for its default: reading that would call the user's function. */
export function fieldsOf(definition: object): [string, unknown][] {
  return Object.keys(definition)
    .filter((key) => key !== 'defaultValue')
    .map((key) => [key, (definition as Record<string, unknown>)[key]])
}
