import { toolArgumentsText } from '../core/prompts.js'
import { SchemaError } from '../errors.js'
import type { Fix } from '../model/fix.js'
import type { JsonSchemaObject } from '../model/provider.js'
import { type Answer, readAnswer } from '../output/read-answer.js'
import type { ParseOptions } from '../output/result.js'
import { readOpened, sentSchema } from './call-schemas.js'
import { isJson } from './reply.js'
import type { SdkTool, SdkToolCall } from './specification.js'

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

  const aligned = await readAligned(call.input, schema, options)
  const answer = aligned ?? (await readAnswer(call.input, sentSchema(undefined), options))
  if (answer.success) {
    if (!aligned) return untouched
    return { call: { ...call, input: answer.text }, fixes: answer.fixes }
  }
  if (!isJson(call.input)) return untouched
  // `JSON.parse` would pick one of a key's two values, or round a long integer, and the tool would
  // run. Text that is no JSON makes the AI SDK refuse the call and quote the reason to the model.
  return { call: { ...call, input: toolArgumentsText(answer, call.toolName) }, fixes: [] }
}

async function readAligned(
  text: string,
  schema: JsonSchemaObject,
  options: ParseOptions,
): Promise<Answer<unknown> | undefined> {
  try {
    const answer = await readAnswer(text, sentSchema(schema), options)
    return answer.success ? answer : await readOpened(text, schema, options)
  } catch (error) {
    // One tool with an unusual schema must not stop a call that worked without us.
    if (error instanceof SchemaError) return undefined
    throw error
  }
}
