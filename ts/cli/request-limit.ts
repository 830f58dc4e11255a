import { type ModelRequest, type ModelResponse, type Provider, ProviderError } from 'trueshape'
import { AbortScope } from '../abort-scope.js'
import { FINAL_CODES } from '../data/final-codes.js'

/** The pause after a rate limit that names none. It doubles, up to the usual span of a limit. */
const FIRST_PAUSE_MS = 1000
const LONGEST_PAUSE_MS = 60_000

/** A longer delay overflows a timer. */
const LONGEST_TIMER_MS = 2 ** 31 - 1

/** What a job allows itself. */
export interface Allowance {
  /** How many requests are open at once. */
  concurrency: number
  /** How many begin in a minute. They are spread evenly, as servers often count by the second. */
  perMinute?: number | undefined
  /** How long a request may take once it is sent. An agent's own limit would count its wait too. */
  timeoutMs?: number | undefined
  /** How long one request may be held up by rate limits. */
  maxWaitMs: number
  onPause?: (delayMs: number) => void
}

/** One limit for all of a job's requests to a server. A rate limit pauses them all. */
export class RequestLimit {
  /** Whether the server has answered any request. */
  hasAnswered = false
  readonly #limits: Allowance
  /** Aborted when no further request may be sent. Those under way are paid for, and finish. */
  readonly #open = new AbortScope()
  readonly #queue: (() => void)[] = []
  #running = 0
  #nextStartAt = 0
  #pausedAt = Number.NEGATIVE_INFINITY
  #pauseMs = FIRST_PAUSE_MS

  constructor(limits: Allowance) {
    this.#limits = limits
  }

  /** Why no further request is sent, such as a wrong key. */
  get closedBy(): Error | undefined {
    return this.#open.reason
  }

  /** Fails every request that has not been sent, now and later. */
  close(reason: Error): void {
    this.#open.abort(reason)
  }

  /** The same model, with its requests under this limit. */
  around(model: Provider): Provider {
    return { ...model, generate: (request) => this.#inSlot(() => this.#send(model, request)) }
  }

  async #inSlot<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#running < this.#limits.concurrency) this.#running++
    else await new Promise<void>((resolve) => this.#queue.push(resolve))
    try {
      return await work()
    } finally {
      const next = this.#queue.shift()
      if (next) next()
      else this.#running--
    }
  }

  async #send(model: Provider, request: ModelRequest): Promise<ModelResponse> {
    let deadline: number | undefined
    while (true) {
      const sentAt = await this.#turn(request.signal)
      try {
        const response = await this.#inTime(model, request)
        this.hasAnswered = true
        if (sentAt > this.#pausedAt) this.#pauseMs = FIRST_PAUSE_MS
        return response
      } catch (error) {
        if (!(error instanceof ProviderError)) throw error
        if (FINAL_CODES.includes(error.code)) this.close(error)
        if (error.code !== 'rate_limited' || !error.retryable) throw error
        deadline ??= performance.now() + this.#limits.maxWaitMs
        this.#pause(error, sentAt, deadline)
      }
    }
  }

  /** Waits until a request may begin, and gives that time. */
  async #turn(signal: AbortSignal | undefined): Promise<number> {
    const waiting = new AbortScope(this.#open)
    if (signal) waiting.abortWith(signal, (cause) => cause as Error)
    try {
      while (performance.now() < this.#nextStartAt) {
        await waiting.sleep(Math.min(this.#nextStartAt - performance.now(), LONGEST_TIMER_MS))
      }
      if (waiting.reason) throw waiting.reason
      const now = performance.now()
      this.#nextStartAt = now + 60_000 / (this.#limits.perMinute ?? Number.POSITIVE_INFINITY)
      return now
    } finally {
      waiting.close()
    }
  }

  async #inTime(model: Provider, request: ModelRequest): Promise<ModelResponse> {
    const { timeoutMs } = this.#limits
    if (timeoutMs === undefined) return model.generate(request)
    const call = new AbortScope()
    if (request.signal) call.abortWith(request.signal, (cause) => cause as Error)
    call.abortAfter(Math.min(timeoutMs, LONGEST_TIMER_MS), () => {
      const message = `The call to ${model.name} took longer than ${timeoutMs / 1000} s. Raise --timeout, or use a faster model.`
      return new ProviderError('call_timeout', message, { provider: model.name, retryable: true })
    })
    try {
      return await call.race(() => model.generate({ ...request, signal: call.signal }))
    } finally {
      call.close()
    }
  }

  #pause(error: ProviderError, sentAt: number, deadline: number): void {
    const now = performance.now()
    // Requests that were under way together meet the same limit, which counts once.
    const isNew = sentAt > this.#pausedAt
    const delayMs = error.retryAfterMs || (isNew ? this.#pauseMs : 0)
    if (now + delayMs > deadline) {
      const message = `The rate limit lasts longer than the ${this.#limits.maxWaitMs / 1000} s of --max-wait. ${error.message}`
      const { provider, status } = error
      const details = { provider, retryable: false, cause: error, ...(status && { status }) }
      this.close(new ProviderError('rate_limited', message, details))
      return
    }
    this.#nextStartAt = Math.max(this.#nextStartAt, now + delayMs)
    if (!isNew) return
    this.#pausedAt = now
    this.#pauseMs = Math.min(this.#pauseMs * 2, LONGEST_PAUSE_MS)
    this.#limits.onPause?.(delayMs)
  }
}
