import type { AbortScope } from '../abort-scope.js'
import type { Undo } from '../core/dialect.js'
import type { Path } from '../model/issue.js'
import type { Message } from '../model/message.js'
import type { ModelDelta, ModelResponse, Provider } from '../model/provider.js'
import type { Step } from '../model/step.js'
import type { StandardSchema } from '../schema/standard.js'
import type { Emit } from './events.js'
import type { Settings } from './settings.js'
import type { Trace } from './telemetry.js'

/** What a run with a schema asks for. */
export interface OutputContract {
  schema: StandardSchema
  /** The JSON Schema that models are shown, before any rewriting for a provider. */
  jsonSchemaText: string
  /** The object that the text came from, which rewrites are cached on. */
  source: object
  /** The name of the tool to answer with, in `tool` mode. */
  answerTool: string | undefined
}

/** A model's reply to one step. */
export interface Reply extends ModelResponse {
  modelId: string
  toolCalls: NonNullable<ModelResponse['toolCalls']>
  /** The rewrite to undo in the answer. */
  undo: Undo | undefined
  /** The rewrite to undo in each tool's arguments. */
  toolUndo: ReadonlyMap<string, Undo | undefined>
  /** Whether we cut the reply off, because the model was writing without end. */
  runaway: boolean
}

/** Turns a streamed run's replies into events as they are written. */
export interface Relay {
  /** Whether text has gone out that cannot be taken back, so that the call cannot be repeated. */
  readonly committed: boolean
  /** Follows one attempt at a call. */
  open(undo: Undo | undefined): Tap
  /** What has been shown will not be the answer. `always` says so even if that was nothing. */
  discard(always: boolean): void
  /** Makes what has been shown equal to the validated answer. */
  settle(answer: { text: string; dates?: Path[] }): void
}

/** One attempt's end of a relay. */
export interface Tap {
  /** Gives the answer so far if the model has begun to write without end. */
  push(delta: ModelDelta): string | undefined
  /** Called with the whole reply, which a provider may not have streamed. */
  finish(response: ModelResponse): void
  close(): void
}

/** Everything that one run knows. */
export interface Run {
  readonly settings: Settings
  readonly scope: AbortScope
  readonly emit: Emit
  readonly trace: Trace | undefined
  readonly output: OutputContract | undefined
  readonly relay: Relay | undefined
  /** Fixed for the run: some models refuse a history whose beginning has changed. */
  readonly system: string | undefined
  /** What the next call sends. It only ever grows, for the same reason. */
  readonly history: Message[]
  readonly steps: Step[]
  /** Models that have failed in this run, and are not called again in it. */
  readonly failedModels: Set<Provider>
}
