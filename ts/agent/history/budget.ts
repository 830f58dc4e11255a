// Which messages a request holds, when the conversation is longer than `history.maxTokens`.
import { partsOf } from '../../data/history.js'
import type { Message, Part } from '../../data/message.js'
import { AgentError } from '../../errors.js'
import type { HistoryOptions } from '../config/options.js'
import type { Run } from '../run.js'
import { shortened, splitAtExchanges } from './exchanges.js'
import { type Summary, saveSummary, summarize, withSummary } from './summary.js'
import { TokenCounter } from './tokens.js'

/** The share of the budget that is trimmed at once. Each trim costs the provider's cached prompt. */
const STEP_SHARE = 0.4

/** Where an exchange starts, in messages and in tokens from the start of the conversation. */
interface ExchangeStart {
  index: number
  tokens: number
}

/** By the settings of each agent in each run. */
const budgets = /* @__PURE__ */ new WeakMap<object, HistoryBudget>()

/** The messages to send. `corrections` follow the conversation, and belong to its last exchange. */
export function fitHistory(run: Run, options: HistoryOptions, corrections: Message[]) {
  const budget = budgets.get(run.settings) ?? new HistoryBudget(options)
  budgets.set(run.settings, budget)
  return budget.fit(run, corrections)
}

class HistoryBudget {
  readonly #counter: TokenCounter
  #reportedCut: number | undefined
  /** A summary that has failed is tried again in the next run. */
  #failure: { summaryError: unknown } | undefined

  constructor(private readonly options: HistoryOptions) {
    this.#counter = new TokenCounter(options.countTokens)
  }

  async fit(run: Run, corrections: Message[]): Promise<Message[]> {
    const { state } = run
    const { maxTokens } = this.options
    const said = [...state.earlier, ...state.messages]
    const preamble = this.#counter.ofPreamble(run)
    const room = maxTokens - preamble
    const fitsRoom = (messages: Message[]) => this.#counter.ofMessages(messages) <= room
    const all = [...said, ...corrections]
    if (fitsRoom(all)) return all

    const older = splitAtExchanges(said, state.earlier.length)
    const newest = [...(older.pop() as Message[]), ...corrections]
    if (!fitsRoom(newest)) {
      throw this.#tooLarge(older.length + 1, newest, preamble, corrections.length > 0)
    }
    // Left out whole, an exchange with one huge result would hide that its tools have run.
    const exchanges = [
      ...older.map((each) => (fitsRoom(each) ? each : shortened(each, room / 4))),
      newest,
    ]
    const messages = exchanges.flat()
    const total = this.#counter.ofMessages(messages)
    const starts = this.#startsOf(exchanges)
    const last = starts.at(-1) as ExchangeStart
    const cuts = [...cutsAmong(starts, stepFor(maxTokens, room)), last]
    const sizeOf = (summary?: Summary) => this.#counter.ofMessages(withSummary(summary, []))
    let summary: Summary | undefined
    let cut: ExchangeStart
    do {
      const known = this.options.summarize && state.summary
      summary = total - last.tokens + sizeOf(known) <= room ? known : undefined
      const fits = ({ index, tokens }: ExchangeStart) =>
        index >= (summary?.count ?? 0) && total - tokens + sizeOf(summary) <= room
      cut = cuts.find(fits) ?? last
    } while (await this.#extendSummary(run, messages, starts, cut, room))

    const sent = withSummary(summary, messages.slice(cut.index))
    if (cut.index !== this.#reportedCut) {
      this.#reportedCut = cut.index
      run.emit({
        type: 'history.trimmed',
        droppedMessages: cut.index,
        summarizedMessages: Math.min(summary?.count ?? 0, cut.index),
        tokens: preamble + this.#counter.ofMessages(sent),
        ...this.#failure,
      })
    }
    return sent
  }

  /** Adds up to a budget's worth of the messages before `cut` to the summary, and says if it did. */
  async #extendSummary(
    run: Run,
    messages: Message[],
    starts: ExchangeStart[],
    cut: ExchangeStart,
    room: number,
  ) {
    const { state, scope } = run
    const from = state.summary?.count ?? 0
    if (!this.options.summarize || this.#failure || from >= cut.index) return false
    const [first, ...later] = starts.filter(({ index }) => index > from && index <= cut.index)
    const before = this.#counter.ofMessages(messages.slice(0, from))
    const fits = ({ tokens }: ExchangeStart) => tokens - before <= room
    const end = later.filter(fits).at(-1) ?? (first as ExchangeStart)
    const dropped = messages.slice(from, end.index)
    try {
      const text = await summarize(run, this.options, state.summary, dropped)
      if (scope.reason) throw scope.reason
      const summary = { text, count: end.index }
      if (this.#counter.ofMessages(withSummary(summary, [])) > room / 2) {
        throw new RangeError(
          'The summary takes over half of the tokens that are left for messages.',
        )
      }
      state.summary = summary
      await saveSummary(run, summary)
    } catch (summaryError) {
      if (scope.reason) throw scope.reason
      this.#failure = { summaryError }
      this.#reportedCut = undefined
    }
    return true
  }

  #startsOf(exchanges: Message[][]): ExchangeStart[] {
    let next = { index: 0, tokens: 0 }
    return exchanges.map((exchange) => {
      const start = next
      next = {
        index: start.index + exchange.length,
        tokens: start.tokens + this.#counter.ofMessages(exchange),
      }
      return start
    })
  }

  #tooLarge(number: number, exchange: Message[], preamble: number, isRepair: boolean): AgentError {
    const sized = exchange.flatMap((message) =>
      partsOf(message).map((part) => ({
        name: nameOf(part, message),
        size: this.#counter.ofPart(part),
      })),
    )
    const [largest] = sized.sort((a, b) => b.size - a.size)
    const part = largest ? ` Its largest part is ${largest.name} (${largest.size}).` : ''
    return new AgentError(
      'exchange_too_large',
      `Exchange ${number} of the conversation, the newest, takes ${this.#counter.ofMessages(exchange)} tokens${isRepair ? ' with the reply that was refused' : ''}.${part} With the instructions and tools (${preamble}), that is over \`history.maxTokens\` (${this.options.maxTokens}). Raise it, or send less.`,
    )
  }
}

/** A step that is small enough to leave some history, when instructions take most of the budget. */
function stepFor(maxTokens: number, room: number): number {
  let step = maxTokens * STEP_SHARE
  while (step > room / 2) step /= 2
  return step
}

/**
 * The starts at which the history may be cut: the very first, and the first after each `step` tokens. They are measured from
 * the beginning, so they stay where they are as the conversation grows, in whichever process.
 */
function cutsAmong(starts: ExchangeStart[], step: number): ExchangeStart[] {
  const stepsBefore = (start?: ExchangeStart) => Math.floor((start?.tokens ?? 0) / step)
  return starts.filter((start, at) => at === 0 || stepsBefore(start) > stepsBefore(starts[at - 1]))
}

function nameOf(part: Part, { role }: Message): string {
  if (part.type === 'tool-result') return `the result of the tool "${part.toolName}"`
  if (part.type === 'tool-call') return `a call of the tool "${part.toolName}"`
  return part.type === 'file' ? 'a file' : `the ${role}'s ${part.type}`
}
