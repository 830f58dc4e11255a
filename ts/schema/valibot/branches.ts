// Valibot joins the issues of a union's branches in one list. To tell them apart again we find the
// union in the schema and ask each branch.

import { type Branches, pathOf, type ReportedIssue } from '../issues/reported.js'
import type { StandardResult } from '../standard.js'
import { nodesAt, type Targets, type ValibotNode } from './node.js'

/** What is known so far of one value. Several branches may lead to the same union on the same part. */
interface Known {
  targets: Targets
  branches: Map<ValibotNode, Map<unknown, (readonly ReportedIssue[])[]>>
}

/** Gives each failed union in `result` its issues by branch, as Zod does. */
export function keepingBranches(
  schema: ValibotNode,
  result: StandardResult | Promise<StandardResult>,
  known?: Known,
): StandardResult | Promise<StandardResult> {
  if (result instanceof Promise) return result.then((settled) => keepingBranches(schema, settled))
  for (const issue of (result.issues ?? []) as ReportedIssue[]) {
    if (issue.type !== 'union' || !issue.issues) continue
    let branches: Branches
    known ??= { targets: new Map(), branches: new Map() }
    const shared = known
    // Only the unions that are explained are run again: nested ones would otherwise all be.
    Object.defineProperty(issue, 'errors', {
      get: () => (branches ??= branchesOf(schema, issue, shared)),
    })
  }
  return result
}

function branchesOf(schema: ValibotNode, issue: ReportedIssue, known: Known): Branches {
  const inputs = (issue.path ?? []).map((segment) => (segment as { input?: unknown }).input)
  for (const union of nodesAt(schema, pathOf(issue), [...inputs, issue.input], known.targets)) {
    if (union.type !== 'union' || union.expects !== issue.expected) continue
    const options = union.options as ValibotNode[]
    // Running an async branch again would repeat its look-ups, and could not be waited for.
    if (options.some((option) => option.async)) continue
    const byInput = known.branches.get(union) ?? new Map<unknown, (readonly ReportedIssue[])[]>()
    const branches =
      byInput.get(issue.input) ??
      options.map((option) => {
        const result = keepingBranches(option, option['~standard'].validate(issue.input), known)
        return (result as StandardResult).issues ?? []
      })
    // Equal primitives at two paths must not share a list, which stands for one place.
    if (typeof issue.input === 'object' && issue.input !== null) {
      known.branches.set(union, byInput.set(issue.input, branches))
    }
    const first = issue.issues?.[0]?.message
    const isThisUnion = branches.some((branch) => branch[0]?.message === first)
    if (isThisUnion && branches.every((branch) => branch.length > 0)) return branches
  }
  return undefined
}
