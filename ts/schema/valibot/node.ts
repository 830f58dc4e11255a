import type { Path } from '../../data/issue.js'
import type { StandardSchema } from '../standard.js'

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
  operation?: unknown
  literal?: unknown
  default?: unknown
  class?: { name: string }
  requirement?: unknown
  title?: string
  description?: string
  examples?: unknown[]
  metadata?: Record<string, unknown>
}

/** Whether a schema whose vendor is Valibot is its own object, rather than a wrapper around one. */
export function isValibotNode(schema: StandardSchema): schema is ValibotNode {
  return 'kind' in schema
}

/** The schema that each lazy getter gave for each input, since it may build a new one every time. */
export type Targets = Map<unknown, Map<unknown, unknown>>

/** Every schema that may judge the value at `path`. `inputs` holds the value at each step. */
export function nodesAt(
  root: ValibotNode,
  path: Path,
  inputs: unknown[],
  targets: Targets,
): Set<ValibotNode> {
  let nodes = withInnerNodes([root], inputs[0], targets)
  for (const [depth, key] of path.entries()) {
    const children = [...nodes].map((node) => childOf(node, key))
    nodes = withInnerNodes(children, inputs[depth + 1], targets)
  }
  return nodes
}

/** Whether the part of `root` at `path` may be `null`. */
export function takesNull(schema: ValibotNode, root: unknown, path: Path): boolean {
  const targets: Targets = new Map()
  let value = root
  let nodes = [...withInnerNodes([schema], value, targets)]
  for (const key of path) {
    const children = nodesOfPart(nodes, value, key)
    value = Object(value)[key]
    nodes = [...withInnerNodes(children, value, targets)]
  }
  const types = nodes.map(({ type }) => type)
  return (
    types.some((type) => type.startsWith('null')) &&
    !types.some((type) => type.startsWith('non_null'))
  )
}

/** The schemas that these nodes have for one part of `value`, but for branches with another tag. */
function nodesOfPart(nodes: ValibotNode[], value: unknown, key: Path[number]): ValibotNode[] {
  return nodes.flatMap((node) => (hasOtherTag(node, value) ? [] : (childOf(node, key) ?? [])))
}

/** Whether `value` has another literal than this schema asks for. */
export function hasOtherTag({ entries = {} }: ValibotNode, value: unknown): boolean {
  return Object.entries(entries).some(([key, { type, literal }]) => {
    const tag = Object(value)[key]
    return type === 'literal' && tag !== undefined && tag !== literal
  })
}

/** The schema and actions of a pipe, with those of the pipes within it. */
export function stepsOf(node: ValibotNode): ValibotNode[] {
  return node.pipe?.flatMap(stepsOf) ?? [node]
}

/** The schema that `node` has for one part of its value. */
export function childOf(node: ValibotNode, key: string | number): ValibotNode | undefined {
  const entry = node.entries && Object.hasOwn(node.entries, key) ? node.entries[key] : undefined
  return entry ?? node.items?.[+key] ?? node.item ?? node.rest ?? node.value
}

/** These schemas and all within them that judge `input`, or what a pipe has made of it. */
export function withInnerNodes(
  outer: unknown[],
  input: unknown,
  targets: Targets,
): Set<ValibotNode> {
  const isSchema = (node: unknown): node is ValibotNode => (node as ValibotNode)?.kind === 'schema'
  const nodes = new Set(outer.filter(isSchema))
  for (const { wrapped, getter, pipe = [], options } of nodes) {
    const target = getter && targetOf(getter, input, targets)
    for (const inner of [wrapped, target, pipe, options].flat()) {
      if (isSchema(inner)) nodes.add(inner)
    }
  }
  return nodes
}

/** The schema that a lazy getter gives for `input`, asked for once. */
export function targetOf(
  getter: (input: unknown) => unknown,
  input: unknown,
  targets: Targets,
): unknown {
  const byInput = targets.get(getter) ?? new Map<unknown, unknown>()
  const target = byInput.get(input) ?? getter(input)
  if (target instanceof Promise) target.catch(() => {})
  targets.set(getter, byInput.set(input, target))
  return target
}
