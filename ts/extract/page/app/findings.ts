import { addTo } from '../../../data/lists.js'
import { pathText } from '../../../data/wording.js'
import { digestOf } from '../../checkpoint.js'
import type { Doubt } from '../../doubts.js'
import type { Evidence } from '../../find-evidence.js'
import type { SourceSpan } from '../../source.js'
import type { PageData } from '../page-data.js'
import { type AnswerNode, nodesByPath } from '../work/answer-node.js'
import { Work } from '../work/work.js'

/** One thing to decide: a doubt, or one of the lines of a `skipped` doubt. */
export interface Question extends Doubt {
  /** Stays the same on another page for this answer, whatever other doubts that has. */
  key: string
  /** The id of what its path leads to, or of the nearest thing on the way. */
  node: number
  /** Whether its whole path leads to that. */
  isReached: boolean
  /** The last step of its path, if only that leads nowhere, as for a field that was left out. */
  lackingKey: string | number | undefined
}

/** A span of the source, with the ids of the values and the questions that stand there. */
export interface Spot {
  span: SourceSpan
  owners: (number | Question)[]
}

/** What was found about the given answer, by the ids of its nodes. Corrections do not change it. */
export class PageFindings {
  readonly evidence = new Map<number, Evidence>()
  /** Evidence for values that the output lacks, as after a transform. Their ids are -1, -2 and so on. */
  readonly strays: Evidence[] = []
  readonly questions: Question[]
  readonly questionsByNode = new Map<number, Question[]>()
  /** In the source's order. */
  readonly spots: Spot[]
  /** How many nodes the given answer has. */
  readonly givenCount: number
  readonly #spots = new Map<string, Spot>()

  constructor(readonly data: PageData) {
    const { root, nodes } = new Work(data.output)
    const nodeAt = nodesByPath(root)
    this.givenCount = nodes.length
    for (const entry of data.evidence) {
      const node = nodeAt(entry.path)
      const id = node && !node.members ? node.id : -this.strays.push(entry)
      this.evidence.set(id, entry)
      for (const span of entry.spans) this.spotAt(span).owners.push(id)
    }

    const uses = new Map<string, number>()
    this.questions = data.doubts.flatMap(oneForEachLine).map((doubt) => {
      const { kind, path = [], spans, message } = doubt
      let length = path.length
      while (!nodeAt(path.slice(0, length))) length--
      const node = (nodeAt(path.slice(0, length)) as AnswerNode).id
      const reason = kind === 'failed-check' || !spans[0] ? [digestOf(message)] : []
      const name = [kind, pathText(path), ...(spans[0] ?? []), ...reason].join(' ')
      // Several missing records that have no lines point to one and the same part.
      const earlier = uses.get(name) ?? 0
      uses.set(name, earlier + 1)
      const key = earlier > 0 ? `${name} (${earlier + 1})` : name
      const lackingKey = length === path.length - 1 ? path.at(-1) : undefined
      return { ...doubt, key, node, isReached: length === path.length, lackingKey }
    })
    for (const question of this.questions) {
      if (question.kind !== 'skipped') addTo(this.questionsByNode, question.node, question)
      for (const span of question.spans.filter(hasText)) this.spotAt(span).owners.push(question)
    }
    this.spots = [...this.#spots.values()].sort((a, b) => bySourceOrder(a.span, b.span))
  }

  spotAt(span: SourceSpan): Spot {
    const key = `${span[0]} ${span[1]} ${span[2] ?? 0}`
    const spot = this.#spots.get(key) ?? { span, owners: [] }
    this.#spots.set(key, spot)
    return spot
  }

  textAt([start, end, page = 0]: SourceSpan): string {
    return this.data.pages[page]?.slice(start, end) ?? ''
  }

  /** The places of a node's values, without those of the records in it. */
  spansIn(node: AnswerNode): SourceSpan[] {
    if (!node.members) return this.evidence.get(node.id)?.spans ?? []
    return node.members.flatMap((member) => (member.isRecord ? [] : this.spansIn(member)))
  }

  /**
   * The place that best shows where a record stands. A value that many records share, or that has
   * many places, may stand in the page's heading, so one that is the record's alone comes first.
   */
  anchorOf(record: AnswerNode): SourceSpan | undefined {
    const scored: [span: SourceSpan, sharing: number][] = []
    let least = Number.POSITIVE_INFINITY
    const visit = (node: AnswerNode): void => {
      const spans = this.evidence.get(node.id)?.spans ?? []
      for (const span of spans) {
        const sharing = spans.length * this.spotAt(span).owners.length
        least = Math.min(least, sharing)
        scored.push([span, sharing])
      }
      for (const member of node.members ?? []) if (!member.isRecord) visit(member)
    }
    visit(record)
    const best = scored.filter(([, sharing]) => sharing === least).map(([span]) => span)
    return best.sort(bySourceOrder)[best.length >> 1]
  }
}

export function bySourceOrder(a: SourceSpan, b: SourceSpan): number {
  return (a[2] ?? 0) - (b[2] ?? 0) || a[0] - b[0] || a[1] - b[1]
}

export function hasText([start, end]: SourceSpan): boolean {
  return start < end
}

function oneForEachLine(doubt: Doubt): Doubt[] {
  if (doubt.kind !== 'skipped' || doubt.spans.length < 2) return [doubt]
  return doubt.spans.map((span) => ({ ...doubt, spans: [span] }))
}
