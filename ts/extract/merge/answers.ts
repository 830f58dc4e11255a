// Makes one answer of the parts' answers.
import type { Path } from '../../data/issue.js'
import { isRecord } from '../../options/check-options.js'
import { valueAt } from '../../output/values.js'
import type { Plan } from '../plan.js'
import { joinLists, type Report } from './lists.js'
import { itemsOf, type PartAnswer } from './locate.js'

/** A field outside the lists, with the distinct values that the parts gave. */
export interface Field {
  path: Path
  values: unknown[]
  /** Where in the source those stand that have a place. */
  positions: number[]
}

/** The joined answer. A field that has several values is left out of it. */
export interface Merged {
  value: unknown
  fields: Field[]
}

/** Joins lists, and takes the one value of each other field. */
export function mergeAnswers(answers: PartAnswer[], root: Plan, report: Report): Merged {
  const fields: Field[] = []
  const merge = (plan: Plan | undefined, path: Path): unknown => {
    const all = answers.map((answer) => ({ answer, value: valueAt(answer.value, path) }))
    const given = all.filter(({ value }) => value != null)
    const values = given.map(({ value }) => value)
    const isNull = plan?.isRequired || all.every(({ value }) => value === null)
    const nothing = isNull && (plan?.takesNull || answers.length === 1) ? null : undefined
    const kind = !plan || plan.kind === 'open' ? kindOf(values) : plan.kind

    if (kind === 'list' && values.every(Array.isArray)) {
      if (values.length === 0 && (!plan?.isRequired || plan.takesNull)) return nothing
      const items = given.flatMap(({ answer, value }) => itemsOf(answer, path, value as unknown[]))
      return joinLists(items, path, report)
    }
    if (kind === 'object' && values.every(isRecord)) {
      const isNeeded = plan?.isRequired && !plan.takesNull
      if (!isNeeded && (answers.length > 1 ? values.every(isEmpty) : !values[0])) return nothing
      // Parts would differ on keys that nobody asked for.
      const found =
        plan?.isMap === false && answers.length > 1
          ? []
          : values.flatMap((one) => Object.keys(one as object))
      const members = [...new Set([...(plan?.members.keys() ?? []), ...found])]
        .map((key) => [key, merge(plan?.members.get(key), [...path, key])])
        .filter(([, member]) => member !== undefined)
      return Object.fromEntries(members)
    }

    // A model writes "" for what its part does not say.
    const said = given.filter(({ value }) => value !== '')
    const distinct = [...new Map(said.map((one) => [JSON.stringify(one.value), one])).values()]
    const positions = distinct.flatMap(({ answer }) =>
      answer
        .spansAt(path)
        .slice(0, 1)
        .map(([start]) => answer.view.inSource(start)),
    )
    fields.push({ path, values: distinct.map(({ value }) => value), positions })
    return distinct.length > 1 ? undefined : (distinct[0]?.value ?? values[0] ?? nothing)
  }
  return { value: merge(root, []), fields }
}

function kindOf(values: unknown[]): Plan['kind'] {
  if (values.length === 0) return 'field'
  return Array.isArray(values[0]) ? 'list' : 'object'
}

function isEmpty(value: unknown): boolean {
  return value == null || (isRecord(value) && Object.values(value).every(isEmpty))
}
