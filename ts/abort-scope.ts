type Follower = (reason: unknown) => void

/** Many runs may share a signal, and Node warns past ten listeners, so each signal gets just one. */
const listenerOf = new WeakMap<AbortSignal, { followers: Set<Follower>; notify(): void }>()

/** The lifetime of a run, a request or a wait. It ends promptly even if the work ignores `signal`. */
export class AbortScope {
  /** Why the scope was aborted, once it has been. */
  reason: Error | undefined
  readonly #controller = new AbortController()
  readonly #followers = new Set<Follower>()
  readonly #cleanups: (() => void)[] = []

  /** A scope with a parent is aborted with it. */
  constructor(parent?: AbortScope) {
    if (!parent) return
    const follower = (reason: unknown) => this.abort(reason as Error)
    parent.onAbort(follower)
    this.#cleanups.push(() => parent.#followers.delete(follower))
  }

  get signal(): AbortSignal {
    return this.#controller.signal
  }

  /** Does nothing if the scope is already aborted. */
  abort(reason: Error): void {
    if (this.reason) return
    this.reason = reason
    for (const follower of this.#followers) follower(reason)
    this.#controller.abort(reason)
  }

  /** Tells `follower` of the abort, at once if it has already happened. */
  onAbort(follower: (reason: Error) => void): void {
    if (this.reason) follower(this.reason)
    else this.#followers.add(follower as Follower)
  }

  abortAfter(delayMs: number, reason: () => Error): void {
    const timer = setTimeout(() => this.abort(reason()), delayMs)
    this.#cleanups.push(() => clearTimeout(timer))
  }

  abortWith(signal: AbortSignal, reason: (cause: unknown) => Error): void {
    if (signal.aborted) this.abort(reason(signal.reason))
    else this.#cleanups.push(followSignal(signal, (cause) => this.abort(reason(cause))))
  }

  /** Starts `work` unless aborted, and gives its result or the reason, whichever is first. */
  race<Result>(work: () => Result): Promise<Awaited<Result>> {
    return new Promise((resolve, reject) => {
      if (this.reason) throw this.reason
      this.#followers.add(reject)
      Promise.resolve(work()).then(resolve, reject)
    })
  }

  /** Waits, unless aborted. */
  async sleep(delayMs: number): Promise<void> {
    await this.race(
      () =>
        new Promise((wake) => {
          const timer = setTimeout(wake, delayMs)
          this.#cleanups.push(() => clearTimeout(timer))
        }),
    )
  }

  /** Lets go of timers and signals, so that nothing keeps the process or the run alive. */
  close(): void {
    for (const cleanup of this.#cleanups) cleanup()
    this.#followers.clear()
  }
}

/** Tells `follower` of the signal's abort, until the function that it returns is called. */
function followSignal(signal: AbortSignal, follower: Follower): () => void {
  const listener = listenerOf.get(signal) ?? {
    followers: new Set<Follower>(),
    notify() {
      for (const each of listener.followers) each(signal.reason)
    },
  }
  listenerOf.set(signal, listener)
  listener.followers.add(follower)
  // Adding the same function again has no effect.
  signal.addEventListener('abort', listener.notify)
  return () => {
    listener.followers.delete(follower)
    if (listener.followers.size === 0) signal.removeEventListener('abort', listener.notify)
  }
}
