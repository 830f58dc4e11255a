import type { Issue, Path } from '../../model/issue.js'
import { type ClassifiedIssue, explainUnion, type IssueKind } from './nearest-branch.js'
import { pathOf, type ReportedIssue } from './reported.js'
import { BARE_MESSAGE, messageOf } from './wording.js'

/** What Zod and Valibot say of a union when the user gave it no message. */
const STOCK_UNION_MESSAGE = /^Invalid (input$|type: Expected )/

/** Turns a validator's issues about `value` into ours: plain paths, and no opaque unions. */
export function normaliseIssues(reported: readonly ReportedIssue[], value: unknown): Issue[] {
  const issues = classify(reported, [], value).map(({ path, message, branch }) => ({
    path,
    message: branch ? `${message} (nearest union branch: ${branch})` : message,
  }))
  return issues.length > 0 ? issues : [{ path: [], message: BARE_MESSAGE }]
}

function classify(
  reported: readonly ReportedIssue[],
  base: Path,
  root: unknown,
): ClassifiedIssue[] {
  const issues: ClassifiedIssue[] = []
  for (const issue of reported) {
    const path = base.concat(pathOf(issue))
    const classified = { path, message: messageOf(issue), kind: kindOf(issue, valueAt(root, path)) }
    const branches = branchesOf(issue, path, root)
    const isStock = issue.code === 'union' || STOCK_UNION_MESSAGE.test(issue.message)
    if (!branches || !isStock) issues.push(classified)
    if (!branches) continue
    for (const nearest of explainUnion(branches, path, valueAt(root, path))) issues.push(nearest)
  }
  return issues
}

function branchesOf(
  issue: ReportedIssue,
  path: Path,
  root: unknown,
): ClassifiedIssue[][] | undefined {
  const { code, type, unionErrors } = issue
  if (code !== 'invalid_union' && code !== 'union' && type !== 'union') return undefined
  // Paths start at the root in Zod 3 and ArkType, and at the union in the others.
  const base = unionErrors || code === 'union' ? [] : path
  const lists = unionErrors?.map((error) => error.issues) ?? issue.errors
  return lists?.length ? lists.map((list) => classify([list].flat(), base, root)) : undefined
}

function kindOf({ code, kind, type, values }: ReportedIssue, value: unknown): IssueKind {
  if (value === undefined) return 'missing'
  const name = code ?? type ?? ''
  if (values?.length === 1 || /^(invalid_literal|literal|unit)$/.test(name)) return 'constant'
  if (name === 'unrecognized_keys' || name === 'strict_object') return 'other'
  const isWrongType =
    /^(invalid_type|invalid_value|invalid_enum_value|domain|proto)$/.test(name) || kind === 'schema'
  return isWrongType ? 'type' : 'other'
}

function valueAt(root: unknown, path: Path): unknown {
  let value = root
  for (const key of path) value = (value as Record<PropertyKey, unknown> | null | undefined)?.[key]
  return value
}
