import { canonical } from '../data/canonical.js'
import type { Path } from '../data/issue.js'
import { isContainer } from '../output/values.js'
import type { CompareOptions, Comparison, Difference, FieldCounts } from './comparison.js'

/** Whether two plain values are equal, as `compare` sees them. */
export function isSamePlainValue(a: unknown, b: unknown, _options: CompareOptions = {}): boolean {
  return canonical(a ?? null) === canonical(b ?? null)
}

function leaves(value: unknown, pattern = ''): [string, unknown][] {
  if (value === null || value === undefined) return []
  if (!isContainer(value) || value instanceof Date) return [[pattern, value]]
  return Object.entries(value).flatMap(([key, each]) =>
    leaves(each, `${pattern && `${pattern}.`}${Array.isArray(value) ? '*' : key}`),
  )
}

/** For each expected row, the index of its partner among the actual rows, or -1. */
export function pairRows(
  expected: readonly unknown[],
  actual: readonly unknown[],
  _options: CompareOptions = {},
): number[] {
  const [left, right] = [expected, actual].map((rows) =>
    rows.map((row) => leaves(row).map(canonical)),
  ) as [string[][], string[][]]
  const offers = left.flatMap((a, from) =>
    right.map((b, to) => {
      const size = Math.max(a.length, b.length)
      return { from, to, share: size ? a.filter((one) => b.includes(one)).length / size : 1 }
    }),
  )
  const partners = expected.map(() => -1)
  for (const { from, to, share } of offers.sort((a, b) => b.share - a.share)) {
    if (share >= 0.5 && partners[from] === -1 && !partners.includes(to)) partners[from] = to
  }
  return partners
}

/** Compares an answer with the expected one. Rows are paired by their content. */
export function compare(
  expected: unknown,
  actual: unknown,
  options: CompareOptions = {},
): Comparison {
  const fields = new Map<string, FieldCounts>()
  const rows = { expected: 0, actual: 0, missing: 0, extra: 0 }
  const differences: Difference[] = []
  const total = { expected: 0, actual: 0, right: 0 }
  const count = (pattern: string, key: keyof FieldCounts) => {
    const counts = fields.get(pattern) ?? { expected: 0, actual: 0, right: 0 }
    fields.set(pattern, counts)
    counts[key]++
    total[key]++
  }
  for (const [pattern] of leaves(expected)) count(pattern, 'expected')
  for (const [pattern] of leaves(actual)) count(pattern, 'actual')
  const walk = (a: unknown, b: unknown, path: Path, actualPath: Path): void => {
    if (Array.isArray(a) && Array.isArray(b)) {
      const partners = pairRows(a, b, options)
      rows.expected += a.length
      rows.actual += b.length
      partners.forEach((to, at) => {
        if (to < 0) rows.missing++
        walk(a[at], b[to], [...path, at], [...actualPath, to])
      })
      b.forEach((row, at) => {
        if (partners.includes(at)) return
        rows.extra++
        walk(undefined, row, path, [...actualPath, at])
      })
    } else if (isContainer(a) && isContainer(b) && !(a instanceof Date)) {
      for (const key of Object.keys({ ...a, ...b })) {
        walk(a[key], b[key], [...path, key], [...actualPath, key])
      }
    } else if (isSamePlainValue(a, b, options)) {
      const pattern = path.map((step) => (typeof step === 'number' ? '*' : step)).join('.')
      if (a !== null && a !== undefined) count(pattern, 'right')
    } else if (b === null || b === undefined) {
      differences.push({ kind: 'missing', path, expected: a, actual: undefined })
    } else if (a === null || a === undefined) {
      differences.push({ kind: 'extra', path: actualPath, expected: undefined, actual: b })
    } else differences.push({ kind: 'changed', path, actualPath, expected: a, actual: b })
  }
  walk(expected, actual, [], [])
  const share = (of: number) => (of ? total.right / of : 1)
  const [precision, recall] = [share(total.actual), share(total.expected)]
  return { precision, recall, differences, fields: Object.fromEntries(fields), rows }
}
