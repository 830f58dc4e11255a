import type { StandardSchema } from './standard.js'

/** The parts of a Zod 4 schema or check that we read, which Zod exposes for libraries. */
export interface ZodNode extends StandardSchema {
  _zod: {
    def: ZodDefinition
    bag: { Class?: { name: string } }
    traits: Set<string>
    innerType?: ZodNode
    constr: new (definition: ZodDefinition) => ZodNode
    run(payload: ZodPayload, context: { async?: boolean }): ZodPayload | Promise<ZodPayload>
  }
}

interface ZodDefinition {
  type?: string
  check?: string
  checks?: ZodNode[]
  coerce?: boolean
  pattern?: RegExp
  values?: unknown[]
  in?: ZodNode
  transform?: (value: unknown) => unknown
}

/** A value on its way through Zod, with issues that have no messages yet. */
export interface ZodPayload {
  value: unknown
  issues: unknown[]
}

/** Whether `value` is a schema or check of Zod 4, Mini included. */
export function isZod(value: unknown): value is ZodNode {
  return (value as Partial<ZodNode> | null | undefined)?._zod?.def !== undefined
}
