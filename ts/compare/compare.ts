import type { Path } from '../data/issue.js'
import { BOOLEAN, checkOptions } from '../options/check-options.js'
import type { Container } from '../output/values.js'
import { evidence } from '../wasm/evidence.js'
import type { CompareOptions, Comparison, Difference, FieldCounts } from './comparison.js'
import { pairByContent } from './pairs.js'
import { pairInOrder } from './pairs-in-order.js'
import { isSame } from './plain-values.js'
import {
  asData,
  type BranchTree,
  eachPlain,
  readTrees,
  type Tree,
  type TreeField,
} from './trees.js'

const RULES = { exact: BOOLEAN, ordered: BOOLEAN }

/**
 * Compares an answer with the expected one. Rows are paired by their content, so their order does
 * not count, and a missing row is one difference.
 *
 * @example
 * compare([{ item: 'Bolt', price: 9 }], [{ item: 'BOLT', price: '$9.50' }]).differences
 * // [{ kind: 'changed', path: [0, 'price'], actualPath: [0, 'price'], expected: 9, actual: '$9.50' }]
 */
export function compare(
  expected: unknown,
  actual: unknown,
  options: CompareOptions = {},
): Comparison {
  checkOptions(options, RULES, '`compare`')
  const trees = readTrees(expected, actual, options)
  const walk = new DifferenceWalk()
  walk.visit(
    { tree: trees.expected, value: expected, path: [] },
    { tree: trees.actual, value: actual, path: [] },
  )
  evidence.trim()

  const fields = countsByPattern(trees.fields)
  const sum = (key: keyof FieldCounts) => fields.reduce((all, [, counts]) => all + counts[key], 0)
  const shareOf = (count: number) => (count === 0 ? 1 : sum('right') / count)
  return {
    precision: shareOf(sum('actual')),
    recall: shareOf(sum('expected')),
    differences: walk.differences,
    fields: Object.fromEntries(fields),
    rows: {
      expected: countRows(trees.expected),
      actual: countRows(trees.actual),
      missing: walk.missingRows,
      extra: walk.extraRows,
    },
  }
}

/** For each expected row, the index of its partner among the actual rows, or -1. */
export function pairRows(
  expected: readonly unknown[],
  actual: readonly unknown[],
  options: CompareOptions = {},
): number[] {
  const trees = readTrees(expected, actual, options)
  const partners = pairItems(trees.expected as BranchTree, trees.actual as BranchTree)
  evidence.trim()
  return partners
}

/** Whether two plain values are the same, with no other value to show how their field is written. */
export function isSamePlainValue(a: unknown, b: unknown, options: CompareOptions = {}): boolean {
  return a === b || compare(a, b, options).differences.length === 0
}

function pairItems(expected: BranchTree | undefined, actual: BranchTree | undefined): number[] {
  const pair = expected?.isOrdered && actual?.isOrdered ? pairInOrder : pairByContent
  return pair(expected?.members ?? [], actual?.members ?? [])
}

/** A part of one side. It has no tree if it holds nothing. */
interface Located<Held extends Tree = Tree> {
  tree: Held | undefined
  value: unknown
  path: Path
}

/** Goes through the parts in which two trees differ. */
class DifferenceWalk {
  readonly differences: Difference[] = []
  missingRows = 0
  extraRows = 0

  visit(expected: Located, actual: Located): void {
    const [ours, theirs] = [expected.tree, actual.tree]
    if (ours?.id === theirs?.id) return
    const kind = (ours ?? theirs)?.kind
    if (ours && theirs && (kind === 'plain' || kind !== theirs.kind)) {
      const isEqual = ours.kind === 'plain' && theirs.kind === 'plain' && isSame(ours, theirs)
      if (!isEqual) this.#changed(expected, actual)
    } else if (kind === 'list')
      this.#lists(expected as Located<BranchTree>, actual as Located<BranchTree>)
    else if (kind === 'object')
      this.#objects(expected as Located<BranchTree>, actual as Located<BranchTree>)
    else if (ours) this.#missing(expected)
    else this.#extra(actual)
  }

  #objects(expected: Located<BranchTree>, actual: Located<BranchTree>): void {
    const [ours, theirs] = [expected.tree?.members ?? [], actual.tree?.members ?? []]
    const [ourMember, theirMember] = [membersOf(expected), membersOf(actual)]
    for (let i = 0, j = 0; i < ours.length || j < theirs.length; ) {
      const [a, b] = [ours[i]?.field.key, theirs[j]?.field.key]
      const key = (a === undefined || (b !== undefined && b < a) ? b : a) as string
      const our = a === key ? ours[i++] : undefined
      const their = b === key ? theirs[j++] : undefined
      if (our?.id !== their?.id) this.visit(ourMember(key, our), theirMember(key, their))
    }
  }

  #lists(expected: Located<BranchTree>, actual: Located<BranchTree>): void {
    const [ours, theirs] = [expected.tree?.members ?? [], actual.tree?.members ?? []]
    const [ourItem, theirItem] = [membersOf(expected), membersOf(actual)]
    const isPaired = new Uint8Array(theirs.length)
    pairItems(expected.tree, actual.tree).forEach((to, from) => {
      const [our, their] = [ours[from] as Tree, theirs[to]]
      if (their) isPaired[to] = 1
      if (!their) this.#missing(ourItem(from, our))
      else if (our.id !== their.id) this.visit(ourItem(from, our), theirItem(to, their))
    })
    theirs.forEach((item, at) => {
      if (!isPaired[at]) this.#extra(theirItem(at, item))
    })
  }

  #changed(ours: Located, theirs: Located): void {
    const [expected, actual] = [ours.value, theirs.value]
    this.differences.push({
      kind: 'changed',
      path: ours.path,
      actualPath: theirs.path,
      expected,
      actual,
    })
    markLost(ours.tree)
    this.missingRows += countInnerRows(ours.tree)
    this.extraRows += countInnerRows(theirs.tree)
  }

  #missing({ tree, value, path }: Located): void {
    this.differences.push({ kind: 'missing', path, expected: value, actual: undefined })
    markLost(tree)
    this.missingRows += countRows(tree)
  }

  #extra({ tree, value, path }: Located): void {
    this.differences.push({ kind: 'extra', path, expected: undefined, actual: value })
    this.extraRows += countRows(tree)
  }
}

function membersOf({ value, path }: Located) {
  const data = asData(value) as Container
  return (key: string | number, tree: Tree | undefined): Located => ({
    tree,
    value: tree && data[key],
    path: [...path, key],
  })
}

function markLost(tree: Tree | undefined): void {
  if (tree) eachPlain(tree, (plain) => plain.field.lost++)
}

/** Each item of a list is a row, except a plain value inside another row, such as a tag. */
function countRows(tree: Tree | undefined): number {
  const list = tree?.field.parent
  if (!list || list.items !== tree.field) return countInnerRows(tree)
  if (tree.kind === 'plain') return list.isInRow ? 0 : 1
  return 1 + countInnerRows(tree)
}

function countInnerRows(tree: Tree | undefined): number {
  if (!tree || tree.kind === 'plain') return 0
  return tree.members.reduce((count, member) => count + countRows(member), 0)
}

/** Sorted by pattern. A key such as `a.b` has the pattern of a nested field, and is counted with it. */
function countsByPattern(fields: TreeField[]): [string, FieldCounts][] {
  const counts = new Map<string, FieldCounts>()
  for (const field of fields.filter(({ values }) => values.size > 0)) {
    const { pattern } = field
    const { expected = 0, actual = 0, right = 0 } = counts.get(pattern) ?? {}
    counts.set(pattern, {
      expected: expected + field.expected,
      actual: actual + field.actual,
      right: right + field.expected - field.lost,
    })
  }
  return [...counts].sort(([a], [b]) => (a < b ? -1 : 1))
}
