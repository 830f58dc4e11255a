// The differences of all runs as one list, which the reader narrows down.
import type { Difference } from 'trueshape/evaluate'
import { pathText } from '../../../data/wording.js'
import type { ReportChoice } from './choice.js'
import type { ReportData } from './data.js'

/** A difference or a failure of one variant on one document, however many repeats had it. */
export interface ReportEntry {
  variant: string
  document: ReportData['cases'][number]
  difference?: Difference | undefined
  failure?: string | undefined
  /** How many runs had it, and how many there were. */
  times: number
  runs: number
  /** What a search looks in. */
  text?: string
}

export function entriesOf({ cases, variants }: ReportData): ReportEntry[] {
  return cases.flatMap((document, at) =>
    variants.flatMap(({ name: variant, cases }) => {
      const runs = cases[at]?.runs ?? []
      const entries = new Map<string, ReportEntry>()
      const add = (key: string, what: Pick<ReportEntry, 'difference' | 'failure'>) => {
        const entry = entries.get(key) ?? {
          variant,
          document,
          ...what,
          times: 0,
          runs: runs.length,
        }
        entry.times++
        entries.set(key, entry)
      }
      for (const { error, differences } of runs) {
        if (error) add(error.message, { failure: error.message })
        for (const difference of differences) {
          const { kind, path, expected, actual } = difference
          add(JSON.stringify([kind, path, expected, actual]), { difference })
        }
      }
      return [...entries.values()]
    }),
  )
}

export function isChosen(entry: ReportEntry, { variant, document, field }: ReportChoice): boolean {
  if (variant !== undefined && entry.variant !== variant) return false
  if (document !== undefined && entry.document.name !== document) return false
  if (field === undefined) return true
  // A failed run lacks every field that its label has.
  const { path = [], expected = entry.document.expected, actual } = entry.difference ?? {}
  const pattern = path.map((step) => (typeof step === 'number' ? '*' : step))
  const sides = entry.difference?.kind === 'extra' ? [actual] : [expected, actual]
  return sides.some((value) => holds(value, pattern, field))
}

/** Whether a value at `pattern` has the field, as a missing row has `rows.*.amount`. */
function holds(value: unknown, pattern: string[], field: string): boolean {
  if (value === null || value === undefined) return false
  if (typeof value !== 'object') return pattern.join('.') === field
  if (!field.startsWith(pattern.join('.'))) return false
  return Object.entries(value).some(([key, each]) =>
    holds(each, [...pattern, Array.isArray(value) ? '*' : key], field),
  )
}

export function hasText(entry: ReportEntry, sought: string): boolean {
  const { document, difference, failure } = entry
  const sides = difference
    ? [pathText(difference.path), valueText(difference.expected), valueText(difference.actual)]
    : []
  entry.text ??= [document.name, failure, ...sides].join('\n').toLowerCase()
  return entry.text.includes(sought)
}

/** A value on one line. A text keeps its quotes, so that `"5"` and `5` can be told apart. */
export function valueText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(', ')}]`
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? ''
  const members = Object.entries(value).map(([key, each]) => `${key}: ${valueText(each)}`)
  return `{ ${members.join(', ')} }`
}
