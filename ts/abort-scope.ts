type Follower = (reason: unknown) => void

/** Many runs may share a signal, and Node warns past ten listeners, so each gets just one. */
const followersOf = new WeakMap<AbortSignal, Set<Follower>>()

/** The lifetime of a run or of one attempt. It ends promptly even if the work ignores `signal`. */
export class AbortScope {
  /** Why the scope was aborted, once it has been. */
  reason: Error | undefined
  readonly #controller = new AbortController()
  readonly #followers = new Set<Follower>()
  readonly #cleanups: (() => void)[] = []

  /** A scope with a parent is aborted with it. */
  constructor(parent?: AbortScope) {
    if (parent?.reason) this.abort(parent.reason)
    else if (parent) this.#join(parent.#followers, (reason) => this.abort(reason as Error))
  }

  get signal(): AbortSignal {
    return this.#controller.signal
  }

  /** The first reason stands. */
  abort(reason: Error): void {
    if (this.reason) return
    this.reason = reason
    for (const follower of this.#followers) follower(reason)
    this.#controller.abort(reason)
  }

  /** Tells `follower` of the abort, at once if that is past. */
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
    else this.#join(followSignal(signal), (cause) => this.abort(reason(cause)))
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

  #join(followers: Set<Follower>, follower: Follower): void {
    followers.add(follower)
    this.#cleanups.push(() => followers.delete(follower))
  }
}

function followSignal(signal: AbortSignal): Set<Follower> {
  const known = followersOf.get(signal)
  if (known) return known
  const followers = new Set<Follower>()
  followersOf.set(signal, followers)
  signal.addEventListener('abort', () => {
    for (const follower of followers) follower(signal.reason)
  })
  return followers
}
