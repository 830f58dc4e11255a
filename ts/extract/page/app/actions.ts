import { isRecord } from '../../../options/check-options.js'
import type { AnswerNode } from '../work/answer-node.js'
import { editsTo, type WorkEdit } from '../work/work.js'
import type { Desk } from './desk.js'
import { Editor } from './editor.js'
import { bySourceOrder, type Question } from './findings.js'
import { stepQuestion, stepValue } from './moves.js'
import { hasHead } from './standing.js'

/** Something that can be done now, with the words on its button. */
export interface DeskAction {
  label: string
  run(): void
}

/** What can be done to the chosen value. Each getter gives `undefined` where it does not apply. */
export class Actions {
  readonly editor: Editor

  constructor(readonly desk: Desk) {
    this.editor = new Editor((edits) => {
      const firstNew = desk.work.nodes.length
      if (edits.length > 0) this.do(edits)
      const [edit] = edits
      if (edit?.kind === 'add' && edit.key === undefined) desk.choose(firstNew)
      else desk.refresh()
      desk.values.pane.focus()
    })
  }

  do(step: WorkEdit[]): void {
    this.desk.work.do(step)
    this.desk.kept.keep()
    this.desk.refresh()
  }

  /** Undoes or redoes a step, and goes to where that shows. */
  travel(way: 'undo' | 'redo'): void {
    const { desk } = this
    const [edit] = desk.work[way]() ?? []
    if (!edit) return
    desk.kept.keep()
    desk.refresh()
    const key = 'doubt' in edit ? edit.doubt : undefined
    const question = desk.findings.questions.find((each) => each.key === key)
    if (question) desk.choose(question)
    else if (edit.kind === 'add') {
      const members = desk.work.nodes[edit.node]?.members
      desk.choose((members?.[edit.at] ?? members?.at(-1))?.id ?? edit.node)
    } else if ('node' in edit) desk.choose(edit.node)
  }

  get tick(): DeskAction | undefined {
    const record = this.#subject?.record
    if (!record || !hasHead(record)) return undefined
    const run = () => {
      const { desk } = this
      const { lines, index } = desk.values
      const next = lines.find(({ isHead }, at) => isHead && at > index)
      const wasDoubted = desk.question !== undefined
      this.toggleTick(record)
      if (!record.isTicked) return
      if (wasDoubted && desk.standing.open.size > 0) stepQuestion(desk, 1, true)
      else if (next) {
        stepValue(desk, 1, desk.values.lines.findIndex(({ id }) => id === next.id) - 1)
      }
    }
    return { label: record.isTicked ? 'Untick' : 'Tick', run }
  }

  toggleTick(record: AnswerNode): void {
    this.do([{ kind: 'tick', node: record.id, on: !record.isTicked }])
  }

  get correct(): DeskAction | undefined {
    const node = this.#subject
    if (!node || (node.isList && node.keptMembers.some((item) => item.isRecord))) return undefined
    const run = () =>
      isRecord(node.held) ? this.editor.correctRecord(node) : this.editor.correctValue(node)
    return { label: 'Correct', run }
  }

  get add(): DeskAction | undefined {
    const { node, question } = this.desk
    if (node?.isList && question && isAboutLines(question, node)) {
      return { label: 'Add record', run: () => this.#addFromLines(question, node) }
    }
    const isEmptyList = node?.isList && !node.members?.length
    const item = isEmptyList ? undefined : node?.closest(({ isItem }) => isItem)
    const list = item?.parent ?? (node?.isList ? node : undefined)
    if (!list?.members || list.closest(({ isDeleted }) => isDeleted)) return undefined
    const at = item ? list.members.indexOf(item) + 1 : list.members.length
    return { label: `Add ${nounOf(item)}`, run: () => this.editor.add({ list, at }) }
  }

  get delete(): DeskAction | undefined {
    const deleted = this.desk.node?.closest(({ isDeleted }) => isDeleted)
    const target = deleted ?? this.#subject?.closest(({ isItem }) => isItem)
    if (!target) return undefined
    const run = () => this.do([{ kind: 'delete', node: target.id, on: !deleted }])
    return { label: deleted ? 'Restore' : `Delete ${nounOf(target)}`, run }
  }

  /** Says that a doubt needs no change, or takes that back. */
  get settle(): DeskAction | undefined {
    const { desk } = this
    const { question, standing, work } = desk
    if (!question) return undefined
    const on = standing.open.has(question)
    if (!on && (!work.isSettled(question.key) || work.isSignedOff)) return undefined
    const run = () => {
      this.do([{ kind: 'settle', doubt: question.key, on }])
      desk.choose(question)
      if (on) stepQuestion(desk, 1, true)
    }
    const verdict = question.kind === 'skipped' ? 'No record here' : 'It is right'
    return { label: on ? verdict : 'Open again', run }
  }

  get takeOtherReading(): DeskAction | undefined {
    const { question } = this.desk
    const node = question && this.desk.work.nodes[question.node]
    if (!node || question.value === undefined || isAboutLines(question, node)) return undefined
    const { isReached, lackingKey, value } = question
    if (!isReached && (lackingKey === undefined || !isRecord(node.value))) return undefined
    const run = () => {
      const other = isReached ? value : { ...Object(node.value), [String(lackingKey)]: value }
      this.do(editsTo(node, other))
    }
    return { label: 'Use the other', run }
  }

  /** The chosen value, unless it is deleted, or is only the list that some lines are missing from. */
  get #subject(): AnswerNode | undefined {
    const { node, chosen } = this.desk
    const question = typeof chosen?.owner === 'object' ? chosen.owner : undefined
    if (!node || (question && isAboutLines(question, node))) return undefined
    return node.closest(({ isDeleted }) => isDeleted) ? undefined : node
  }

  /** The record goes after the last one that stands above its lines. */
  #addFromLines({ key, spans, value }: Question, list: AnswerNode): void {
    const { findings, work } = this.desk
    const madeFrom = new Map(
      findings.questions.map((each) => [work.addedFor(each.key), each.spans]),
    )
    const [span] = spans
    const before = list.members?.findLastIndex((record) => {
      const anchor = madeFrom.get(record)?.[0] ?? findings.anchorOf(record)
      return !span || (anchor !== undefined && bySourceOrder(anchor, span) < 0)
    })
    const quote = span && findings.textAt(span)
    this.editor.add({ list, at: (before ?? -1) + 1, doubt: key, quote, value })
  }
}

/** Whether a question is about a record that the answer lacks. Another reading may have it. */
export function isAboutLines({ kind, value }: Question, node: AnswerNode): boolean {
  if (kind === 'skipped') return true
  if (!node.isList || value === undefined) return false
  // `['Al', 20]` is one more row for a list of rows, and no other reading of the whole list.
  const holdsRows = (node.members ?? []).every(({ isList }) => isList)
  return !Array.isArray(value) || (holdsRows && !value.every(Array.isArray))
}

function nounOf(item: AnswerNode | undefined): string {
  return !item || item.isRecord ? 'record' : 'item'
}
