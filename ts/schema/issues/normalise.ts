import type { Issue, Path } from '../../data/issue.js'
import { valueAt } from '../../output/values.js'
import { type ClassifiedIssue, explainUnion, type IssueKind } from './nearest-branch.js'
import { type Branches, pathOf, type ReportedIssue } from './reported.js'
import { BARE_MESSAGE, messageOf } from './wording.js'

/** What Zod and Valibot say of a union when the user gave it no message. */
const STOCK_UNION_MESSAGE = /^Invalid (input$|type: Expected )/

/** Turns a validator's issues about `value` into ours: plain paths, and no opaque unions. */
export function normaliseIssues(
  reported: readonly ReportedIssue[],
  value: unknown,
  isNullable: (path: Path) => boolean,
): Issue[] {
  const issues = classify(reported, value).map(({ path, message, kind, branch }) => {
    // "Expected number" alone would have a model that knows no number make one up.
    const isOfferDue = kind !== 'other' && !/\bnull\b/.test(message) && isNullable(path)
    const offered = isOfferDue ? `${message}. If there is no such value, write null` : message
    return { path, message: branch ? `${offered} (nearest union branch: ${branch})` : offered }
  })
  return issues.length > 0 ? issues : [{ path: [], message: BARE_MESSAGE }]
}

function classify(all: readonly ReportedIssue[], root: unknown): ClassifiedIssue[] {
  // In a recursive union several branches share the issues of one part, at every level.
  const explained = new Map<Branches, ClassifiedIssue[]>()

  function classifyAt(
    reported: readonly ReportedIssue[],
    base: Path,
    outer: unknown,
  ): ClassifiedIssue[] {
    const issues: ClassifiedIssue[] = []
    for (const issue of reported) {
      const steps = pathOf(issue)
      const path = base.concat(steps)
      const value = valueAt(outer, steps)
      const branches = branchesOf(issue)
      const isStock = issue.code === 'union' || STOCK_UNION_MESSAGE.test(issue.message)
      if (!branches || !isStock) {
        issues.push({ path, message: messageOf(issue), kind: kindOf(issue, value) })
      }
      if (!branches) continue
      let nearest = explained.get(branches)
      if (!nearest) {
        // Paths start at the root in Zod 3 and ArkType, and at the union in the others.
        const isFromRoot = issue.unionErrors || issue.code === 'union'
        const lists = branches.map((list) =>
          isFromRoot ? classifyAt([list].flat(), [], root) : classifyAt([list].flat(), path, value),
        )
        nearest = explainUnion(lists, path, value, issue.code === 'union')
        explained.set(branches, nearest)
      }
      for (const inner of nearest) issues.push(inner)
    }
    return issues
  }

  return classifyAt(all, [], root)
}

function branchesOf(issue: ReportedIssue): Branches {
  const { code, type, unionErrors } = issue
  if (code !== 'invalid_union' && code !== 'union' && type !== 'union') return undefined
  const lists = unionErrors?.map((error) => error.issues) ?? issue.errors
  return lists?.length ? lists : undefined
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
