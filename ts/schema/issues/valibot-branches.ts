// Valibot joins the issues of a union's branches in one list. To tell them apart again we find the
// union in the schema and ask each branch.

import type { Path } from '../../model/issue.js'
import type { StandardResult } from '../standard.js'
import type { ValibotNode } from '../valibot-node.js'
import { pathOf, type ReportedIssue } from './reported.js'

type Result = StandardResult | Promise<StandardResult>

/** Gives each failed union in `result` its issues by branch, as Zod does. */
export function keepingBranches(schema: ValibotNode, result: Result): Result {
  if (result instanceof Promise) return result.then((settled) => keepingBranches(schema, settled))
  for (const issue of (result.issues ?? []) as ReportedIssue[]) {
    if (issue.type !== 'union' || !issue.issues) continue
    let branches: ReportedIssue['errors']
    // Only the unions that are explained are run again: nested ones would otherwise all be.
    Object.defineProperty(issue, 'errors', { get: () => (branches ??= branchesOf(schema, issue)) })
  }
  return result
}

function branchesOf(schema: ValibotNode, issue: ReportedIssue): ReportedIssue['errors'] {
  const inputs = (issue.path ?? []).map((segment) => (segment as { input?: unknown }).input)
  for (const union of nodesAt(schema, pathOf(issue), [...inputs, issue.input])) {
    if (union.type !== 'union' || union.expects !== issue.expected) continue
    const options = union.options as ValibotNode[]
    // Running an async branch again would repeat its look-ups, and could not be waited for.
    if (options.some((option) => option.async)) continue
    const branches = options.map((option) => {
      const result = keepingBranches(option, option['~standard'].validate(issue.input))
      return (result as StandardResult).issues ?? []
    })
    const first = issue.issues?.[0]?.message
    const isThisUnion = branches.some((branch) => branch[0]?.message === first)
    if (isThisUnion && branches.every((branch) => branch.length > 0)) return branches
  }
  return undefined
}

/** Every schema that may judge the value at `path`. `inputs` holds the value at each step. */
function nodesAt(root: ValibotNode, path: Path, inputs: unknown[]): Set<ValibotNode> {
  let nodes = withInnerNodes([root], inputs[0])
  for (const [depth, key] of path.entries()) {
    const children = [...nodes].map(
      (node) => node.entries?.[key] ?? node.items?.[+key] ?? node.item ?? node.rest ?? node.value,
    )
    nodes = withInnerNodes(children, inputs[depth + 1])
  }
  return nodes
}

function withInnerNodes(outer: unknown[], input: unknown): Set<ValibotNode> {
  const isSchema = (node: unknown): node is ValibotNode => (node as ValibotNode)?.kind === 'schema'
  const nodes = new Set(outer.filter(isSchema))
  for (const { wrapped, getter, pipe = [], options } of nodes) {
    const target = getter?.(input)
    if (target instanceof Promise) target.catch(() => {})
    for (const inner of [wrapped, target, pipe, options].flat())
      if (isSchema(inner)) nodes.add(inner)
  }
  return nodes
}
