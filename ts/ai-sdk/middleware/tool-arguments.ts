import type { Fix } from '../../data/fix.js'
import type { Failure } from '../../data/issue.js'
import type { JsonSchemaObject } from '../../data/provider.js'
import { SchemaError } from '../../errors.js'
import type { Accepted } from '../../output/choose.js'
import { compiledOf } from '../../output/compiled.js'
import { settingsOf } from '../../output/options.js'
import { readAnswer } from '../../output/read-answer.js'
import type { ParseOptions } from '../../output/result.js'
import { partLeftOut } from '../../wasm/calls.js'
import { toolArgumentsText } from '../../wasm/prompts.js'
import { isJson } from '../reply.js'
import type { SdkTool, SdkToolCall } from '../specification.js'
import { mayOpen, openedSchema, sentSchema } from './call-schemas.js'

/**
 * Mends a call's arguments. Those that cannot be mended are left to the AI SDK, which gives
 * them to the tool's own validator and tells the model what is wrong.
 */
export async function mendToolCall(
  call: SdkToolCall,
  tools: SdkTool[] | undefined,
  options: ParseOptions,
): Promise<{ call: SdkToolCall; fixes: Fix[] }> {
  const untouched = { call, fixes: [] }
  const schema = tools?.find((tool) => tool.name === call.toolName)?.inputSchema
  if (!schema || call.input.trim() === '') return untouched

  const refused = (failure: Failure) => ({
    // Text that is no JSON makes the AI SDK refuse the call and quote the reason to the model.
    call: { ...call, input: toolArgumentsText(failure, call.toolName) },
    fixes: [],
  })
  const { aligned, leftOut } = await readAligned(call.input, schema, options)
  if (leftOut) return refused(leftOut)
  if (aligned) return { call: { ...call, input: aligned.text }, fixes: aligned.fixes }
  const answer = await readAnswer(call.input, sentSchema(undefined), options)
  // `JSON.parse` would pick one of a key's two values, or round a long integer, and the tool would run.
  return !answer.success && isJson(call.input) ? refused(answer) : untouched
}

/** The arguments if the schema takes them, and the failure if a part would not reach the tool. */
async function readAligned(
  written: string,
  schema: JsonSchemaObject,
  options: ParseOptions,
): Promise<{ aligned?: Accepted<unknown>; leftOut?: Failure }> {
  try {
    const sent = sentSchema(schema)
    const asSent = await readAnswer(written, sent, options)
    const open = asSent.success ? asSent : await readAnswer(written, openedSchema(schema), options)
    if (!open.success) return {}
    // The tool's validator is out of reach, but one that drops keys is sent as closed objects.
    const given = { written, json: open.text, drops: () => !asSent.success }
    const leftOut = partLeftOut(given, compiledOf(sent, undefined), settingsOf(options))
    const isTaken = asSent.success || mayOpen(schema, open.data)
    return { aligned: isTaken ? open : undefined, leftOut }
  } catch (error) {
    // One tool with an unusual schema must not stop a call that worked without us.
    if (error instanceof SchemaError) return {}
    throw error
  }
}
