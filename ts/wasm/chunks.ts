/** A text kept as it was split. Joining it to take a slice would cost its whole length each time. */
export class Chunks {
  readonly list: string[] = []
  /** The chunk in which the latest slice ended, and its offset. The next is seldom far away. */
  #index = 0
  #start = 0

  slice(from: number, to: number): string {
    const { list } = this
    let index = this.#index
    let start = this.#start
    while (start > from) start -= (list[--index] as string).length
    let text = ''
    for (;;) {
      const chunk = list[index] as string
      const end = start + chunk.length
      if (end > from) text += chunk.slice(Math.max(from - start, 0), to - start)
      if (end >= to) break
      start = end
      index++
    }
    this.#index = index
    this.#start = start
    return text
  }
}
