import { ConfigError } from '../../errors.js'
import type { DescribedSchema } from '../../schema/standard.js'
import { noticeText } from '../../wasm/prompts.js'
import type { AnyOptions } from '../config/options.js'
import type { Tool } from '../tools/tool.js'
import { type Handoffs, targetsOf } from './handoff.js'

/** A handoff as the model is offered it. The run moves on when the tool's turn has ended. */
export interface HandoffTool extends Tool {
  handsTo: AnyOptions
}

const describeNothing = () => ({ type: 'object', properties: {} })

/** A model may add a reason of its own, which the next agent can read in the history. */
const ANY_ARGUMENTS: DescribedSchema = {
  '~standard': {
    version: 1,
    vendor: 'trueshape',
    validate: (value) => ({ value }),
    jsonSchema: { input: describeNothing, output: describeNothing },
  },
}

export function handoffTools(handoffs: Handoffs): HandoffTool[] {
  return targetsOf(listOf(handoffs)).map(({ config, toolName, description = '' }) => ({
    name: toolName,
    description: `${noticeText('handoff')} ${JSON.stringify(config.name)}. ${description}`.trim(),
    inputSchema: ANY_ARGUMENTS,
    execute: () => noticeText('handed-over'),
    handsTo: config,
  }))
}

export function isHandoff(tool: Tool | undefined): tool is HandoffTool {
  return !!tool && 'handsTo' in tool
}

function listOf(handoffs: Handoffs): unknown {
  try {
    return typeof handoffs === 'function' ? handoffs() : handoffs
  } catch (cause) {
    throw new ConfigError('The function `handoffs` threw; see `cause`.', { cause })
  }
}
