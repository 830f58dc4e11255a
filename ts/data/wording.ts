// How the command and the evidence page write things, so that one can be searched for in the other.

import type { Path } from './issue.js'

/** A path as in JavaScript: `rows[41].amount`. */
export function pathText(path: Readonly<Path>): string {
  const steps = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
  return steps.join('').replace(/^\./, '') || '(root)'
}

/** A number with its noun, as in `1 part` and `1,200 parts`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`
}
