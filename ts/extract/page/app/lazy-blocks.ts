/** How blocks get and lose their content. One that is cleared keeps its height. */
export interface BlockPainter {
  draw(block: HTMLElement, index: number): void
  clear(block: HTMLElement, index: number): void
}

/** Keeps only the blocks near a pane's visible part drawn, so that its length costs no time. */
export class LazyBlocks {
  #blocks: readonly HTMLElement[] = []
  #indexes = new Map<Element, number>()
  readonly #drawn = new Set<number>()
  readonly #observer: IntersectionObserver

  constructor(
    pane: HTMLElement,
    readonly painter: BlockPainter,
  ) {
    const onCrossing = (entries: IntersectionObserverEntry[]) => {
      for (const { target, isIntersecting } of entries) {
        const index = this.#indexes.get(target)
        if (index === undefined) continue
        if (isIntersecting) this.#draw(index)
        else if (this.#drawn.delete(index)) painter.clear(target as HTMLElement, index)
      }
    }
    this.#observer = new IntersectionObserver(onCrossing, { root: pane, rootMargin: '1500px' })
  }

  /** Takes these blocks in place of the last, and clears those that are far away. */
  watch(blocks = this.#blocks): void {
    this.#blocks = blocks
    this.#indexes = new Map(blocks.map((block, index) => [block, index]))
    for (const index of this.#drawn) if (index >= blocks.length) this.#drawn.delete(index)
    this.#observer.disconnect()
    for (const block of blocks) this.#observer.observe(block)
  }

  /** Draws a block before it is scrolled to, with its neighbours, whose heights would move it. */
  reach(index: number): void {
    for (const near of [index - 1, index, index + 1]) this.#draw(near)
  }

  redraw(): void {
    for (const index of this.#drawn) this.painter.draw(this.#blocks[index] as HTMLElement, index)
  }

  /** Draws every block, until the next `watch`. */
  drawAll(): void {
    this.#observer.disconnect()
    this.#indexes.clear()
    for (const index of this.#blocks.keys()) this.#draw(index)
  }

  #draw(index: number): void {
    const block = this.#blocks[index]
    if (!block || this.#drawn.has(index)) return
    this.#drawn.add(index)
    this.painter.draw(block, index)
  }
}
