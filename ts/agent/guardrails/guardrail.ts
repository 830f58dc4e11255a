import type { Message } from '../../data/message.js'

/** What a guardrail decides. Anything else, and a throw, blocks. */
export type GuardrailVerdict<Value = unknown> =
  { allow: true; replace?: Value | undefined } | { reject: string }

/** A named check of a value. `Details` is what it is told besides. */
interface Guardrail<Value, Replacement, Context, Details> {
  /** Names it in events, spans and errors. */
  name: string
  check: (
    value: Value,
    run: { context: Context; signal: AbortSignal } & Details,
  ) => GuardrailVerdict<Replacement> | Promise<GuardrailVerdict<Replacement>>
}

/** Checks the text of each user's message in a run's input. `message` has its files too. */
export type InputGuardrail<Context = unknown> = Guardrail<
  string,
  string,
  Context,
  { message: Message }
>

/** Checks the answer. Without a schema it also checks what the model says before calling a tool. */
export type OutputGuardrail<Output = string, Context = unknown> = Guardrail<
  Output,
  Output,
  Context,
  {
    /** The value as JSON, or the same string if there is no schema. */
    text: string
    /** False for what the model says before calling a tool. */
    isFinal: boolean
  }
>

/** Checks a call whose arguments are valid, before any approval. `replace` is its new `input`. */
export type ToolGuardrail<Context = unknown> = Guardrail<
  { toolName: string; toolCallId: string; input: unknown },
  unknown,
  Context,
  unknown
>

/** A guardrail of any stage, as the loop sees it. */
export type AnyGuardrail = Guardrail<never, unknown, never, never>
