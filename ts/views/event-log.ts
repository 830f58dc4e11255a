/**
 * The events of one run, for any number of readers. Each reader keeps only its place, so one that
 * is slow, late or gone costs nothing and holds nobody up.
 */
export class EventLog<Event> {
  readonly #events: Event[] = []
  #end: { error?: unknown } | undefined
  #waiting: (() => void)[] = []

  push(event: Event): void {
    this.#events.push(event)
    this.#wake()
  }

  /** Ends when the run does. After a failure, readers throw once they have read the rest. */
  endWith(result: Promise<unknown>): void {
    const end = (failure: { error?: unknown }) => {
      this.#end = failure
      this.#wake()
    }
    // This also handles the rejection of a stream that nobody awaits.
    result.then(
      () => end({}),
      (error) => end({ error }),
    )
  }

  /** Every event from the first, in batches of all that has come since the reader last asked. */
  async *batches(): AsyncGenerator<Event[], void, undefined> {
    for (let next = 0; ; ) {
      if (next < this.#events.length) {
        const batch = this.#events.slice(next)
        next += batch.length
        yield batch
      } else if (!this.#end) await new Promise<void>((wake) => this.#waiting.push(wake))
      else if ('error' in this.#end) throw this.#end.error
      else return
    }
  }

  #wake(): void {
    for (const wake of this.#waiting.splice(0)) wake()
  }
}
