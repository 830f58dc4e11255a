import { pathText } from '../../../data/wording.js'
import type { AnswerNode } from '../work/answer-node.js'
import { numbersIn } from '../work/typed.js'
import { contentsOf, hasHead, type Standing } from './standing.js'

/** A line of the list of values: a record's head, a value, or evidence that has no node. */
export interface ListLine {
  id: number
  node?: AnswerNode
  isHead?: boolean
}

/** What the list is narrowed to. `show` is the value of the page's menu. */
export interface LineFilter {
  words: string
  show: string
}

export const NO_FILTER: LineFilter = { words: '', show: 'all' }

/** Each record's head and values, followed by the records in it. */
export function linesOf(standing: Standing, { words, show }: LineFilter): ListLine[] {
  const { work, findings } = standing
  const mentions = mentioning(words, standing)
  const isShown = showing(show, standing)
  const lines: ListLine[] = []
  const add = (record: AnswerNode): void => {
    const { values, records } = contentsOf(record)
    // A record is found as a whole. What lies outside the records may be thousands of names.
    const isFound = record.parent && (mentions(record) || values.some(mentions))
    const shown = values.filter((node) => (isFound || mentions(node)) && isShown(node))
    if (shown.length > 0 || (isFound && isShown(record))) {
      if (hasHead(record)) lines.push({ id: record.id, node: record, isHead: true })
      for (const node of shown) lines.push({ id: node.id, node })
    }
    records.forEach(add)
  }
  add(work.root)
  for (const [index, { path }] of show === 'all' ? findings.strays.entries() : []) {
    if (folded(pathText(path)).includes(folded(words))) lines.push({ id: -1 - index })
  }
  return lines
}

/** A value as the list shows it. */
export function valueText(value: unknown): string {
  if (typeof value === 'string') return value.trim() === '' ? 'empty text' : value
  const json = JSON.stringify(value)
  return json === '[]' ? 'empty list' : json === '{}' ? 'no fields' : json
}

function showing(show: string, standing: Standing): (node: AnswerNode) => boolean {
  const tests: Record<string, (node: AnswerNode) => boolean> = {
    doubted: (node) => standing.questionAbout(node) !== undefined,
    missing: (node) => standing.stateOf(node) === 'none',
    unticked: (node) => !node.record.isTicked && standing.stateOf(node) !== 'deleted',
    changed: (node) => ['changed', 'added', 'deleted'].includes(standing.stateOf(node)),
  }
  return tests[show] ?? (() => true)
}

/** Finds words in a path, in a value, or in how the source prints it: `1,250.00` finds 1250. */
function mentioning(words: string, { findings }: Standing): (node: AnswerNode) => boolean {
  const sought = folded(words)
  if (sought === '') return () => true
  const numbers = numbersIn(words)
  return (node) => {
    const { held, members } = node
    if (typeof held === 'number' && numbers.some((n) => n === held || n === -held)) return true
    const printed = members ? [] : findings.spansIn(node).map((span) => findings.textAt(span))
    const texts = [node.label(), members ? '' : valueText(held), ...printed]
    return texts.some((text) => folded(text).includes(sought))
  }
}

function folded(text: string): string {
  return text.trim().toLowerCase()
}
