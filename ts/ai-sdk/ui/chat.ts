import type { Agent } from '../../agent/agent.js'
import { agentConfigs } from '../../agent/config/agent-configs.js'
import type { AnyOptions, StreamOptions } from '../../agent/config/options.js'
import { CHAT_HOOKS } from '../../agent/session/chat-hooks.js'
import { askStore } from '../../agent/session/store.js'
import { ON_DISCONNECT, type OnDisconnect, onCancel } from '../../agent/stream/bodies.js'
import type { EventDetails } from '../../agent/stream/to-wire-event.js'
import type { Approvals, PendingCall } from '../../data/approval.js'
import { partsOf } from '../../data/history.js'
import { AgentError, ConfigError } from '../../errors.js'
import {
  checkOptions,
  DURATION,
  FUNCTION,
  hasMethods,
  NAME,
  SIGNAL,
} from '../../options/check-options.js'
import type { StandardSchema } from '../../schema/standard.js'
import { ChunkWriter } from './chunk-writer.js'
import {
  type Exchange,
  exchangesOf,
  INCLUDE,
  isAnswered,
  replyId,
  shownExchanges,
} from './messages.js'
import type { UIChunk, UIMessage } from './protocol.js'
import { Questions, saysTheSame } from './question.js'
import { type ChatReply, type ChatRun, Replies, type Snapshot } from './replies.js'
import { type Asking, RefusedRequest, readRequest } from './request.js'
import { chunkResponse } from './response.js'
import { readAnswersAhead } from './stored-answer.js'
import { storedChunks } from './stored-reply.js'

/** The options of `serveChat`. */
export interface ChatOptions {
  /** What to show beyond text and the names of tools, as in `toEventResponse`. */
  include?: EventDetails
  /** With `continue`, a reply survives a reload, and only `stop` ends it early. The default is `abort`. */
  onDisconnect?: OnDisconnect
  /** Whether a user's file may be this address, which a provider will fetch. By default none may. */
  allowFileUrl?: (url: URL) => boolean
}

/** The options of one reply: a stream's, less those that the whole conversation must agree on. */
export type ReplyOptions<Schema extends StandardSchema | undefined, Context, Tools> = Omit<
  StreamOptions<Schema, Context, Tools>,
  'sessionId' | 'session' | 'outputSchema'
> & {
  /** Given a promise for the run's end, so that a serverless host keeps running until then. */
  waitUntil?: (ended: Promise<void>) => void
}

/** The server's side of `useChat`. Before each call, check that the user may use this `sessionId`. */
export interface ServedChat<
  Schema extends StandardSchema | undefined = undefined,
  Context = unknown,
  Tools = unknown,
> {
  /** Answers the body that `useChat` posts. It takes only the new message, or the decisions. */
  respond(
    sessionId: string,
    body: unknown,
    ...options: undefined extends Context
      ? [options?: ReplyOptions<Schema, Context, Tools>]
      : [options: ReplyOptions<Schema, Context, Tools> & { context: Context }]
  ): Promise<Response>
  /** The `messages` to open the page with. With `onDisconnect: 'continue'`, a running reply is left to `resume`. */
  messages(sessionId: string): Promise<UIMessage[]>
  /** The running reply from its start, or the status 204, for `useChat({ resume: true })`. It needs `onDisconnect: 'continue'`. */
  resume(sessionId: string): Promise<Response>
  /** Aborts the running reply and those that wait behind it, and waits until they have ended. */
  stop(sessionId: string): Promise<void>
}

const RULES = { include: INCLUDE, onDisconnect: ON_DISCONNECT, allowFileUrl: FUNCTION }

const alreadyStored = () =>
  new RefusedRequest(
    'already_sent',
    'This message is in the conversation, which only grows. Send a new one.',
  )

const notWaiting = () =>
  new RefusedRequest(
    'conversation_changed',
    'No such call waits, so this answer has changed nothing.',
  )

/**
 * Serves an agent to `useChat`. The agent's session is the history, so a browser cannot forge any of it.
 *
 * @example
 * const chat = serveChat(agent)
 * export const POST = async (request: Request) => chat.respond(userOf(request), await request.json())
 */
export function serveChat<Schema extends StandardSchema | undefined, Context, Tools>(
  typedAgent: Agent<Schema, Context, Tools>,
  options: ChatOptions = {},
): ServedChat<Schema, Context, Tools> {
  if (!hasMethods(typedAgent, 'streamApproval'))
    throw new ConfigError('serveChat() takes an Agent.')
  checkOptions(options, RULES, 'serveChat()')
  const { include = {}, onDisconnect, allowFileUrl } = options
  const agent = typedAgent as unknown as Agent
  const { session } = agent
  const outputSchema = agentConfigs.get(agent)?.outputSchema
  const replies = new Replies()
  const questions = new Questions(session)
  const resumes = onDisconnect === 'continue'

  async function load(sessionId: string): Promise<Snapshot> {
    // In this order, a call that is listed as waiting is also in the messages.
    const pending = await agent.pendingApprovals(sessionId)
    const messages = await askStore('load the conversation', () => session.load(sessionId))
    const exchanges = exchangesOf(messages)
    await readAnswers(exchanges.slice(-1))
    return { exchanges, pending }
  }

  async function readAnswers(exchanges: Exchange[]): Promise<void> {
    const messages = exchanges.flatMap(({ reply }) => reply)
    if (outputSchema) await readAnswersAhead(messages, outputSchema)
  }

  async function shown(exchanges: Exchange[], pending: PendingCall[] = []): Promise<UIMessage[]> {
    await readAnswers(exchanges)
    return shownExchanges(exchanges, { include, pending, outputSchema })
  }

  function lastReplyChunks(writer: ChunkWriter, { exchanges, pending }: Snapshot): UIChunk[] {
    return [...storedChunks(writer, exchanges.at(-1)?.reply ?? [], pending, outputSchema)]
  }

  /** Starts a run, or gives the stored reply to a message that has come before. */
  function ask(
    sessionId: string,
    stored: Snapshot,
    asking: Asking,
    run: object,
  ): ChatRun | UIChunk[] {
    const { question, regenerates } = asking
    const known = stored.exchanges.find(({ id }) => id === question.id)
    if (known && known !== stored.exchanges.at(-1)) throw alreadyStored()
    if (known && isAnswered(known)) {
      if (!regenerates && !saysTheSame(known.question, question)) throw alreadyStored()
      // To regenerate, the page has dropped the reply, so it gets that back before the refusal.
      const refusal: UIChunk = { type: 'error', errorText: alreadyStored().message }
      const chunks = lastReplyChunks(new ChunkWriter(include), stored)
      return [...chunks, regenerates ? refusal : { type: 'finish' }]
    }
    const exchange = known ?? { id: question.id, reply: [] }
    const { hooks, passed, keep } = questions.follow(
      sessionId,
      exchange,
      question,
      stored.exchanges,
    )
    const hooked = { ...run, sessionId, [CHAT_HOOKS]: hooks }
    const stream = agent.stream([question], hooked)
    const done = stream.catch(async (error) => {
      await keep(error).catch((failure) => report(failure, run))
      throw error
    })
    const exchanges = known ? stored.exchanges : [...stored.exchanges, exchange]
    return { before: { exchanges, pending: [] }, stream, passed, done }
  }

  /** Resumes the run, or gives what came of decisions that have been made before. */
  function decide(
    sessionId: string,
    stored: Snapshot,
    approvals: Approvals,
    run: object,
  ): ChatRun | UIChunk[] {
    const parts = stored.exchanges.at(-1)?.reply.flatMap(partsOf) ?? []
    const called = new Set(parts.map((part) => part.type === 'tool-call' && part.toolCallId))
    if (!Object.keys(approvals).every((id) => called.has(id))) throw notWaiting()
    const open = Object.entries(approvals).filter(([id]) => isWaiting(stored, id))
    if (open.length === 0) {
      const chunks = lastReplyChunks(new ChunkWriter(include), stored)
      return [...missedOf(chunks, stored, approvals), { type: 'finish' }]
    }
    const decided = { ...run, approvals: Object.fromEntries(open), [CHAT_HOOKS]: {} }
    const stream = agent.streamApproval({ sessionId }, decided)
    const done = stream.catch((error) => {
      throw error.code === 'suspension_used' ? notWaiting() : error
    })
    return { before: stored, stream, done }
  }

  /** A reply for a page that has none of it, or that has it up to the calls in `approvals`. */
  async function* chunksOf(reply: ChatReply, approvals?: Approvals): AsyncGenerator<UIChunk> {
    const writer = new ChunkWriter(include)
    try {
      const begun = await reply.begun
      if (Array.isArray(begun)) return yield* begun
      const { before, stream, done } = begun
      const earlier = lastReplyChunks(writer, before)
      yield* approvals ? missedOf(earlier, before, approvals) : earlier
      for await (const event of stream) {
        if (event.type === 'run.error') break
        yield* writer.write(event)
      }
      await done
    } catch (error) {
      if (error instanceof RefusedRequest) yield { type: 'error', errorText: error.message }
      else if (error instanceof AgentError) yield* writer.write({ type: 'run.error', error })
      else throw error
    }
  }

  function follow(
    reply: ChatReply,
    messageId: string | undefined,
    approvals?: Approvals,
  ): Response {
    reply.readers++
    const cancel = onCancel(onDisconnect, (reason) => --reply.readers || reply.stop(reason))
    return chunkResponse(chunksOf(reply, approvals), { messageId, cancel })
  }

  return {
    async respond(sessionId, body, ...[given = {}]) {
      checkSessionId(sessionId, 'respond')
      const { waitUntil, ...run } = given as AnyOptions &
        Pick<ReplyOptions<Schema, Context, Tools>, 'waitUntil'>
      if (['sessionId', 'session', 'outputSchema'].some((name) => name in run)) {
        throw new ConfigError(
          "respond() takes `sessionId` as its first argument, and the agent's own `session` and `outputSchema`.",
        )
      }
      const { signal, timeoutMs } = run
      checkOptions({ signal, timeoutMs }, { signal: SIGNAL, timeoutMs: DURATION }, 'respond()')
      try {
        const request = readRequest(body, allowFileUrl)
        const reply = replies.joinOrAdd(sessionId, {
          key: JSON.stringify('question' in request ? [request.question] : request.approvals),
          options: run,
          load: () => load(sessionId).catch((error) => report(error, run)),
          begin: (stored) =>
            'question' in request
              ? ask(sessionId, stored, request, run)
              : decide(sessionId, stored, request.approvals, run),
        })
        waitUntil?.(reply.ended)
        // A refusal has a status of its own, unless the headers would have to wait for it.
        if (!reply.isWaiting) await reply.begun.catch(unlessAgentError)
        return 'question' in request
          ? follow(reply, replyId(request.question))
          : follow(reply, undefined, request.approvals)
      } catch (error) {
        if (error instanceof RefusedRequest) return error.toResponse()
        throw error
      }
    },

    async messages(sessionId) {
      checkSessionId(sessionId, 'messages')
      const reply = await replies.current(sessionId)
      const before = reply?.run?.before.exchanges ?? []
      if (reply && resumes) {
        // `resume` cannot bring the question, so the page must have it from here.
        await Promise.race([reply.run?.passed, reply.ended])
        reply.isExpected = !reply.hasEnded
      }
      const running =
        reply?.hasEnded === false ? { ...(before.at(-1) as Exchange), reply: [] } : undefined
      if (running && resumes) return shown([...before.slice(0, -1), running])
      const { exchanges, pending } = await load(sessionId)
      if (running?.question && !exchanges.some(({ id }) => id === running.id)) {
        exchanges.push(running)
      }
      return shown(exchanges, pending)
    },

    async resume(sessionId) {
      checkSessionId(sessionId, 'resume')
      const reply = resumes ? await replies.current(sessionId) : undefined
      const exchange = reply?.run?.before.exchanges.at(-1)
      return reply && exchange
        ? follow(reply, replyId(exchange))
        : new Response(null, { status: 204 })
    },

    async stop(sessionId) {
      checkSessionId(sessionId, 'stop')
      await Promise.all(replies.open(sessionId).map((reply) => reply.stop()))
    },
  }
}

/** Throws a failure from outside the run, and tells `onEvent` of it, since a page gets only its code. */
function report(error: AgentError, { onEvent }: AnyOptions): never {
  // An observer's own failure must not replace it.
  ;(async () => onEvent?.({ type: 'run.error', error }))().catch(() => {})
  throw error
}

function unlessAgentError(error: unknown): void {
  if (!(error instanceof AgentError)) throw error
}

function checkSessionId(sessionId: string, method: string): void {
  checkOptions({ sessionId }, { sessionId: NAME }, `${method}()`, ['sessionId'])
}

function isWaiting({ pending }: Snapshot, id: string): boolean {
  return pending.some(({ toolCallId }) => toolCallId === id)
}

/** What a page has missed if it decides on a call that no longer waits: that call, and all after it. */
function missedOf(chunks: UIChunk[], stored: Snapshot, approvals: Approvals): UIChunk[] {
  const isSettled = (id: string) => Object.hasOwn(approvals, id) && !isWaiting(stored, id)
  const first = chunks.findIndex((chunk) => 'toolCallId' in chunk && isSettled(chunk.toolCallId))
  return first < 0 ? [] : chunks.slice(first)
}
