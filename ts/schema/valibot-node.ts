import type { StandardSchema } from './standard.js'

/** A Valibot schema or action. Which fields it has depends on its `type`. */
export interface ValibotNode extends StandardSchema {
  kind: 'schema' | 'validation' | 'transformation' | 'metadata'
  type: string
  async: boolean
  expects: string
  pipe?: ValibotNode[]
  entries?: Record<string, ValibotNode>
  items?: ValibotNode[]
  item?: ValibotNode
  rest?: ValibotNode
  key?: ValibotNode
  value?: ValibotNode
  wrapped?: ValibotNode
  options?: unknown[]
  getter?: (input: unknown) => ValibotNode
  literal?: unknown
  default?: unknown
  class?: { name: string }
  requirement?: unknown
  title?: string
  description?: string
  examples?: unknown[]
  metadata?: Record<string, unknown>
}

/** Whether `schema` is Valibot's own object, rather than a wrapper around one. */
export function isValibot(schema: StandardSchema): schema is ValibotNode {
  return schema['~standard'].vendor === 'valibot' && 'kind' in schema
}
