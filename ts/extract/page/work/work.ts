import type { Path } from '../../../data/issue.js'
import { isRecord } from '../../../options/check-options.js'
import { isSameValue } from '../../../output/values.js'
import type { ReviewChange } from '../../review.js'
import { AnswerNode } from './answer-node.js'

/** One step of a review. Browsers store these: see `app/storage.ts` before you change one. */
export type WorkEdit =
  | { kind: 'set'; node: number; value: unknown }
  /** `at` counts deleted members too. `doubt` names the skipped line that a record was made from. */
  | { kind: 'add'; node: number; at: number; key?: string; value: unknown; doubt?: string }
  | { kind: 'delete' | 'tick'; node: number; on: boolean }
  | { kind: 'settle'; doubt: string; on: boolean }
  | { kind: 'sign-off' }
  /** Goes back to the given answer. */
  | { kind: 'reset' }

type WorkUndo = () => void

/** An answer under review. Its state follows from its steps alone, so they are all that is kept. */
export class Work {
  /** Each is what one action did, and what one undo takes back. */
  readonly steps: WorkEdit[][] = []
  readonly undone: WorkEdit[][] = []
  readonly #undos: WorkUndo[][] = []
  #state: ReturnType<typeof freshState>

  constructor(readonly given: unknown) {
    this.#state = freshState(given)
  }

  get nodes(): readonly AnswerNode[] {
    return this.#state.nodes
  }

  get root(): AnswerNode {
    return this.#state.nodes[0] as AnswerNode
  }

  get isSignedOff(): boolean {
    return this.#state.isSignedOff
  }

  isSettled(doubt: string): boolean {
    return this.#state.settled.has(doubt)
  }

  /** The record that was added for a doubt. */
  addedFor(doubt: string): AnswerNode | undefined {
    return this.#state.addedFor.get(doubt)
  }

  /** The doubts that were settled in so many words, or by adding their record. */
  get settled(): string[] {
    const { settled, addedFor } = this.#state
    const added = [...addedFor].filter(([, record]) => record?.isDeleted === false)
    return [...new Set([...settled, ...added.map(([doubt]) => doubt)])]
  }

  do(step: WorkEdit[]): void {
    this.undone.length = 0
    this.#take(step)
  }

  /** Gives the step that it took back. */
  undo(): WorkEdit[] | undefined {
    const step = this.steps.pop()
    for (const undo of this.#undos.pop()?.reverse() ?? []) undo()
    if (step) this.undone.push(step)
    return step
  }

  redo(): WorkEdit[] | undefined {
    const step = this.undone.pop()
    if (step) this.#take(step)
    return step
  }

  /** What differs now, whatever steps led there. */
  changes(): ReviewChange[] {
    const changes: ReviewChange[] = []
    const visit = (node: AnswerNode, given: Path, corrected: Path): void => {
      if (node.isDeleted) {
        if (!node.isAdded) changes.push({ kind: 'deleted', path: given, from: node.given })
      } else if (node.isAdded) changes.push({ kind: 'added', path: corrected, to: node.value })
      else if (node.isChanged) {
        changes.push({ kind: 'changed', path: given, from: node.given, to: node.value })
      } else if (!node.isRewritten) {
        let index = 0
        for (const member of node.members ?? []) {
          const key = member.key ?? index
          visit(member, [...given, key], [...corrected, node.isList ? index : key])
          if (!member.isDeleted) index++
        }
      }
    }
    visit(this.root, [], [])
    return changes
  }

  #take(step: WorkEdit[]): void {
    this.#undos.push(step.flatMap((edit) => this.#apply(edit)))
    this.steps.push(step)
  }

  #apply(edit: WorkEdit): WorkUndo[] {
    const state = this.#state
    if (edit.kind === 'sign-off') return [assign(state, { isSignedOff: true })]
    if (edit.kind === 'reset') {
      this.#state = freshState(this.given)
      return [() => (this.#state = state)]
    }
    if (edit.kind === 'settle') {
      const settle = (on: boolean) => state.settled[on ? 'add' : 'delete'](edit.doubt)
      const was = state.settled.has(edit.doubt)
      settle(edit.on)
      return [() => settle(was)]
    }

    const { nodes, addedFor } = state
    const node = nodes[edit.node] as AnswerNode
    if (edit.kind === 'tick') return [assign(node, { isTicked: edit.on })]
    const count = nodes.length
    // Nobody has vouched for the answer as it is after a correction.
    const undos = [assign(state, { isSignedOff: false }), () => nodes.splice(count)]
    if (edit.kind === 'delete') undos.push(assign(node, { isDeleted: edit.on }))
    if (edit.kind === 'set') {
      undos.push(assign(node, { isRewritten: true, held: node.held, members: node.members }))
      node.hold(nodes, edit.value)
    }
    if (edit.kind === 'add') {
      const { at, key, value, doubt } = edit
      const members = node.members as AnswerNode[]
      const added = Object.assign(new AnswerNode(nodes, value, node, key), { isAdded: true })
      members.splice(at, 0, added)
      undos.push(() => members.splice(at, 1))
      if (doubt !== undefined) {
        const earlier = addedFor.get(doubt)
        addedFor.set(doubt, added)
        undos.push(() => addedFor.set(doubt, earlier))
      }
    }
    return undos
  }
}

function freshState(given: unknown) {
  const nodes: AnswerNode[] = []
  new AnswerNode(nodes, given)
  const addedFor = new Map<string, AnswerNode | undefined>()
  return { nodes, addedFor, settled: new Set<string>(), isSignedOff: false }
}

/** Sets some fields, and gives the way to set them back. */
function assign<Target extends object>(target: Target, fields: Partial<Target>): WorkUndo {
  const before = Object.keys(fields).map((key) => [key, target[key as keyof Target]])
  Object.assign(target, fields)
  return () => Object.assign(target, Object.fromEntries(before))
}

/** The edits that give a node a value, with one for each field that differs. */
export function editsTo(node: AnswerNode, value: unknown): WorkEdit[] {
  const { id, members } = node
  if (!members || node.isList || !isRecord(value)) {
    return isSameValue(node.value, value) ? [] : [{ kind: 'set', node: id, value }]
  }
  const byKey = new Map(members.map((member) => [member.key, member]))
  let end = members.length
  const edits = Object.entries(value).flatMap(([key, field]): WorkEdit[] => {
    const member = byKey.get(key)
    if (!member) return [{ kind: 'add', node: id, at: end++, key, value: field }]
    const restored: WorkEdit = { kind: 'delete', node: member.id, on: false }
    return [...(member.isDeleted ? [restored] : []), ...editsTo(member, field)]
  })
  const gone = node.keptMembers.filter(({ key }) => !Object.hasOwn(value, key as string))
  return [...edits, ...gone.map(({ id }): WorkEdit => ({ kind: 'delete', node: id, on: true }))]
}
