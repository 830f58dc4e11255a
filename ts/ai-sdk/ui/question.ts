// A user's message may reach several servers, or one several times. It is stored once and answered once.
import { reserveId } from '../../agent/approval/claim.js'
import { alreadySent, type ChatHooks } from '../../agent/session/chat-hooks.js'
import { note } from '../../agent/session/notes.js'
import { askStore, keepsPauses } from '../../agent/session/store.js'
import type { Message } from '../../data/message.js'
import type { SessionStore } from '../../data/session.js'
import { type AgentError, type ErrorCode, type ProviderError, SessionError } from '../../errors.js'
import { type Exchange, isAnswered } from './messages.js'

export function saysTheSame(stored: Message | undefined, posted: Message): boolean {
  return JSON.stringify(stored?.content) === JSON.stringify(posted.content)
}

const REFUSALS: ErrorCode[] = [
  'guardrail_blocked',
  'refusal',
  'bad_request',
  'context_overflow',
  'exchange_too_large',
]

/** Whether the question itself may be the cause. If it were stored, every later run would fail too. */
function mayBlame(failure: AgentError): boolean {
  const isOverRate = failure.code === 'rate_limited' && !(failure as ProviderError).retryable
  return isOverRate || REFUSALS.includes(failure.code)
}

/** Follows the questions of one chat from their guardrails to the store. */
export class Questions {
  /** Claims that this process won for a write that then failed. A retry may use them. */
  readonly #unspent = new Set<string>()

  constructor(private readonly session: SessionStore) {}

  /** `exchange` gets its `question` once that has passed. If it has one already, that one is stored. */
  follow(sessionId: string, exchange: Exchange, posted: Message, before: Exchange[]) {
    const stored = exchange.question
    const isStored = stored !== undefined
    let hasWritten = false
    let pass: () => void
    const passed = new Promise<void>((resolve) => {
      pass = resolve
    })
    const firstWrite = (write: () => unknown) => {
      hasWritten = true
      return this.#writeOnce(sessionId, `${isStored ? 'ui-reply' : 'ui'}:${exchange.id}`, write)
    }
    const hooks: ChatHooks = {
      isStored,
      firstWrite,
      onPassed(question) {
        // A page has the message as it was typed, or after a reload as it was stored.
        if (stored && !saysTheSame(stored, question) && !saysTheSame(stored, posted))
          throw alreadySent()
        exchange.question ??= question
        pass()
        return exchange.question
      },
    }
    /** A page goes on showing a question whose reply failed or was stopped, so the next run must see it. */
    const keep = async (failure: AgentError) => {
      const { question } = exchange
      if (!question || hasWritten || failure instanceof SessionError) return
      if (mayBlame(failure)) return this.#setAsideUnanswered(sessionId, before)
      if (isStored) return
      const append = () => this.session.append(sessionId, [question])
      await askStore('save the message', () => firstWrite(append))
    }
    return { hooks, passed, keep }
  }

  /** No model has taken these yet, so the refusal may be for any of them. */
  async #setAsideUnanswered(sessionId: string, exchanges: Exchange[]): Promise<void> {
    const unanswered = exchanges.slice(exchanges.map(isAnswered).lastIndexOf(true) + 1)
    if (unanswered.length === 0) return
    const content = [note('set-aside', { ids: unanswered.map(({ id }) => id) })]
    const message: Message = { role: 'assistant', content }
    await askStore('set a refused message aside', () => this.session.append(sessionId, [message]))
  }

  async #writeOnce(sessionId: string, claim: string, write: () => unknown): Promise<void> {
    const key = JSON.stringify([sessionId, claim])
    const isOurs = this.#unspent.delete(key) || !keepsPauses(this.session)
    if (!isOurs && !(await reserveId(this.session, sessionId, claim))) throw alreadySent()
    try {
      await write()
    } catch (error) {
      if (keepsPauses(this.session)) this.#unspent.add(key)
      throw error
    }
  }
}
