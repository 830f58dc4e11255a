import type { Agent } from '../../agent/agent.js'
import { reserveId } from '../../agent/approval/claim.js'
import { agentConfigs } from '../../agent/config/agent-configs.js'
import type { StreamOptions } from '../../agent/config/options.js'
import { askStore, keepsPauses } from '../../agent/session/store.js'
import { ON_DISCONNECT, type OnDisconnect, onCancel } from '../../agent/stream/bodies.js'
import type { EventDetails } from '../../agent/stream/to-wire-event.js'
import type { Approvals } from '../../data/approval.js'
import { partsOf } from '../../data/history.js'
import { ConfigError } from '../../errors.js'
import { checkOptions, FUNCTION, hasMethods, NAME } from '../../options/check-options.js'
import type { StandardSchema } from '../../schema/standard.js'
import { ChunkWriter } from './chunk-writer.js'
import { type Exchange, exchangesOf, INCLUDE, replyId, shownExchanges } from './messages.js'
import type { UIChunk, UIMessage } from './protocol.js'
import { LiveReply, Replies, type Snapshot } from './replies.js'
import { type Asking, RefusedRequest, readRequest } from './request.js'
import { chunkResponse, liveChunks } from './response.js'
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
  /** The `messages` to open the page with. A reply that is still running is left to `resume`. */
  messages(sessionId: string): Promise<UIMessage[]>
  /** The running reply from its start, or the status 204. It answers `useChat({ resume: true })`. */
  resume(sessionId: string): Promise<Response>
  /** Aborts the running reply, and waits until it has ended. */
  stop(sessionId: string): Promise<void>
}

const RULES = { include: INCLUDE, onDisconnect: ON_DISCONNECT, allowFileUrl: FUNCTION }

const ALREADY_ANSWERED = 'This message is in the conversation, which only grows. Send a new one.'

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

  async function load(sessionId: string): Promise<Snapshot> {
    // In this order, a call that is listed as waiting is also in the messages.
    const pending = await agent.pendingApprovals(sessionId)
    const messages = await askStore('load the conversation', () => session.load(sessionId))
    return { exchanges: exchangesOf(messages), pending }
  }

  function lastReplyChunks(writer: ChunkWriter, { exchanges, pending }: Snapshot): UIChunk[] {
    return [...storedChunks(writer, exchanges.at(-1)?.reply ?? [], pending, outputSchema)]
  }

  /** Starts a run, or gives the stored reply to a message that has come before. */
  async function ask(sessionId: string, { question, again }: Asking, key: string, run: object) {
    const stored = await load(sessionId)
    const { id, content } = question
    const known = stored.exchanges.find((exchange) => exchange.id === id)
    if (known) {
      const isSame = JSON.stringify(known.question?.content) === JSON.stringify(content)
      if (known !== stored.exchanges.at(-1) || (again === 'edit-or-retry' && !isSame)) {
        throw new RefusedRequest('already_sent', ALREADY_ANSWERED)
      }
      // To regenerate, the page has dropped the reply, so it gets that back before the refusal.
      const errorText = new RefusedRequest('already_sent', ALREADY_ANSWERED).message
      const end: UIChunk =
        again === 'regenerate' ? { type: 'error', errorText } : { type: 'finish' }
      const chunks = [...lastReplyChunks(new ChunkWriter(include), stored), end]
      return chunkResponse(chunks, { messageId: replyId(known) })
    }
    // Another process may have this same request, and have stored nothing of it yet.
    if (!again && keepsPauses(session) && !(await reserveId(session, sessionId, `ui:${id}`))) {
      const why = 'This message came before. If its reply failed, ask again with regenerate().'
      throw new RefusedRequest('already_sent', why)
    }
    const exchanges = [...stored.exchanges, { id, question, reply: [] }]
    const stream = agent.stream([question], { ...run, sessionId })
    return new LiveReply(key, { exchanges, pending: [] }, stream)
  }

  /** Resumes the run, or gives what came of decisions that have been made before. */
  async function decide(sessionId: string, approvals: Approvals, key: string, run: object) {
    const stored = await load(sessionId)
    const parts = stored.exchanges.at(-1)?.reply.flatMap(partsOf) ?? []
    const called = new Set(parts.map((part) => part.type === 'tool-call' && part.toolCallId))
    if (!Object.keys(approvals).every((id) => called.has(id))) {
      throw new RefusedRequest('conversation_changed', 'No such call waits, and nothing has run.')
    }
    const open = Object.entries(approvals).filter(([id]) => isWaiting(stored, id))
    if (open.length === 0) {
      const chunks = lastReplyChunks(new ChunkWriter(include), stored)
      return chunkResponse([...missedOf(chunks, stored, approvals), { type: 'finish' }], {})
    }
    const decided = { ...run, approvals: Object.fromEntries(open) }
    return new LiveReply(key, stored, agent.streamApproval({ sessionId }, decided))
  }

  /** A reply for a page that has none of it, or that has it up to the calls in `approvals`. */
  function follow(reply: LiveReply, approvals?: Approvals): Response {
    const { before, stream } = reply
    const writer = new ChunkWriter(include)
    const earlier = lastReplyChunks(writer, before)
    async function* chunks() {
      yield* approvals ? missedOf(earlier, before, approvals) : earlier
      yield* liveChunks(writer, stream)
    }
    reply.readers++
    const cancel = onCancel(onDisconnect, (reason) => --reply.readers || reply.stop(reason))
    const messageId = approvals ? undefined : replyId(before.exchanges.at(-1) as Exchange)
    return chunkResponse(chunks(), { messageId, cancel })
  }

  return {
    async respond(sessionId, body, ...[{ waitUntil, ...run } = {} as { waitUntil?: never }]) {
      checkSessionId(sessionId, 'respond')
      if (['sessionId', 'session', 'outputSchema'].some((name) => name in run)) {
        throw new ConfigError(
          "respond() takes `sessionId` as its first argument, and the agent's own `session` and `outputSchema`.",
        )
      }
      try {
        const request = readRequest(body, allowFileUrl)
        const approvals = 'approvals' in request ? request.approvals : undefined
        const key = JSON.stringify('question' in request ? [request.question] : approvals)
        const reply = await replies.joinOrStart(sessionId, key, () =>
          'question' in request
            ? ask(sessionId, request, key, run)
            : decide(sessionId, request.approvals, key, run),
        )
        if (!(reply instanceof LiveReply)) return reply
        waitUntil?.(reply.ended)
        return follow(reply, approvals)
      } catch (error) {
        if (error instanceof RefusedRequest) return error.toResponse()
        throw error
      }
    },

    async messages(sessionId) {
      checkSessionId(sessionId, 'messages')
      const reply = await replies.of(sessionId)
      if (reply?.isStopping) await reply.ended
      if (reply) reply.isExpected = !reply.hasEnded
      if (!reply?.isExpected) {
        const { exchanges, pending } = await load(sessionId)
        return shownExchanges(exchanges, { include, pending, outputSchema })
      }
      const { exchanges } = reply.before
      const unanswered = { ...(exchanges.at(-1) as Exchange), reply: [] }
      return shownExchanges([...exchanges.slice(0, -1), unanswered], { include, outputSchema })
    },

    async resume(sessionId) {
      checkSessionId(sessionId, 'resume')
      const reply = await replies.of(sessionId)
      if (reply && (!reply.hasEnded || reply.isExpected)) return follow(reply)
      return new Response(null, { status: 204 })
    },

    async stop(sessionId) {
      checkSessionId(sessionId, 'stop')
      await (await replies.of(sessionId))?.stop()
    },
  }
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
