import type { SourceSpan } from '../../source.js'
import type { AnswerNode } from '../work/answer-node.js'
import type { Work } from '../work/work.js'
import { byId } from './dom.js'
import { hasText, PageFindings, type Question, type Spot } from './findings.js'
import { type LineFilter, NO_FILTER } from './lines.js'
import { showSummary } from './report.js'
import type { Tone } from './sheets.js'
import { SourcePane } from './source-pane.js'
import { contentsOf, hasHead, Standing } from './standing.js'
import type { KeptWork } from './storage.js'
import { ValuesPane } from './values-pane.js'

/** A value by its id, or a question, and which of its places is shown. */
interface Chosen {
  owner: number | Question
  place: number
}

const MAX_QUOTE_LENGTH = 200

/** The two panes, and what is chosen in them. */
export class Desk {
  readonly findings: PageFindings
  readonly source: SourcePane
  readonly values: ValuesPane
  standing: Standing
  chosen: Chosen | undefined
  /** Called when the work or the choice has changed, before the panes scroll. */
  onChange = () => {}
  readonly #search = byId<HTMLInputElement>('search')
  readonly #show = byId<HTMLSelectElement>('show')

  constructor(readonly kept: KeptWork) {
    this.findings = new PageFindings(kept.data)
    this.standing = new Standing(kept.work, this.findings)
    this.source = new SourcePane(this.findings)
    this.values = new ValuesPane(this.standing)
  }

  get work(): Work {
    return this.kept.work
  }

  /** The chosen value, or what the chosen question is about. */
  get node(): AnswerNode | undefined {
    const owner = this.chosen?.owner
    if (owner === undefined) return undefined
    const node = this.work.nodes[typeof owner === 'number' ? owner : owner.node]
    // What a correction has replaced as a whole is no longer in the answer.
    const lost = node?.closest((each) => each.parent?.members?.includes(each) === false)
    return lost ? lost.parent : node
  }

  /** The chosen question, or the open one about the chosen value. */
  get question(): Question | undefined {
    const { chosen, node } = this
    if (typeof chosen?.owner === 'object') return chosen.owner
    return node && this.standing.questionAbout(node)
  }

  get filter(): LineFilter {
    return { words: this.#search.value, show: this.#show.value }
  }

  /** The places of what is chosen. A doubt that names none leads to those of its value. */
  get places(): SourceSpan[] {
    const owner = this.chosen?.owner
    if (typeof owner === 'number') return this.findings.evidence.get(owner)?.spans ?? []
    if (owner?.spans.length) return owner.spans.filter(hasText)
    return owner ? (this.findings.evidence.get(owner.node)?.spans ?? []) : []
  }

  /** Shows the work as it is now. */
  refresh(): void {
    this.standing = new Standing(this.work, this.findings)
    this.values.show(this.standing, this.filter)
    showSummary(this.standing)
    const { warning } = this.kept
    Object.assign(byId('warning'), { textContent: warning, hidden: warning === '' })
    this.#showChosen()
    this.values.choose(this.#lineId())
  }

  /** Chooses a value or a question, and shows it in both panes. */
  choose(owner: Chosen['owner'], place = 0, { scroll = true } = {}): void {
    const chosen = { owner, place }
    this.chosen = chosen
    const { places } = this
    chosen.place = (place + places.length) % places.length || 0
    this.#showChosen()
    const id = this.#lineId()
    if (!this.values.choose(id) && id !== undefined) {
      this.#search.value = NO_FILTER.words
      this.#show.value = NO_FILTER.show
      this.refresh()
    }
    if (scroll) this.source.reveal(places[chosen.place] ?? this.#whereToLook())
  }

  /** Chooses what stands at some spots. Where that is several things, each call gives the next. */
  chooseAt(spots: Spot[], how?: { scroll: boolean }): void {
    const all = spots.flatMap((spot) => spot.owners.map((owner) => ({ owner, spot })))
    // A doubt may cover a whole line, and a click on a value in it means the value.
    all.sort((a, b) => Number(typeof a.owner === 'object') - Number(typeof b.owner === 'object'))
    const next =
      all[(all.findLastIndex(({ owner }) => owner === this.chosen?.owner) + 1) % all.length]
    if (!next) return
    this.chosen = { owner: next.owner, place: 0 }
    const place = this.places.findIndex((span) => this.findings.spotAt(span) === next.spot)
    this.choose(next.owner, place, how)
  }

  /** The line that stands for what is chosen. Skipped lines, and a list of records, have none. */
  #lineId(): number | undefined {
    const { chosen, node } = this
    if (typeof chosen?.owner === 'number' && chosen.owner < 0) return chosen.owner
    if (!node) return undefined
    if (!node.members?.length) return node.id
    if (!node.parent)
      return typeof chosen?.owner === 'number' && hasHead(node) ? node.id : undefined
    return node.isRecord ? node.id : contentsOf(node).values[0]?.id
  }

  /** For something with no place: its record's lines, else those of the nearest record that has any. */
  #whereToLook(): SourceSpan | undefined {
    const owner = this.chosen?.owner
    if (typeof owner === 'object' && owner.spans[0]) return owner.spans[0]
    const record = this.node?.record
    if (!record) return undefined
    const madeFrom = this.findings.questions.find(({ key }) => this.work.addedFor(key) === record)
    if (madeFrom?.spans[0]) return madeFrom.spans[0]
    const records = record.parent?.members ?? [record]
    const at = records.indexOf(record)
    for (let distance = 0; distance < records.length; distance++) {
      const near = [records[at - distance], records[at + distance]]
      const anchor = near.map((each) => each && this.findings.anchorOf(each)).find(Boolean)
      if (anchor) return anchor
    }
    return undefined
  }

  #showChosen(): void {
    const { findings, places, node, chosen, standing } = this
    const current = places[chosen?.place ?? 0]
    const tones = new Map<Spot, Tone>()
    const light = (spans: SourceSpan[], tone: Tone) => {
      for (const span of spans) tones.set(findings.spotAt(span), tone)
    }
    const isOfRecord = typeof chosen?.owner === 'number' || (node?.parent && !node.isList)
    if (node && isOfRecord) light(findings.spansIn(node.record), 'sibling')
    // Beside a doubt's lines, this shows where its value was taken from.
    if (node && !node.members) light(findings.spansIn(node), 'other')
    light(places, 'other')
    light(current ? [current] : [], 'current')
    const isOpen = (owner: Chosen['owner']) => standing.open.has(owner as Question)
    this.source.paint(
      (spot) => tones.get(spot) ?? (spot.owners.some(isOpen) ? 'doubted' : 'placed'),
    )

    const isMissing = node && typeof chosen?.owner === 'number' && standing.stateOf(node) === 'none'
    byId('status').className = isMissing ? 'missing' : ''
    byId('status').textContent = isMissing
      ? 'This value has no place in the source.'
      : this.#status()
    byId('next-place').hidden = places.length < 2
    this.onChange()
  }

  #status(): string {
    const { chosen, places } = this
    if (!chosen) return 'Choose a value to see its place.'
    const current = places[chosen.place]
    if (current) {
      const count = places.length > 1 ? `${chosen.place + 1} of ${places.length}: ` : ''
      return `${count}“${this.findings.textAt(current).slice(0, MAX_QUOTE_LENGTH)}”`
    }
    if (typeof chosen.owner === 'number') return ''
    const page = chosen.owner.spans[0]?.[2]
    return page === undefined ? 'This doubt is about no one place.' : `Page ${page + 1}`
  }
}
