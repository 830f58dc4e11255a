import {
  Agent,
  type AgentEvent,
  type AgentInput,
  type AgentStream,
  type RunOptions,
  type StandardSchema,
  type Suspension,
  type Tool,
  type ToolCallOptions,
  tool,
} from 'trueshape'
import { mockProvider } from 'trueshape/testing'
import * as z from 'zod'
import { expectType } from './expect-type.js'

const model = mockProvider([{ text: '' }])
const Answer = z.object({ ok: z.boolean() })
type Context = { userId: string }

const refund = tool({
  name: 'refund',
  description: '',
  inputSchema: z.object({ cents: z.number() }),
  execute: async () => ({ id: 'r1', at: new Date() }),
  needsApproval: ({ cents }) => cents > 100,
})
const search = tool({
  name: 'search',
  description: '',
  inputSchema: z.object({ query: z.string() }),
  execute: () => ['a'],
})
const mine = tool({
  name: 'mine',
  description: '',
  inputSchema: z.object({}),
  execute: (_, { context }: ToolCallOptions<Context>) => context.userId,
  needsApproval: (_, { context }) => context.userId !== 'admin',
})
const shop = new Agent({ name: 'shop', model, tools: [refund, search], outputSchema: Answer })
const finder = new Agent({ name: 'finder', model, tools: [search], outputSchema: Answer })

export async function byName(suspension: Suspension) {
  for (const stream of [shop.stream('x'), shop.streamApproval(suspension, { approvals: {} })]) {
    for await (const event of stream) {
      if (event.type === 'tool.start' && event.toolName === 'refund') {
        expectType(event.input).toBe<unknown>()
        if (!event.notRun) expectType(event.input).toBe<{ cents: number }>()
      }
      if (event.type !== 'tool.end' || event.isError) continue
      if (event.toolName === 'refund') expectType(event.output).toBe<{ id: string; at: unknown }>()
      if (event.toolName === 'search') expectType(event.output).toBe<string[]>()
    }
  }
  await shop.run('x', {
    onEvent(event) {
      if (event.type !== 'tool.start' || event.notRun) return
      expectType(event.toolName).toBe<'refund' | 'search'>()
    },
  })
  for await (const event of shop.stream('x', { tools: [search] })) {
    if (event.type === 'tool.start' && !event.notRun) expectType(event.toolName).toBe<'search'>()
  }
}

export async function subAgents() {
  const ask = shop.asTool({ name: 'ask', description: '' })
  const count = finder.asTool({ description: '', inputSchema: z.object({ n: z.number() }) })
  expectType(count.execute).toBe<
    (input: { n: number }, options: ToolCallOptions) => Promise<{ ok: boolean }>
  >()
  for await (const event of new Agent({ name: 'a', model, tools: [ask] }).stream('x')) {
    if (event.type === 'tool.end' && !event.isError && event.toolName === 'ask')
      expectType(event.output).toBe<{ ok: boolean }>()
  }
  const needy = new Agent({ name: 'a', model, tools: [mine] }).asTool({ description: '' })
  // @ts-expect-error the inner agent's context is needed
  await new Agent({ name: 'b', model, tools: [needy] }).run('x')
}

export async function resuming(suspension: Suspension) {
  const { output } = await shop.resumeApproval(suspension, { approvals: { a: { denied: 'No.' } } })
  expectType(output).toBe<{ ok: boolean }>()
  // @ts-expect-error a suspension holds no context
  new Agent({ name: 'a', model, tools: [mine] }).resumeApproval(suspension, { approvals: {} })
}

export async function widerTypes(flag: boolean, options: RunOptions<typeof Answer>) {
  const explicit: Agent<typeof Answer, Context> = new Agent<typeof Answer, Context>({
    name: 'a',
    model,
    tools: [mine, refund],
    outputSchema: Answer,
  })
  await explicit.run<typeof Answer>('x', { context: { userId: 'u' } })

  const chosen: Agent<typeof Answer> = flag ? shop : finder
  expectType((await chosen.run('x', options)).output).toBe<{ ok: boolean }>()
  const routed = { shop, finder }[flag ? 'shop' : 'finder']
  expectType((await routed.run('x', options)).output).toBe<{ ok: boolean }>()
  expectType((await shop.run.bind(shop)('x')).output).toBe<{ ok: boolean }>()
  await shop.run('x', { onEvent: (event: AgentEvent<{ ok: boolean }>) => event })

  const _streams: AgentStream<typeof Answer>[] = [shop.stream('x'), finder.stream('x')]
  const events: AgentEvent[] = []
  for await (const event of shop.stream('x')) events.push(event)

  const loose: Tool[] = [refund, search]
  new Agent({ name: 'a', model, tools: [...loose, search] }).run('x', { tools: [...loose, refund] })
  for await (const event of new Agent({ name: 'a', model, tools: loose }).stream('x')) {
    if (event.type === 'tool.end' && !event.isError) expectType(event.output).toBe<unknown>()
  }
}

export async function names() {
  expectType(refund.name).toBe<'refund'>()
  const find = tool({ ...search, name: 'find', inputSchema: z.object({ query: z.string() }) })
  const alike = [search, find]
  for await (const event of new Agent({ name: 'a', model, tools: alike }).stream('x')) {
    if (event.type !== 'tool.end' || event.isError) continue
    expectType(event.toolName).toBe<'search' | 'find'>()
    expectType(event.output).toBe<string[]>()
    // @ts-expect-error the agent has no tool of this name
    if (event.toolName === 'serach') return
  }
}

export class Logged extends Agent {
  override run<Schema extends StandardSchema | undefined = undefined>(
    input: AgentInput,
    options?: RunOptions<Schema>,
  ) {
    return super.run<Schema>(input, options)
  }
}
