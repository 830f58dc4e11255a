import type { Path } from '../../../data/issue.js'
import { pathText } from '../../../data/wording.js'
import { isContainer, isSameValue } from '../../../output/values.js'

/** A value of an answer, which stays the same object while records around it come and go. */
export class AnswerNode {
  /** Its index among all nodes. Those of the given answer are in the order of its JSON. */
  readonly id: number
  /** Deleted members stay here, so that they can be shown and restored. A leaf has none. */
  members: AnswerNode[] | undefined
  /** What it was last set to. Its `members` may have changed since. */
  held: unknown
  isAdded = false
  isDeleted = false
  isTicked = false
  isRewritten = false

  /** `key` is the one that it was made with. An item that was added to a list has none. */
  constructor(
    all: AnswerNode[],
    readonly given: unknown,
    readonly parent?: AnswerNode,
    readonly key?: string | number,
  ) {
    this.id = all.push(this) - 1
    this.hold(all, given)
  }

  hold(all: AnswerNode[], value: unknown): void {
    this.held = value
    const entries = Array.isArray(value)
      ? [...value.entries()]
      : isContainer(value)
        ? Object.entries(value)
        : undefined
    this.members = entries?.map(([key, member]) => new AnswerNode(all, member, this, key))
  }

  get isList(): boolean {
    return Array.isArray(this.held)
  }

  get isItem(): boolean {
    return this.parent?.isList === true
  }

  /** Whether it can be ticked: it is a list's item with members, or the whole answer. */
  get isRecord(): boolean {
    return !this.parent || (this.isItem && this.members !== undefined)
  }

  get record(): AnswerNode {
    return this.closest((node) => node.isRecord) as AnswerNode
  }

  get keptMembers(): AnswerNode[] {
    return this.members?.filter((member) => !member.isDeleted) ?? []
  }

  /** Its JSON as corrected. */
  get value(): unknown {
    if (!this.members) return this.held
    const kept = this.keptMembers
    if (this.isList) return kept.map((item) => item.value)
    return Object.fromEntries(kept.map((member) => [member.key, member.value]))
  }

  get isChanged(): boolean {
    return this.isRewritten && !isSameValue(this.value, this.given)
  }

  /** Whether it, or anything in it, differs from the given answer. */
  get holdsChange(): boolean {
    if (this.isAdded || this.isDeleted) return this.isAdded !== this.isDeleted
    if (this.isRewritten) return this.isChanged
    return this.members?.some((member) => member.holdsChange) ?? false
  }

  /**
   * Its path, from `outer` on. Items keep the indexes that they were given, as the terminal prints
   * them, and one that was added is `rows[new]`.
   */
  label(outer?: AnswerNode): string {
    if (!this.parent || this === outer) return ''
    const start = this.parent.label(outer)
    if (this.key === undefined) return `${start}[new]`
    return pathText(start ? [start, this.key] : [this.key])
  }

  /** The nearest of itself and its holders that passes a test. */
  closest(test: (node: AnswerNode) => boolean): AnswerNode | undefined {
    return test(this) ? this : this.parent?.closest(test)
  }

  /** What a path of the corrected value leads to. */
  find(path: Readonly<Path>): AnswerNode | undefined {
    return path.reduce<AnswerNode | undefined>((node, key) => node?.member(key), this)
  }

  member(key: string | number): AnswerNode | undefined {
    const kept = this.keptMembers
    return this.isList && typeof key === 'number'
      ? kept[key]
      : kept.find((each) => each.key === key)
  }

  /** Calls `visit` for itself and all that it still holds, with each one's corrected path. */
  visitKept(visit: (node: AnswerNode, path: Path) => void, path: Path = []): void {
    visit(this, path)
    for (const [index, member] of this.keptMembers.entries()) {
      member.visitKept(visit, [...path, this.isList ? index : (member.key as string)])
    }
  }
}

/** Looks up many paths of a value as it is now, each in constant time. */
export function nodesByPath(root: AnswerNode): (path: Path) => AnswerNode | undefined {
  const nodes = new Map<string, AnswerNode>()
  root.visitKept((node, path) => nodes.set(JSON.stringify(path), node))
  return (path) => nodes.get(JSON.stringify(path))
}
