import { AbortScope } from '../../abort-scope.js'
import type { AnyOptions } from '../../agent/config/options.js'
import type { AgentEvent } from '../../agent/events.js'
import { aborted, watchForAbort } from '../../agent/start-run.js'
import type { PendingCall } from '../../data/approval.js'
import type { Exchange } from './messages.js'
import type { UIChunk } from './protocol.js'

/** How long an ended reply waits for a page that was loaded while it ran. */
const LINGER_MS = 30_000

/** A conversation as its store had it at one moment. */
export interface Snapshot {
  exchanges: Exchange[]
  pending: PendingCall[]
}

/** A run that pages can join. */
export interface ChatRun {
  /** The conversation as the run found it. Its last exchange is the run's own. */
  before: Snapshot
  stream: AsyncIterable<AgentEvent> & { abort(reason?: unknown): void }
  /** Resolves if its question passes the guardrails. */
  passed?: Promise<void>
  /** Rejects with the failure that the page is to be told of. */
  done: Promise<unknown>
}

/** How a request is answered, once it has its turn: with a run, or with what is stored. */
export interface Plan {
  /** Equal for two requests that ask for the same. */
  key: string
  /** Its `signal` and `timeoutMs` end the wait too. */
  options: AnyOptions
  load(): Promise<Snapshot>
  begin(stored: Snapshot): ChatRun | UIChunk[]
}

/** The answer to a request, from the moment at which that arrives. */
export class ChatReply {
  /** Rejects if the request is refused, or fails before it has a run. */
  readonly begun: Promise<ChatRun | UIChunk[]>
  /** Never rejects. */
  readonly ended: Promise<void>
  readonly #wait = new AbortScope()
  readonly key: string
  run: ChatRun | undefined
  isWaiting: boolean
  hasEnded = false
  isStopping = false
  /** Set while a page has the conversation without this reply, and has yet to ask for it. */
  isExpected = false
  readers = 0

  constructor(plan: Plan, ahead: ChatReply[]) {
    this.key = plan.key
    this.isWaiting = ahead.length > 0
    this.begun = this.#begin(plan, ahead)
    const end = () => {
      this.hasEnded = true
    }
    this.ended = this.begun.then(() => this.run?.done).then(end, end)
  }

  stop(reason?: unknown): Promise<void> {
    this.isStopping = true
    this.#wait.abort(aborted(reason))
    this.run?.stream.abort(reason)
    return this.ended
  }

  async #begin({ options, load, begin }: Plan, ahead: ChatReply[]) {
    const wait = this.#wait
    try {
      watchForAbort(wait, options)
      await wait.race(() => Promise.all(ahead.map(({ ended }) => ended)))
      this.isWaiting = false
      const stored = await wait.race(load)
      if (wait.reason) throw wait.reason
      const begun = begin(stored)
      if (!Array.isArray(begun)) this.run = begun
      return begun
    } finally {
      wait.close()
    }
  }
}

/** The replies of this process. Those of one conversation take turns. */
export class Replies {
  readonly #queues = new Map<string, ChatReply[]>()

  /** The replies that have not ended, oldest first. */
  open(sessionId: string): ChatReply[] {
    return this.#queues.get(sessionId)?.filter(({ hasEnded }) => !hasEnded) ?? []
  }

  /** The reply that runs, or that has just ended and is expected. */
  async current(sessionId: string): Promise<ChatReply | undefined> {
    for (const reply of this.open(sessionId)) {
      await (reply.isStopping ? reply.ended : reply.begun.catch(() => {}))
      if (reply.run && !reply.hasEnded) return reply
    }
    return this.#queues.get(sessionId)?.find(({ isExpected }) => isExpected)
  }

  /** Gives the open reply to the same request, or else a new one. */
  joinOrAdd(sessionId: string, plan: Plan): ChatReply {
    const ahead = this.open(sessionId)
    const same = ahead.find(({ key, isStopping }) => key === plan.key && !isStopping)
    if (same) return same
    const reply = new ChatReply(plan, ahead)
    this.#queues.set(sessionId, [...ahead, reply])
    void this.#forgetWhenDone(sessionId, reply)
    return reply
  }

  async #forgetWhenDone(sessionId: string, reply: ChatReply): Promise<void> {
    const forget = () => {
      const rest = this.#queues.get(sessionId)?.filter((each) => each !== reply)
      if (rest?.length) this.#queues.set(sessionId, rest)
      else this.#queues.delete(sessionId)
    }
    await reply.ended
    // Only Node's timers can keep a process alive, and only they have `unref`.
    if (reply.isExpected) Object(setTimeout(forget, LINGER_MS)).unref?.()
    else forget()
  }
}
