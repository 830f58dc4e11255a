import { addTo } from '../../../data/lists.js'
import type { SourceSpan } from '../../source.js'
import { byId, element, filled } from './dom.js'
import type { PageFindings, Spot } from './findings.js'
import { LazyBlocks } from './lazy-blocks.js'
import { pageSheets } from './page-sheets.js'
import { directionOf, type Marker, type Sheet, TONES, type Tone } from './sheets.js'
import { hasColumns, textSheets } from './text-sheets.js'

/** A page is at least this many pixels wide at first, since a phone's width is too small to read. */
const READABLE_WIDTH = 680
const ZOOM_STEP = 1.3

/** The pixels of the pane's width that stay free beside a span. */
const SIDE_ROOM = 40

/** The source, as a document's pages or as text, with a mark on each spot. */
export class SourcePane {
  readonly pane = byId<HTMLElement>('source')
  readonly #sheets: Sheet[] = []
  /** For each page, the index of its first sheet. */
  readonly #firstSheets: number[] = []
  readonly #spotsByMark = new WeakMap<Element, Spot[]>()
  readonly #lazy: LazyBlocks
  #toneOf: (spot: Spot) => Tone = () => 'placed'
  #shown: SourceSpan | undefined
  #zoom = 1
  /** Whether the person has chosen the zoom or the wrapping, which is then left alone. */
  #isViewChosen = false

  constructor(readonly findings: PageFindings) {
    this.#layOut()
    const spotsBySheet = new Map<number, Spot[]>()
    for (const spot of findings.spots) {
      const [start, end, page] = spot.span
      const last = this.#sheetAt(end - 1, page)
      for (let at = this.#sheetAt(start, page); at <= last; at++) addTo(spotsBySheet, at, spot)
    }
    const marker: Marker = (mark, spots) => {
      const tones = spots.map(this.#toneOf)
      mark.setAttribute('class', TONES.findLast((tone) => tones.includes(tone)) as Tone)
      this.#spotsByMark.set(mark, spots)
      return mark
    }
    this.#lazy = new LazyBlocks(this.pane, {
      draw: (_, index) => this.#sheets[index]?.draw(spotsBySheet.get(index) ?? [], marker),
      clear: (_, index) => this.#sheets[index]?.clear(),
    })
    this.#lazy.watch(this.#sheets.map((sheet) => sheet.element))
    this.#lazy.reach(0)

    const choose = (step: number) => () => {
      this.#isViewChosen = true
      this.#zoomTo(this.#zoom * step)
      this.reveal(this.#shown)
    }
    byId('wrap').onchange = choose(1)
    byId('zoom-in').onclick = choose(ZOOM_STEP)
    byId('zoom-out').onclick = choose(1 / ZOOM_STEP)
    this.#zoomTo(READABLE_WIDTH / (this.pane.clientWidth || READABLE_WIDTH))
  }

  paint(toneOf: (spot: Spot) => Tone): void {
    this.#toneOf = toneOf
    this.#lazy.redraw()
  }

  /** Scrolls to a span. The pane stays still while that is well in view, so the eye can follow a row. */
  reveal(span: SourceSpan | undefined): void {
    this.#shown = span
    if (!span) return
    const index = this.#sheetAt(span[0], span[2])
    this.#lazy.reach(index)
    const sheet = this.#sheets[index]?.element as HTMLElement
    const spot = this.findings.spotAt(span)
    const marks = marksIn(sheet).filter((each) => this.#spotsByMark.get(each)?.includes(spot))
    if (!this.#isViewChosen) this.#fit(marks, sheet)
    const [mark] = marks
    const { pane } = this
    const view = pane.getBoundingClientRect()
    const box = mark?.getClientRects()[0] ?? sheet.getBoundingClientRect()
    const margin = view.height / 6
    if (box.top < view.top + margin || box.bottom > view.bottom - margin) {
      pane.scrollTop += box.top - view.top - view.height * 0.4
    }
    // Of lines that are too wide together, the first is shown.
    const all = extentOf(marks)
    const { left, right, width } = all.width < pane.clientWidth ? all : box
    if (mark && (left < view.left + 16 || right > view.right - 24)) {
      const room = Math.max(16, (view.width - width) / 2)
      pane.scrollLeft += pane.dir === 'rtl' ? right - view.right + room : left - view.left - room
    }
  }

  spotsAt({ clientX, clientY }: MouseEvent): Spot[] {
    const marks = document.elementsFromPoint(clientX, clientY)
    return [...new Set(marks.flatMap((mark) => this.#spotsByMark.get(mark) ?? []))]
  }

  /** The spots that are in view, from the top. */
  visibleSpots(): Spot[] {
    const view = this.pane.getBoundingClientRect()
    return marksIn(this.pane).flatMap((mark) => {
      const { top, bottom } = mark.getBoundingClientRect()
      return bottom > view.top && top < view.bottom ? (this.#spotsByMark.get(mark) ?? []) : []
    })
  }

  /** Draws all of the source, or goes back to drawing what is near. */
  setWhole(isWhole: boolean): void {
    if (isWhole) this.#lazy.drawAll()
    else this.#lazy.watch()
  }

  #layOut(): void {
    const { pages, layouts, isPaged } = this.findings.data
    const drawn = layouts && pageSheets(pages, layouts)
    const parts = pages.flatMap((text, page) => {
      const sheets = drawn?.slice(page, page + 1) ?? textSheets(text, page)
      this.#firstSheets.push(this.#sheets.length)
      this.#sheets.push(...sheets)
      const look = drawn ? {} : { className: 'text', dir: directionOf(text) }
      const body = element('div', look, ...sheets.map((sheet) => sheet.element))
      return [isPaged && element('h3', { dir: 'ltr' }, `Page ${page + 1}`), body]
    })
    this.pane.append(filled(element('div', { className: drawn ? 'pages' : 'texts' }), parts))
    this.pane.dir = directionOf(pages.join(''))
    byId(drawn ? 'wrapping' : 'zooming').hidden = true
    byId<HTMLInputElement>('wrap').checked = !drawn && !hasColumns(pages)
  }

  #sheetAt(offset: number, page = 0): number {
    let index = this.#firstSheets[page] ?? 0
    const end = this.#firstSheets[page + 1] ?? this.#sheets.length
    while (index + 1 < end && (this.#sheets[index] as Sheet).span[1] <= offset) index++
    return index
  }

  /** Zooms out or wraps until these marks fit across the pane, as a whole row on a phone does not. */
  #fit(marks: Element[], sheet: HTMLElement): void {
    const share = (this.pane.clientWidth - SIDE_ROOM) / extentOf(marks).width
    if (!(share > 0 && share < 1)) return
    if (!this.findings.data.layouts) byId<HTMLInputElement>('wrap').checked = true
    else this.#zoomTo(this.#zoom - ((1 - share) * sheet.clientWidth) / this.pane.clientWidth)
  }

  #zoomTo(zoom: number): void {
    const { pane } = this
    const share = pane.scrollTop / pane.scrollHeight
    this.#zoom = Math.min(Math.max(zoom, 1), 8)
    pane.style.setProperty('--zoom', String(this.#zoom))
    pane.scrollTop = share * pane.scrollHeight
  }
}

function extentOf(marks: Element[]): { left: number; right: number; width: number } {
  const boxes = marks.map((mark) => mark.getBoundingClientRect())
  const left = Math.min(...boxes.map((box) => box.left))
  const right = Math.max(...boxes.map((box) => box.right))
  return { left, right, width: right - left }
}

function marksIn(parent: Element): Element[] {
  return [...parent.querySelectorAll('mark, rect')]
}
