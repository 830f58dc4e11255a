import type { AnswerNode } from '../work/answer-node.js'
import type { Work } from '../work/work.js'
import type { PageFindings, Question } from './findings.js'

/** How a value stands. `unsought` is for what no source could show: `true`, `null`, `""` or `[]`. */
export type ValueState = 'deleted' | 'added' | 'changed' | 'none' | 'unsought' | 'placed'

/** How far the work has come with the findings, at one moment. */
export class Standing {
  /** The questions that nothing has answered yet. */
  readonly open: Set<Question>
  /** The values with no place that are neither corrected nor ticked. */
  readonly missing: AnswerNode[] = []
  readonly counts = { values: 0, placed: 0, records: 0, ticked: 0, emptyLists: 0 }

  constructor(
    readonly work: Work,
    readonly findings: PageFindings,
  ) {
    this.open = new Set(findings.questions.filter((question) => !this.#isAnswered(question)))
    this.#count(work.root)
  }

  stateOf(node: AnswerNode): ValueState {
    if (node.closest(({ isDeleted }) => isDeleted)) return 'deleted'
    if (node.id >= this.findings.givenCount) return 'added'
    if (node.isChanged) return 'changed'
    if (!isSought(node)) return 'unsought'
    return this.findings.evidence.get(node.id)?.spans.length ? 'placed' : 'none'
  }

  /** The open question about a value or its record. One about a list is not about each record. */
  questionAbout(node: AnswerNode): Question | undefined {
    const own = this.findings.questionsByNode.get(node.id)?.find((each) => this.open.has(each))
    const { parent } = node
    return own ?? (parent?.parent && !node.isRecord ? this.questionAbout(parent) : undefined)
  }

  #isAnswered({ key, kind, node: id, lackingKey }: Question): boolean {
    const { work } = this
    if (work.isSignedOff || work.isSettled(key) || work.addedFor(key)?.isDeleted === false) {
      return true
    }
    const node = work.nodes[id] as AnswerNode
    // Another change to its record says nothing about a field that is still left out.
    if (kind === 'disputed' && lackingKey !== undefined) {
      const isDeleted = node.closest(({ isDeleted }) => isDeleted) !== undefined
      const isAdded = node.members !== undefined && Object.hasOwn(Object(node.value), lackingKey)
      return isDeleted || isAdded || node.record.isTicked
    }
    // Only a person can say that a change has mended a whole list, such as its sum.
    if (kind === 'skipped' || node.isList || (node.members && !node.parent)) return false
    const isGone = node.closest(({ isDeleted, isChanged }) => isDeleted || isChanged)
    return isGone !== undefined || node.holdsChange || node.record.isTicked
  }

  #count(node: AnswerNode): void {
    const { counts } = this
    if (hasHead(node)) {
      counts.records++
      if (node.isTicked) counts.ticked++
    }
    const kept = node.keptMembers
    // A record may well have no tags, but an answer seldom has no records.
    if (node.isList && kept.length === 0 && !node.record.parent) counts.emptyLists++
    for (const member of kept) this.#count(member)
    if (!isSought(node)) return
    const state = this.stateOf(node)
    counts.values++
    if (state === 'placed') counts.placed++
    if (state === 'none' && !node.record.isTicked) this.missing.push(node)
  }
}

/** The values that are a record's own, and the records in it. An empty list counts as a value. */
export function contentsOf(record: AnswerNode): { values: AnswerNode[]; records: AnswerNode[] } {
  const [values, records]: [AnswerNode[], AnswerNode[]] = [[], []]
  const visit = (node: AnswerNode): void => {
    if (node !== record && node.isRecord) records.push(node)
    else if (node.members?.length) node.members.forEach(visit)
    else values.push(node)
  }
  visit(record)
  return { values, records }
}

/** An answer that is nothing but lists of records has nothing of its own to tick. */
export function hasHead(node: AnswerNode): boolean {
  return node.isRecord && (node.parent !== undefined || contentsOf(node).values.length > 0)
}

function isSought({ held }: AnswerNode): boolean {
  return typeof held === 'number' || (typeof held === 'string' && held.trim() !== '')
}
