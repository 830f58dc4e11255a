import type { Issue, Path } from '../../data/issue.js'
import { listValues } from './wording.js'

/** The sort of thing that an issue finds wrong. */
export type IssueKind = 'type' | 'constant' | 'missing' | 'other'

/** An issue, with what is needed to choose among a union's branches. */
export interface ClassifiedIssue extends Issue {
  kind: IssueKind
  /** Names the branch of the innermost union that the issue came from. */
  branch?: string
}

// A branch of another type is further off than one with another tag, and that than any other.
const OTHER_TYPE = 2 ** 40
const OTHER_TAG = 2 ** 30

/** Explains why `value`, at `path`, fits no branch of a union, given each branch's issues. */
export function explainUnion(
  branches: ClassifiedIssue[][],
  path: Path,
  value: unknown,
  isFlattened: boolean,
): ClassifiedIssue[] {
  const depth = path.length
  const distances = branches.map((branch) => distanceOf(branch, depth))
  const least = distances.reduce((a, b) => Math.min(a, b))
  if (least >= OTHER_TYPE) return [alternatives(branches.flat(), path, 'type')]

  const tags = branches.flatMap((branch) => branch.filter((issue) => isTag(issue, depth)))
  const key = tags[0]?.path[depth]
  const sameTag = tags.filter((tag) => tag.path[depth] === key)
  if (key !== undefined && least >= OTHER_TAG && sameTag.length > 1) {
    return [alternatives(sameTag, [...path, key], 'constant')]
  }

  // ArkType lists the branches of inner unions among the outer's, so there the deepest is meant.
  const reach = (at: number) => branches[at]?.[0]?.path.length ?? 0
  let index = distances.indexOf(least)
  for (const [at, distance] of isFlattened ? distances.entries() : []) {
    if (distance === least && reach(at) > reach(index)) index = at
  }
  let name = `${index + 1} of ${branches.length}`
  const tag = key === undefined ? undefined : (value as Record<PropertyKey, unknown> | null)?.[key]
  if (least < OTHER_TAG && typeof tag === 'string' && tag.length <= 40) {
    name += `, where ${key} is ${listValues([tag])}`
  }
  return (branches[index] ?? []).map((issue) => ({ branch: name, ...issue }))
}

function distanceOf(branch: ClassifiedIssue[], depth: number): number {
  let distance = 0
  for (const issue of branch) {
    const { path, kind } = issue
    if (path.length === depth && kind !== 'other') return OTHER_TYPE * 2
    // A missing key suggests another branch; a wrong value under a known key suggests this one.
    if (isTag(issue, depth)) distance += OTHER_TAG
    else distance += kind === 'missing' && path.length === depth + 1 ? 2 : 1
  }
  return distance
}

function isTag({ path, kind }: ClassifiedIssue, depth: number): boolean {
  return kind === 'constant' && path.length === depth + 1
}

/** No branch is nearer than another, so the model is told what each one wants. */
function alternatives(issues: ClassifiedIssue[], path: Path, kind: IssueKind): ClassifiedIssue {
  const wants = new Set(issues.map(({ message }) => message.replace(/^Invalid \w+: /, '')))
  return { path, kind, message: `Fits no branch of the union: ${[...wants].join('; or ')}` }
}
