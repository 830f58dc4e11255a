import { AbortScope } from '../../abort-scope.js'
import type { Message, ToolResultPart } from '../../data/message.js'
import type { RunPiece, SessionStore } from '../../data/session.js'
import { SessionError, type SessionErrorCode } from '../../errors.js'
import { newRunId } from '../../turn/call.js'
import { replayOf, resultMessages, unservedResult } from '../replay.js'
import type { RunResult } from '../result.js'
import { lastStep, type Reply, type ReplyCall, type RunState } from '../run-state.js'
import type { ChatHooks } from './chat-hooks.js'
import { keepsPauses } from './store.js'

/** How long a save may go on once its run is aborted or out of time. */
const SAVE_GRACE_MS = 2000

/** A call's result, if it is to be saved now. */
type ResultOf = (call: ReplyCall) => ToolResultPart | undefined

/**
 * Saves a run to its conversation as it goes: a turn's calls before they run, and each result as it
 * comes. What has been saved is noted in the run's state, so a resumed run carries on from there.
 */
export class Journal {
  /** Writes take turns, and each saves all that is new by then. */
  #lastWrite: Promise<unknown> = Promise.resolve()
  #isClosed = false

  constructor(
    private readonly session: SessionStore,
    private readonly sessionId: string,
    private readonly state: RunState,
    private readonly chat?: ChatHooks,
  ) {}

  /** Saves a turn's calls. `standIns` are what a later run sees of them, should this one die. */
  openTurn(reply: Reply, standIns: ToolResultPart[]): Promise<void> {
    return this.#inTurn('calls of a turn, so they have not run', () =>
      this.#saveTurn(reply, (call) => call.served?.result, standIns),
    )
  }

  /** Saves a call's result, unless its turn is not worth saving since no tool runs in it. */
  saveResult(reply: Reply, { served }: ReplyCall): Promise<void> {
    return this.#inTurn('result of a call, which may have taken effect (see `steps`)', async () => {
      if (!this.state.saved?.results || !served) return
      // A tool that ignores an abort ends after its call was closed as unknown.
      if (this.#isClosed) await this.#append(resultMessages([served.result], []), [])
      else await this.#saveTurn(reply, (call) => call.served?.result, [])
    })
  }

  /** Notes that a turn's messages have joined the state's. */
  endTurn(): void {
    const { saved, messages } = this.state
    if (saved?.results) this.state.saved = { runId: saved.runId, messages: messages.length }
  }

  /** Gives each call of an unfinished turn a result, for a run that will not go on. */
  closeTurn(resultOf: ResultOf = unservedResult): Promise<void> {
    return this.#inTurn('end of a turn', async () => {
      const { phase, saved } = this.state
      if (phase.name !== 'tools' || !saved?.results) return
      await this.#saveTurn(phase.reply, (call) => call.served?.result ?? resultOf(call), [])
      this.#isClosed = true
    })
  }

  /** Closes a run that failed. Its own error is the one to report, and its calls are on record. */
  async fail(scope: AbortScope): Promise<void> {
    await withGrace(scope, () => this.closeTurn()).catch(() => {})
  }

  /**
   * Saves the rest of a finished run. The answer has been paid for, so a failure carries it. A run that
   * reports an abort must not turn up in the store later, so an abort waits for the save.
   */
  async finish(result: RunResult<unknown>, scope: AbortScope): Promise<void> {
    const rest = result.messages.slice(this.#savedCount())
    try {
      await withGrace(scope, () =>
        this.state.saved ? this.#append(rest, []) : rest.length > 0 && this.#write(rest),
      )
    } catch (cause) {
      if (codeOf(cause) === 'already_sent') throw cause
      throw new SessionError(
        codeOf(cause),
        'The run succeeded, but the session store failed to save its answer, or did not reply. `result` has the answer, and `cause` says why.',
        { cause, result },
      )
    }
  }

  #inTurn(what: string, write: () => Promise<void>): Promise<void> {
    const written = this.#lastWrite.then(write).catch((cause) => {
      if (codeOf(cause) === 'already_sent') throw cause
      const message = `The session store failed to save the ${what}. \`cause\` says why.`
      throw new SessionError(codeOf(cause), message, { cause })
    })
    this.#lastWrite = written.catch(() => {})
    return written
  }

  async #saveTurn(reply: Reply, resultOf: ResultOf, standIns: ToolResultPart[]): Promise<void> {
    const { state } = this
    const { runId = newRunId(), results: savedIds } = state.saved ?? {}
    const opening = savedIds
      ? []
      : [...state.messages.slice(this.#savedCount()), ...replayOf(reply, lastStep(state))]
    const isSaved = new Set(savedIds)
    const unsaved = reply.toolCalls.filter(({ toolCallId }) => !isSaved.has(toolCallId))
    const results = unsaved.flatMap((call) => resultOf(call) ?? [])
    // Files come after all of a turn's results, so the last result brings them.
    const withFiles = results.length === unsaved.length ? reply.toolCalls : []
    await this.#append([...opening, ...resultMessages(results, withFiles)], standIns, runId)
    const ids = [...isSaved, ...results.map(({ toolCallId }) => toolCallId)]
    state.saved = { runId, messages: state.messages.length, results: ids }
  }

  async #append(
    messages: Message[],
    latestResults: ToolResultPart[],
    runId = this.state.saved?.runId as string,
  ): Promise<void> {
    // A store with only `load`, `append` and `clear` may not expect an empty list.
    const hasNews = messages.length > 0 || (latestResults.length > 0 && keepsPauses(this.session))
    if (!hasNews) return
    const piece = { runId, isFirst: !this.state.saved, latestResults }
    await this.#write(messages, piece)
  }

  #write(messages: Message[], ...piece: [RunPiece?]): unknown {
    const write = () => this.session.append(this.sessionId, messages, ...piece)
    return !this.state.saved && this.chat?.firstWrite ? this.chat.firstWrite(write) : write()
  }

  /** How many of the run's messages the session has. */
  #savedCount(): number {
    return this.state.saved?.messages ?? (this.chat?.isStored ? 1 : 0)
  }
}

function codeOf(cause: unknown): SessionErrorCode {
  return cause instanceof SessionError ? cause.code : 'session_unavailable'
}

/** Waits for a save, but not for long once the run is aborted. */
async function withGrace(scope: AbortScope, save: () => unknown): Promise<void> {
  const saving = new AbortScope()
  scope.onAbort((reason) => saving.abortAfter(SAVE_GRACE_MS, () => reason))
  try {
    await saving.race(save)
  } finally {
    saving.close()
  }
}
