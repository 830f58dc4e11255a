// The stored format, described in docs/approval.md. It holds a `RunState`, and outlives releases:
// a new field there needs a default in `emptyState`, and any other change needs a new version.
// A waiting call's `undo` names a dialect, so a dialect that is renamed is mapped on opening.

import { type Suspension, UNRECORDED } from '../../data/approval.js'
import { decodePart, encodePart } from '../../data/codec.js'
import { extendDigest } from '../../data/digest.js'
import { mapParts, ownFields } from '../../data/history.js'
import type { Message, Part } from '../../data/message.js'
import { ConfigError, SuspensionError } from '../../errors.js'
import { AGENT_RULES } from '../config/option-rules.js'
import type { AnyOptions } from '../config/options.js'
import type { OutputContract } from '../config/output-contract.js'
import type { Settings } from '../config/settings.js'
import type { Run } from '../run.js'
import type { Reply, RunState } from '../run-state.js'

const FORMAT = 'trueshape.suspension'
/** Version 2 adds the pause's `id`, the state's `saved` and `handoffs`, and calls that wait behind another. */
const VERSION = 2

/** The state of a run that stands before the end of a tool turn. */
export type PausedState = RunState & { phase: { name: 'tools'; reply: Reply } }

/** What a suspension's `run` holds. */
export interface PausedRun {
  /** What the pause is claimed by. */
  id: string
  state: PausedState
  /** The budgets, the `sessionId`, and the run's own settings that are plain values. */
  options: AnyOptions
  /** The run's own settings that may hold code or a key, and so must be given again. */
  omitted: string[]
  /** How the system prompt asks for the answer. */
  answerForm: string
}

/** Writes a run that is in the phase `tools`. */
export function suspend({ state, options, agents, output }: Run, id: string): Suspension {
  // The run is resumed where it began, and finds its way from there by the state's `handoffs`.
  const settings = agents[0] as Settings
  // The state has the tool choice as it now stands, and a run is the same without its traces.
  const { toolChoice: _choice, telemetry: _telemetry, ...given } = options
  const own = Object.entries(given).filter(
    ([key, value]) => key in AGENT_RULES && value !== undefined,
  )
  const isPlain = ([, value]: [string, unknown]) => Object(value) !== value
  const { sessionId, maxTurns, maxSteps, maxOutputRetries } = settings
  const kept = Object.fromEntries(own.filter(isPlain))
  let run: string
  try {
    run = JSON.stringify({
      id,
      state: convertState(state as PausedState, encodePart),
      options: { ...kept, sessionId, maxTurns, maxSteps, maxOutputRetries },
      omitted: own.filter((entry) => !isPlain(entry)).map(([key]) => key),
      answerForm: answerFormOf(output),
    } satisfies PausedRun)
  } catch (cause) {
    throw new ConfigError(
      'A call needs approval, but the run cannot be stored: its messages must hold only JSON values and bytes.',
      { cause },
    )
  }
  const checksum = extendDigest(0, run)
  return { format: FORMAT, version: VERSION, agentName: settings.name, checksum, run }
}

/** Reads what `suspend` wrote for this agent, or throws a `SuspensionError`. */
export function openSuspension(suspension: unknown, agentName: string | undefined): PausedRun {
  const paused = readSuspension(suspension)
  const owner = (suspension as Suspension).agentName
  if (owner === agentName) return paused
  throw mismatch(`It belongs to the agent ${JSON.stringify(owner)}: resume it there.`)
}

/** Reads what `suspend` wrote for any agent, or throws a `SuspensionError`. */
export function readSuspension(suspension: unknown): PausedRun {
  const { format, version, checksum, run } = Object(suspension) as Suspension
  if (format === FORMAT && Number.isInteger(version) && version > VERSION) {
    throw new SuspensionError(
      'suspension_too_new',
      `This suspension has version ${version}, and this release of trueshape reads up to version ${VERSION}. Upgrade trueshape. Nothing has run.`,
    )
  }
  let paused: PausedRun
  try {
    if (format !== FORMAT || (version !== 1 && version !== VERSION))
      throw new TypeError('no format or no version')
    if (checksum !== extendDigest(0, run)) throw new TypeError('the checksum does not match')
    paused = JSON.parse(run)
    paused.id ??= `${UNRECORDED}${run.length}-${checksum}-${extendDigest(checksum, run)}`
    paused.state = convertState(paused.state, decodePart)
    for (const call of paused.state.phase.reply.toolCalls) {
      // Version 1 may hold this name for the dialect whose forms are those of `anthropic-strict`.
      if ((call.undo as string) === 'anthropic-ordered') call.undo = 'anthropic-strict'
    }
    // JSON writes a budget of `Infinity` as null.
    const options = Object.entries(paused.options).map(([key, value]) => [key, value ?? Infinity])
    paused.options = Object.fromEntries(options)
  } catch (cause) {
    throw new SuspensionError(
      'suspension_corrupt',
      'This is no suspension, or a damaged one. Pass the object `error.suspension`, whole and unchanged. Nothing has run.',
      { cause },
    )
  }
  return paused
}

/** The error for a sound suspension that cannot go on as it was asked to. */
export function mismatch(why: string): SuspensionError {
  return new SuspensionError(
    'suspension_mismatch',
    `The suspension cannot be resumed. ${why} Nothing has run.`,
  )
}

/**
 * A waiting call's input as a suspension records it, to be compared when the run is resumed. This
 * spelling is part of the stored format: with any other, a stored call would no longer match.
 */
export function shownJson(input: unknown): string {
  const spell = (_key: string, value: unknown) => {
    if (value instanceof Map || value instanceof Set) return [...value]
    return typeof value === 'bigint' ? `${value}` : value
  }
  return JSON.stringify(input, spell) ?? 'null'
}

/** `text`, `json`, or the name of the tool that takes the answer. */
export function answerFormOf(output: OutputContract | undefined): string {
  return output ? (output.answerTool ?? 'json') : 'text'
}

/** A copy of the state with each part converted, since files, results and reasoning may hold bytes. */
function convertState(state: PausedState, convert: (part: never) => unknown): PausedState {
  const parts = <Each extends Part>(list: Each[]) => (list as never[]).map(convert) as Each[]
  const messages = (list: Message[]) =>
    list.map((message) => mapParts(ownFields(message), convert as (part: Part) => unknown))
  // Picked by name, since a provider's response may hold anything else, a key included.
  const { text, toolCalls, reasoning = [], finishReason, modelId, runaway } = state.phase.reply
  const reply = { text, toolCalls, reasoning: parts(reasoning), finishReason, modelId, runaway }
  return {
    ...state,
    phase: { ...state.phase, reply },
    earlier: messages(state.earlier),
    messages: messages(state.messages),
    corrections: messages(state.corrections),
  }
}
