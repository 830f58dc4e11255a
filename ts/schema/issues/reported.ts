import type { Path } from '../../data/issue.js'
import type { StandardIssue } from '../standard.js'

/** An issue with the details that Zod, Valibot and ArkType add to the standard ones. */
export interface ReportedIssue extends StandardIssue {
  /** Zod and ArkType. */
  code?: string
  /** Valibot. */
  kind?: string
  type?: string
  input?: unknown
  expected?: unknown
  values?: unknown[]
  options?: unknown[]
  keys?: string[]
  origin?: string
  minimum?: unknown
  maximum?: unknown
  inclusive?: boolean
  format?: string
  pattern?: string
  divisor?: number
  /** A union's branches: a list for each in Zod 4, the first issue of each in ArkType. */
  errors?: Branches
  /** A union's branches in Zod 3. */
  unionErrors?: { issues: ReportedIssue[] }[]
  /** Why Zod refused a key, or all of a Valibot union's branches in one list. */
  issues?: readonly ReportedIssue[]
}

/** The issues of each branch of a union, where they are known. */
export type Branches = (ReportedIssue | readonly ReportedIssue[])[] | undefined

/** An issue's path as plain keys. */
export function pathOf(issue: StandardIssue): Path {
  // ArkType's paths are a subclass of Array, which `map` would keep.
  return Array.from(issue.path ?? [], (segment) => {
    const key = typeof segment === 'object' ? segment.key : segment
    return typeof key === 'number' ? key : String(key)
  })
}
