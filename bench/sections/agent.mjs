import * as ai from 'ai'
import { Agent, tool } from 'trueshape'
import { z } from 'zod'
import { checkSame, compare } from '../lib/measure.mjs'
import { Orders, orders } from '../lib/records.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS } from '../lib/report.mjs'
import { sdkModel } from '../lib/sdk-model.mjs'

const { value, text } = orders(200)
const call = { toolCallId: 'call_1', toolName: 'lookUp' }
const input = '{"customer":"Ada"}'
const instructions = 'Find the orders.'
const hasResult = (messages) => messages.at(-1).role === 'tool'

export async function run() {
  let toolRuns = 0
  const lookUp = {
    description: 'Finds a customer',
    inputSchema: z.object({ customer: z.string() }),
    execute: ({ customer }) => ({ customer, visits: ++toolRuns }),
  }

  const agent = new Agent({
    name: 'bench',
    instructions,
    tools: [tool({ name: 'lookUp', ...lookUp })],
    outputSchema: Orders,
    model: {
      name: 'bench',
      modelId: 'bench',
      capabilities: { format: 'object-root', formatWithTools: true },
      generate: async ({ messages }) => ({
        usage: { inputTokens: 10, outputTokens: 5 },
        ...(hasResult(messages)
          ? { text, finishReason: 'stop' }
          : { text: '', toolCalls: [{ ...call, arguments: input }], finishReason: 'tool_calls' }),
      }),
    },
  })
  const settings = {
    instructions,
    tools: { lookUp: ai.tool(lookUp) },
    output: ai.Output.object({ schema: Orders }),
    stopWhen: ai.stepCountIs(10),
    model: sdkModel(({ prompt }) => [
      hasResult(prompt) ? { type: 'text', text } : { type: 'tool-call', ...call, input },
    ]),
  }

  const contenders = {
    ours: () => agent.run('Orders of Ada'),
    theirs: () => ai.generateText({ ...settings, prompt: 'Orders of Ada' }),
  }
  for (const [side, work] of Object.entries(contenders)) {
    toolRuns = 0
    checkSame(side, [(await work()).output, toolRuns], [value, 1])
  }
  const { ours, theirs } = await compare(contenders, { warmUpMs: 1500, budgetMs: 1500 })
  printTable(
    'One tool call and a validated answer, from a mock model',
    ['`agent.run`', '`generateText`', ...RATIO_COLUMNS],
    [[duration(ours), duration(theirs), ...atMost(ours / theirs, 1 / 3)]],
  )
}
