// Where in an answer its issues lie.

import type { Issue, Path } from '../../data/issue.js'
import { isContainer, valueAt } from '../../output/values.js'

/** The paths of the issues in a value, as a tree. */
export class Marks {
  /** Whether an issue is with the value as a whole. */
  isMarked = false
  /** By key, or by an index's digits, since a validator may give an index as a string. */
  readonly #inner = new Map<string, Marks>()

  static of(issues: readonly Issue[], answer: unknown): Marks {
    const root = new Marks()
    for (const { path } of issues) {
      let [marks, value] = [root, answer]
      for (const key of path.map(String)) {
        // An issue with an item that is not there, as in a short tuple, is one with its list.
        if (Array.isArray(value) && !Object.hasOwn(value, key)) break
        const inner = marks.at(key) ?? new Marks()
        marks.#inner.set(key, inner)
        marks = inner
        value = valueAt(value, [key])
      }
      marks.isMarked = true
    }
    return root
  }

  at(key: string | number): Marks | undefined {
    return this.#inner.get(`${key}`)
  }

  /** Whether an issue is with the value at `path`, or with one that holds it. */
  covers([key, ...rest]: Path): boolean {
    return this.isMarked || (key !== undefined && !!this.at(key)?.covers(rest))
  }

  /** Whether every issue lies inside an item of some list in `value`. */
  areAllInItems(value: unknown): boolean {
    if (this.isMarked || this.#inner.size === 0 || !isContainer(value)) return false
    if (Array.isArray(value)) return true
    return [...this.#inner].every(([key, marks]) => marks.areAllInItems(valueAt(value, [key])))
  }

  /** The plain values of an item that had no issue, each as its path, a NUL and its JSON. */
  goodFields(item: unknown): string[] {
    return fieldsOf(item, this, '')
  }
}

function fieldsOf(value: unknown, marks: Marks | undefined, path: string): string[] {
  if (!isContainer(value)) return marks ? [] : [`${path}\0${JSON.stringify(value)}`]
  // An issue with a record as a whole leaves its fields as the only clue to which record it is.
  if (marks?.isMarked && (path || Array.isArray(value))) return []
  return Object.entries(value).flatMap(([key, member]) => {
    // A repair may hold only the wrong items of an inner list.
    if (Array.isArray(member) && marks?.at(key)) return []
    return fieldsOf(member, marks?.at(key), `${path}/${key}`)
  })
}
