import type { Message } from '../../data/message.js'
import { SessionError } from '../../errors.js'

/** The option under which `serveChat` gives a run its hooks. Registered, since a program may load us twice. */
export const CHAT_HOOKS = /* @__PURE__ */ Symbol.for('trueshape.chatHooks')

/** What a chat needs of a run. Its input is one message, or none if it resumes. */
export interface ChatHooks {
  /** Set if the message ends the stored conversation already, as it does when its reply was stopped. */
  isStored?: boolean
  /** Given the message as the guardrails leave it. Gives the one to answer. */
  onPassed?(message: Message): Message
  /** Stands around the run's first write, which comes before any tool runs, and may refuse it. */
  firstWrite?(write: () => unknown): Promise<void>
}

/** The error of a run whose message another run has taken. */
export function alreadySent(): SessionError {
  return new SessionError(
    'already_sent',
    'Another request has taken this message, so no tool has run here and nothing is stored. Load the conversation again.',
  )
}
