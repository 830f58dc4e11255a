import type { AgentEvent } from '../../agent/events.js'
import type { PendingCall } from '../../data/approval.js'
import type { Exchange } from './messages.js'

/** How long an ended reply waits for a page that was loaded while it ran. */
const LINGER_MS = 30_000

type Running = AsyncIterable<AgentEvent> & PromiseLike<unknown> & { abort(reason?: unknown): void }

/** A conversation as its store had it at one moment. */
export interface Snapshot {
  exchanges: Exchange[]
  pending: PendingCall[]
}

/** A run that pages can join. `before` is the conversation as the run found it, with its question. */
export class LiveReply {
  /** Never rejects: a failure is the run's last event. */
  readonly ended: Promise<void>
  hasEnded = false
  isStopping = false
  /** Set while a page has the conversation without this reply, and has yet to ask for it. */
  isExpected = false
  readers = 0

  constructor(
    /** Equal for two requests that ask for the same. */
    readonly key: string,
    readonly before: Snapshot,
    readonly stream: Running,
  ) {
    const end = () => {
      this.hasEnded = true
    }
    this.ended = Promise.resolve(stream.then(end, end))
  }

  stop(reason?: unknown): Promise<void> {
    this.isStopping = true
    this.stream.abort(reason)
    return this.ended
  }
}

/** The replies that this process is writing: one at a time in each conversation. */
export class Replies {
  readonly #latest = new Map<string, Promise<LiveReply | undefined>>()

  /** The reply that runs, or that has just ended and is expected. */
  async of(sessionId: string): Promise<LiveReply | undefined> {
    return this.#latest.get(sessionId)
  }

  /** Gives the running reply with this key. Otherwise it waits for its turn, and calls `start`. */
  async joinOrStart<Other>(
    sessionId: string,
    key: string,
    start: () => Promise<LiveReply | Other>,
  ): Promise<LiveReply | Other> {
    let seen: unknown
    while (this.#latest.has(sessionId) && this.#latest.get(sessionId) !== seen) {
      seen = this.#latest.get(sessionId)
      const reply = await this.of(sessionId)
      if (reply?.key === key && !reply.hasEnded && !reply.isStopping) return reply
      await reply?.ended
    }
    const started = start()
    const slot = started.then(
      (reply) => (reply instanceof LiveReply ? reply : undefined),
      () => undefined,
    )
    this.#latest.set(sessionId, slot)
    void this.#forgetWhenDone(sessionId, slot)
    return started
  }

  async #forgetWhenDone(sessionId: string, slot: Promise<LiveReply | undefined>): Promise<void> {
    const forget = () => this.#latest.get(sessionId) === slot && this.#latest.delete(sessionId)
    const reply = await slot
    await reply?.ended
    // Only Node's timers can keep a process alive, and only they have `unref`.
    if (reply?.isExpected) Object(setTimeout(forget, LINGER_MS)).unref?.()
    else forget()
  }
}
