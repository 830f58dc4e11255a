// A reply may correct itself: in prose, in a comment, or under a key that the schema does not know.
// A repair may follow that, so a value that such a remark states is no needless change.

import type { Path } from '../../data/issue.js'
import { isContainer, valueAt } from '../../output/values.js'
import type { ListVariant, RepairedAnswer } from './changes.js'
import type { Stray } from './strays.js'

/** A repaired answer, less the changes that its first reply had called for. */
export function withoutStated(repaired: RepairedAnswer, remarks = ''): RepairedAnswer {
  const { answer, changes, trials, strays = [] } = repaired
  const prose = wordsOf(remarks)
  const owned = new Map<string, (Stray & { words: string })[]>()
  for (const stray of strays) {
    // What is gone from an emptied map is an entry.
    if (stray.isField || isEmpty(valueAt(answer.value, stray.owner))) continue
    const [owner, own] = [`${stray.owner}`, { ...stray, words: wordsOf(stray.value) }]
    if (!owned.get(owner)?.push(own)) owned.set(owner, [own])
  }
  /** A stray key speaks of its own record, and of all that lies in it. */
  const around = (path: Path) =>
    [...path, 0].flatMap((_, depth) => owned.get(`${path.slice(0, depth)}`) ?? [])

  const isStated = (old: unknown, again: unknown, path: Path): boolean => {
    if (old === again) return true
    const [near, name] = [around(path), `${path.at(-1)}`]
    // The stray key itself is gone, or it is named after this field, as `qty_2` is.
    const names = ({ key, isMarked }: Stray) =>
      key === name ||
      (isMarked && path.at(-1) === name && wordsOfKey(key).includes(wordsOfKey(name)))
    if (near.some(names)) return true
    if (isContainer(again)) {
      const keys = Object.keys({ ...(isContainer(old) && old), ...again })
      const steps = Array.isArray(again) ? keys.map(Number) : keys
      return steps.every((key) => isStated(valueAt(old, [key]), again[key], [...path, key]))
    }
    // A field is withdrawn by `note: null`.
    const wanted = wordsOf(again ?? [name, null])
    return (
      wanted.trim() !== '' &&
      [prose, ...near.map((it) => it.words)].some((it) => it.includes(wanted))
    )
  }
  const isUnstated = ({ to, value }: Pick<ListVariant, 'to' | 'value'>) =>
    !isStated(value, valueAt(answer.value, to), to)
  // After `"truncated": true`, a list may grow by items that nothing has stated.
  const mayGrow = ({ to, misfit }: ListVariant) =>
    misfit.kind === 'wrong-count' && around(to).some(({ isMarked }) => isMarked)
  return {
    ...repaired,
    changes: changes.filter(isUnstated),
    trials: trials?.filter((trial) => !mayGrow(trial) && isUnstated(trial)),
  }
}

/** Whether the remarks give this list in full, as `Correction: "tags": ["zinc"]` does. */
export function isRestated(answer: unknown, path: Path, remarks = ''): boolean {
  const bare = (text: string) => text.replace(/[\s"'`*]/g, '')
  return bare(remarks).includes(bare(`${path.at(-1)}:${JSON.stringify(valueAt(answer, path))}`))
}

function isEmpty(record: unknown): boolean {
  return Object.keys(record ?? {}).length === 0
}

function wordsOfKey(key: string): string {
  return wordsOf(key.replace(/(?<=[a-z])[A-Z]/g, ' $&'))
}

function textOf(value: unknown): string {
  if (!isContainer(value)) return `${value}`
  return (Array.isArray(value) ? value : Object.entries(value)).map(textOf).join(' ')
}

/** The words and numbers of a value, each between spaces. `$1,200.50` is `1200.5`. */
function wordsOf(value: unknown): string {
  const text = textOf(value)
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3}\b)/g, '')
  // Not every script has spaces, so outside ASCII each letter is a word.
  const words = text.match(/\d+(?:\.\d+)?|[a-z]+|\p{L}/gu) ?? []
  return ` ${words.map((word) => Number(word) || word).join(' ')} `
}
