import { pathText } from '../../../data/wording.js'
import type { AnswerNode } from '../work/answer-node.js'
import { byId, element, filled } from './dom.js'
import { LazyBlocks } from './lazy-blocks.js'
import { type LineFilter, type ListLine, linesOf, valueText } from './lines.js'
import type { Standing } from './standing.js'

const BLOCK_LINES = 50
/** About how high a line is in pixels, until it is drawn. */
const LINE_HEIGHT = 34

/** The list of values. It is one tab stop, which keeps the focus while its lines are drawn anew. */
export class ValuesPane {
  readonly pane = byId<HTMLElement>('values')
  lines: ListLine[] = []
  readonly #blocks: HTMLElement[] = []
  readonly #lazy: LazyBlocks
  #standing: Standing
  #chosen: number | undefined

  constructor(standing: Standing) {
    this.#standing = standing
    this.#lazy = new LazyBlocks(this.pane, {
      draw: (block, index) => {
        const first = index * BLOCK_LINES
        const lines = this.lines.slice(first, first + BLOCK_LINES)
        const made = lines.map((line, at) => this.#lineElement(line, first + at))
        filled(block, made).style.height = ''
      },
      clear: (block) => {
        block.style.height = `${block.offsetHeight}px`
        block.replaceChildren()
      },
    })
  }

  /** The chosen line's index, or -1. A record with no fields has a head and a value under one id. */
  get index(): number {
    return this.lines.findLastIndex(({ id }) => id === this.#chosen)
  }

  show(standing: Standing, filter: LineFilter): void {
    this.#standing = standing
    this.lines = linesOf(standing, filter)
    const count = Math.ceil(this.lines.length / BLOCK_LINES)
    for (const block of this.#blocks.splice(count)) block.remove()
    while (this.#blocks.length < count) {
      const block = this.pane.appendChild(element('div'))
      block.style.height = `${BLOCK_LINES * LINE_HEIGHT}px`
      this.#blocks.push(block)
    }
    this.#lazy.watch(this.#blocks)
    this.#lazy.redraw()
    this.#lazy.reach(0)
    byId('nothing').hidden = count > 0
  }

  /** Marks a value's line, and scrolls to it. Gives whether the list has it. */
  choose(id: number | undefined): boolean {
    this.#chosen = id
    this.pane.querySelector('[aria-selected=true]')?.setAttribute('aria-selected', 'false')
    this.pane.removeAttribute('aria-activedescendant')
    const { index } = this
    if (index < 0) return false
    this.#lazy.reach(Math.floor(index / BLOCK_LINES))
    const line = byId(`line-${index}`)
    line.ariaSelected = 'true'
    this.pane.setAttribute('aria-activedescendant', line.id)
    const head = this.lines.findLastIndex(({ isHead }, at) => isHead && at <= index)
    // The head says which record this is, so it comes into view too if there is room.
    document.getElementById(`line-${head}`)?.scrollIntoView({ block: 'nearest' })
    line.scrollIntoView({ block: 'nearest' })
    return true
  }

  lineAt(target: EventTarget | null): ListLine | undefined {
    const id = (target as Element).closest('[role=option]')?.id
    return id ? this.lines[Number(id.slice('line-'.length))] : undefined
  }

  drawAll(): void {
    this.#lazy.drawAll()
  }

  #lineElement({ id, node, isHead }: ListLine, index: number): HTMLElement {
    const line = !node ? this.#stray(id) : isHead ? this.#head(node) : this.#value(node)
    const next = this.lines[index + 1]
    line.classList.toggle('last', !next || next.isHead === true)
    const isChosen = id === this.#chosen && next?.id !== id
    return Object.assign(line, { id: `line-${index}`, role: 'option', ariaSelected: `${isChosen}` })
  }

  #head(record: AnswerNode): HTMLElement {
    const state = this.#standing.stateOf(record)
    const isDoubted = this.#standing.questionAbout(record) !== undefined
    const badge = state === 'added' || state === 'deleted' ? state : isDoubted && 'doubt'
    const line = element(
      'div',
      { className: `head ${state}${record.isTicked ? ' ticked' : ''}` },
      element('span', { className: 'tick', title: 'Tick (T)' }),
      element('bdi', {}, record.label() || 'Document'),
      record.isTicked && element('small', { className: 'ticked' }, 'ticked'),
      badge && element('small', { className: badge }, badge),
    )
    line.dataset.path = record.label()
    return line
  }

  #value(node: AnswerNode): HTMLElement {
    const { record, held } = node
    const state = this.#standing.stateOf(node)
    const isDoubted = this.#standing.questionAbout(node) !== undefined
    const was = state === 'changed' && element('del', {}, valueText(node.given))
    const line = element(
      'div',
      { className: `value ${state}${isDoubted ? ' doubted' : ''}` },
      element('span', { className: 'key' }, node.label(record) || 'value'),
      element('span', { className: 'held' }, element('bdi', {}, valueText(held)), was),
      this.#badge(node, isDoubted),
    )
    line.classList.toggle('ticked', record.isTicked)
    line.dataset.path = node.label()
    return line
  }

  #badge(node: AnswerNode, isDoubted: boolean): HTMLElement | false {
    const badge = (text: string, className = '') => element('small', { className }, text)
    const state = this.#standing.stateOf(node)
    const { match, spans = [] } = this.#standing.findings.evidence.get(node.id) ?? {}
    if (state === 'changed') return badge(state, state)
    if (state === 'added' || state === 'deleted') {
      return this.#standing.stateOf(node.record) !== state && badge(state, state)
    }
    if (state === 'none') return badge('no place', state)
    // A doubt about the whole record has its badge in the head.
    if (isDoubted && this.#standing.findings.questionsByNode.has(node.id)) {
      return badge('doubt', 'doubt')
    }
    if (spans.length > 1) return badge(`${spans.length} places`)
    return match === 'equivalent' && badge(match)
  }

  #stray(id: number): HTMLElement {
    const path = this.#standing.findings.evidence.get(id)?.path ?? []
    return element(
      'div',
      { className: 'value unsought' },
      element('span', { className: 'key' }, pathText(path)),
      element('span', { className: 'held' }, element('bdi', {}, '(not in the output)')),
    )
  }
}
