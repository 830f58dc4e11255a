import { type } from 'arktype'
import {
  Agent,
  type AgentEvent,
  InvalidOutputError,
  type Issue,
  type Message,
  type Provider,
  readOutputStream,
  type ToolCallOptions,
  tool,
} from 'trueshape'
import { google } from 'trueshape/providers'
import { useOutput } from 'trueshape/react'
import { mockProvider } from 'trueshape/testing'
import * as v from 'valibot'
import * as z from 'zod'
import { expectType } from './expect-type.js'

const model = mockProvider([{ text: '' }])
const Ticket = z.object({
  category: z.enum(['bug', 'feature', 'question']),
  severity: z.number().int().min(1).max(5),
  summary: z.string(),
})
type Ticket = { category: 'bug' | 'feature' | 'question'; severity: number; summary: string }
const triage = new Agent({ name: 'triage', model, outputSchema: Ticket })
const chat = new Agent({ name: 'chat', model: google('gemini-3.1-pro-preview') })

export async function outputs() {
  const result = await triage.run('x')
  expectType(result.output).toBe<Ticket>()
  expectType(result.text).toBe<string>()
  expectType(result.steps.map((step) => step.kind)).toBe<('turn' | 'continuation' | 'repair')[]>()
  expectType((await triage.run('x', { sessionId: 's' })).output).toBe<Ticket>()
  expectType((await triage.generate({ prompt: 'x' })).output).toBe<Ticket>()
  expectType((await triage.stream('x')).output).toBe<Ticket>()
  expectType((await chat.run('x')).output).toBe<string>()
  expectType((await chat.stream([{ role: 'user', content: 'x' }])).output).toBe<string>()
}

export async function overrides() {
  const Person = z.object({ name: z.string(), age: z.number() })
  const person = await chat.generate({ prompt: 'x', outputSchema: Person })
  expectType(person.output).toBe<{ name: string; age: number }>()
  expectType((await triage.run('x', { outputSchema: v.array(v.number()) })).output).toBe<number[]>()
  expectType((await triage.stream('x', { outputSchema: type('boolean') })).output).toBe<boolean>()
  const length = z.string().transform((text) => text.length)
  expectType((await chat.run('x', { outputSchema: length })).output).toBe<number>()

  // @ts-expect-error the type comes from the schema, never from what the caller hopes for
  const _hoped: { output: { age: number } } = await triage.run('x')
  // @ts-expect-error one input is needed
  await chat.generate({ outputSchema: Person })
  // @ts-expect-error only a stream has partials
  await triage.run('x', { partials: true })
}

export async function toolsAndContext() {
  type Context = { userId: string }
  const file = tool({
    name: 'file_ticket',
    description: '',
    inputSchema: Ticket,
    execute(fields, { context }) {
      expectType(fields).toBe<Ticket>()
      expectType(context).toBe<unknown>()
    },
  })
  const lookup = tool({
    name: 'lookup',
    description: '',
    inputSchema: z.object({ limit: z.number().default(5) }),
    execute({ limit }, { context }: ToolCallOptions<Context>) {
      expectType(limit).toBe<number>()
      return context.userId
    },
  })
  await new Agent({ name: 'a', model, tools: [file] }).run('x', {
    toolChoice: { type: 'tool', name: 'file_ticket' },
  })

  const agent = new Agent({
    name: 'a',
    model,
    tools: [file, lookup],
    outputSchema: Ticket,
    outputJsonSchema: { type: 'object', properties: {}, required: ['category'] },
    validateOutput(output, { context }) {
      expectType(output).toBe<Ticket>()
      expectType(context).toBe<Context>()
      if (output.severity > 4) return [{ path: ['severity'], message: 'Too high.' }]
    },
  })
  expectType((await agent.run('x', { context: { userId: 'u' } })).output).toBe<Ticket>()
  await agent.generate({ prompt: 'x', context: { userId: 'u' } })
  // @ts-expect-error the context is missing
  await agent.run('x')
  // @ts-expect-error the context is missing
  await agent.generate({ prompt: 'x' })
  // @ts-expect-error the context is of another type
  agent.stream('x', { context: { userId: 1 } })
}

export async function streams(response: Response) {
  const Line = z.object({ sku: z.string(), price: z.string().transform(Number) })
  const Invoice = z.object({ due: z.date(), lines: z.array(Line) })
  const stream = chat.stream('x', { outputSchema: Invoice, partials: true })
  for (const views of [stream, readOutputStream(response, Invoice)]) {
    for await (const draft of views.partials()) {
      expectType(draft?.lines?.[0]?.price).toBe<string | undefined>()
      expectType(draft?.due).toBe<Date | undefined>()
    }
    expectType((await views).output).toBe<z.output<typeof Invoice>>()
  }
  for await (const { value } of stream.elements(['lines'], Line)) {
    expectType(value).toBe<{ sku: string; price: number }>()
  }
  for await (const event of triage.stream('x')) {
    expectType(event).toBe<AgentEvent<Ticket>>()
  }
  await triage.run('x', { onEvent: (event) => expectType(event).toBe<AgentEvent<Ticket>>() })

  const { partial, output } = useOutput({ api: '/api', schema: Ticket })
  expectType(partial?.severity).toBe<number | undefined>()
  expectType(output).toBe<Ticket | undefined>()
}

export function errors(error: unknown) {
  if (!(error instanceof InvalidOutputError)) return
  expectType(error.issues).toBe<Issue[]>()
  expectType(error.rawText).toBe<string>()
  expectType(error.attempts).toBe<number>()
}

export const ownProvider: Provider = {
  name: 'own',
  modelId: 'echo',
  generate: async ({ system = '' }) => ({ text: system, finishReason: 'stop' }),
}

export async function extract<T>(outputSchema: z.ZodType<T>): Promise<T> {
  return (await new Agent({ name: 'generic', model, outputSchema }).run('x')).output
}

const stored = new Map<string, Message[]>()
export const withOwnStoreAndCheck = new Agent({
  name: 'own',
  model,
  outputSchema: Ticket,
  validateOutput: () => [{ message: 'An issue needs no path.' }],
  session: {
    load: (id) => stored.get(id) ?? [],
    append: async (id, messages) => stored.set(id, [...(stored.get(id) ?? []), ...messages]),
    clear: async (id) => stored.delete(id),
  },
})
