import type { Fix } from '../../data/fix.js'
import type { Tool } from './tool.js'

interface Start<Name, Input> {
  type: 'tool.start'
  toolName: Name
  toolCallId: string
  /** What `execute` gets, or with `notRun` the arguments as written. */
  input: Input
  fixes: Fix[]
}

interface End<Name, Output, IsError> {
  type: 'tool.end'
  toolName: Name
  toolCallId: string
  /** The JSON value of what `execute` gave, or with `isError` what the model is told. */
  output: Output
  isError: IsError
}

/** What a trip through JSON leaves as it was. The rest, such as a date, is `unknown`. */
type ThroughJson<Value> = Value extends string | number | boolean | null
  ? Value
  : Value extends Reshaped
    ? unknown
    : Value extends object
      ? { [Key in keyof Value]: ThroughJsonField<Value[Key]> }
      : unknown

type ThroughJsonField<Value> = Value extends undefined ? Value : ThroughJson<Value>

type Reshaped =
  | { toJSON(): unknown }
  | ReadonlyMap<unknown, unknown>
  | ReadonlySet<unknown>
  | RegExp
  | ArrayBufferView
  | ArrayBuffer
  | ((...args: never) => unknown)

type AnyToolEvent = (Start<string, unknown> & { notRun?: true }) | End<string, unknown, boolean>

type EventsOf<Each> =
  Each extends Tool<infer Input, never, infer Result, infer Name>
    ? string extends Name
      ? AnyToolEvent
      :
          | (Start<Name, Input> & { notRun?: undefined })
          | End<Name, ThroughJson<Awaited<Result>>, false>
    : AnyToolEvent

/**
 * The events of a list of tools. A call that does not run, or that fails, may have any name and
 * holds none of the tool's types, so `toolName` narrows once `notRun` or `isError` is ruled out.
 */
export type ToolEvent<Tools> = Tools extends readonly (infer Each)[]
  ? EventsOf<Each> | (Start<string, unknown> & { notRun: true }) | End<string, unknown, true>
  : AnyToolEvent
