import {
  Agent,
  type Handoff,
  type InputGuardrail,
  type OutputGuardrail,
  type ToolCallOptions,
  tool,
} from 'trueshape'
import { mockProvider } from 'trueshape/testing'
import * as z from 'zod'
import { expectType } from './expect-type.js'

const model = mockProvider([{ text: '' }])
const Answer = z.object({ ok: z.boolean() })
type Context = { userId: string }

const search = tool({
  name: 'search',
  description: '',
  inputSchema: z.object({}),
  execute: () => 1,
})
const refund = tool({
  name: 'refund',
  description: '',
  inputSchema: z.object({ cents: z.number() }),
  execute: (_, { context }: ToolCallOptions<Context>) => context.userId,
})
const sales = new Agent({ name: 'sales', model })
const billing = new Agent({ name: 'billing', model, tools: [refund] })

// The run keeps its schema, and needs the context of every agent that it can reach.
const front = new Agent({
  name: 'front',
  model,
  outputSchema: Answer,
  tools: [search],
  handoffs: [sales, { agent: billing, description: 'For refunds.' }],
})
const result = await front.run('', { context: { userId: 'u' } })
expectType(result.output).toBe<{ ok: boolean }>()
expectType(result.agentName).toBe<string>()
// @ts-expect-error: billing's tool needs a context.
front.run('')
// @ts-expect-error: a name is no agent.
new Agent({ name: 'front', model, handoffs: ['billing'] })

const annotated: Agent<typeof Answer, Context> = front
void annotated

for await (const event of front.stream('', { context: { userId: 'u' } })) {
  if (event.type === 'agent.handoff') expectType(event.to).toBe<string>()
  if (event.type === 'history.trimmed') expectType(event.droppedMessages).toBe<number>()
  if (event.type === 'guardrail.triggered') {
    expectType(event.stage).toBe<'input' | 'output' | 'tool'>()
    expectType(event.action).toBe<'reject' | 'replace'>()
  }
  // Another agent's tool may run, so the first agent's do not narrow the event.
  if (event.type === 'tool.start' && !event.notRun) expectType(event.toolName).toBe<string>()
}

const first = new Agent({ name: 'first', model, handoffs: (): Handoff[] => [second] })
const second = new Agent({ name: 'second', model, handoffs: [first] })
await first.run('')

const polite: InputGuardrail = {
  name: 'polite',
  check: (text) => (text.includes('!') ? { reject: 'Too loud.' } : { allow: true }),
}
const signed: OutputGuardrail = {
  name: 'signed',
  check: async (text) => ({ allow: true, replace: `${text}.` }),
}
await new Agent({ name: 'a', model, inputGuardrails: [polite], outputGuardrails: [signed] }).run('')

new Agent({
  name: 'a',
  model,
  outputSchema: Answer,
  tools: [refund],
  inputGuardrails: [polite],
  outputGuardrails: [
    {
      name: 'typed',
      check(output, { context }) {
        expectType(output).toBe<{ ok: boolean }>()
        expectType(context).toBe<Context>()
        return { allow: true, replace: { ok: false } }
      },
    },
    // @ts-expect-error: it expects text, and the answer is an object.
    signed,
    // @ts-expect-error: a guardrail must give a verdict.
    { name: 'silent', check() {} },
  ],
  history: {
    maxTokens: 1000,
    summarize: (messages, { context }) => `${context.userId} ${messages.length}`,
  },
})
