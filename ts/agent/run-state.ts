import type { Failure } from '../data/issue.js'
import type { FilePart, Message, ToolResultPart } from '../data/message.js'
import type { ModelResponse, ToolChoice } from '../data/provider.js'
import type { Step, StopReason } from '../data/step.js'
import type { RepairState } from '../repair/policy.js'
import type { TurnCall } from '../turn/call.js'
import type { Undo } from '../wasm/dialect.js'
import type { Summary } from './history/summary.js'

/** A tool call in a reply. */
export interface ReplyCall extends TurnCall {
  /** The rewrite to undo in its arguments. */
  undo?: Undo
  /** If it needed approval, the JSON of the input that was shown. */
  shown?: string
  /** Whether `execute` has been called. */
  hasStarted?: boolean
  /** Set once it has a result, so that it is never served again. */
  served?: Served
}

/** How a call ended. */
export interface Served {
  result: ToolResultPart
  files?: FilePart[]
  /** Whether `execute` was called. */
  ran: boolean
}

/** A model's reply to one step, with all that is needed to read it. */
export interface Reply extends ModelResponse {
  modelId: string
  toolCalls: ReplyCall[]
  /** The text as the model wrote it, with the markup of its calls. */
  rawText?: string
  /** The rewrite to undo in the answer. */
  undo?: Undo
  /** Whether we cut the reply off, because the model was writing without end. */
  runaway: boolean
  /** Whether its answer fitted the schema, and `validateOutput` refused it. */
  failedCheck?: boolean
  /** Whether the step asked for no tool calls. */
  toolsOff?: boolean
  /** What to tell the model, if the step demanded a call and the reply has none. */
  missingCall?: string | undefined
}

/** What a run does next. A `reply` is that of the last step. */
export type Phase =
  | { name: 'turn' }
  | { name: 'tools'; reply: Reply }
  /** There is no reply if the turns ran out while the model was calling tools. */
  | { name: 'answer'; reply?: Reply }
  | { name: 'continuation' }
  | { name: 'repair'; failure: Failure }

/**
 * All that a run has done and will do next. It is plain data: the loop carries on from a copy made
 * through JSON. Only bytes in a message's parts need encoding. A suspension stores it, so see
 * approval/suspension.ts before you change a field.
 *
 * A call sends `system`, `earlier`, `messages` and `corrections`, in that order. Apart from a handoff and
 * `history`, only the end of that ever grows, since some models refuse a history whose beginning has changed.
 */
export interface RunState extends RepairState {
  phase: Phase
  system?: string
  /** The end of `system` that came from messages, and so outlasts a handoff. */
  systemMessages?: string | undefined
  /** The name of each agent that the run was handed to, in order. */
  handoffs: string[]
  summary?: Summary | undefined
  /** The conversation before this run. */
  earlier: Message[]
  /** This run's input and tool turns, which a session keeps. */
  messages: Message[]
  /** How much of the run its session has, if any. */
  saved?: {
    runId: string
    /** How many of `messages`. */
    messages: number
    /** Set once it has the calls of the turn in progress: the ids of those whose results it has. */
    results?: string[]
  }
  /** Refused replies and what was said to them, which a session does not keep. */
  corrections: Message[]
  /** The request for the rest of a cut answer, or for a missing call. It is sent last, and each replaces the one before. */
  aside?: Message[]
  steps: Step[]
  /** How many of the steps `onStepFinish` is done with. */
  reportedSteps: number
  /** The choice for the next turn. A forced call is released once it has run. */
  toolChoice?: ToolChoice
  /** How many replies have lacked the call that `toolChoice` demanded. */
  missedCalls: number
  stopReason: StopReason
  /** Models that are not called again in this run, as places in the list that `callModel` makes. */
  failedModels: number[]
}

/** The state of a run that has not begun. */
export function emptyState(): RunState {
  return {
    phase: { name: 'turn' },
    handoffs: [],
    earlier: [],
    messages: [],
    corrections: [],
    steps: [],
    reportedSteps: 0,
    missedCalls: 0,
    stopReason: 'finish',
    failedModels: [],
  }
}

export function systemPrompt(...texts: (string | undefined)[]): string | undefined {
  return texts.filter(Boolean).join('\n\n') || undefined
}

/** The step that a phase's `reply` is recorded in. */
export function lastStep({ steps }: RunState): Step {
  return steps.at(-1) as Step
}
