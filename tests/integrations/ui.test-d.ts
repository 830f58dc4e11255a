// What a page and a route of useChat write must compile on both majors, without a cast.
import type * as ai7 from 'ai'
import type * as ai6 from 'ai6'
import { Agent, type Provider, tool } from 'trueshape'
import { serveChat, toUIMessageStreamResponse, toUIMessages } from 'trueshape/ai-sdk'
import { z } from 'zod'

declare const model: Provider

const messages = toUIMessages([])
export const init6: ai6.ChatInit<ai6.UIMessage> = { messages }
export const init7: ai7.ChatInit<ai7.UIMessage> = { messages }

const whoAmI = tool({
  name: 'who_am_i',
  description: 'Names the user.',
  inputSchema: z.object({}),
  execute: (_input, { context }: { context: { user: string } }) => context.user,
})
const outputSchema = z.object({ name: z.string() })
const agent = new Agent({ name: 'typed', model, tools: [whoAmI], outputSchema })
const context = { user: 'a' }

toUIMessageStreamResponse(agent.stream('Hi', { context }), { onDisconnect: 'continue' })
serveChat(agent).respond('id', {}, { context })
// @ts-expect-error: the tool needs a context.
serveChat(agent).respond('id', {})
serveChat(new Agent({ name: 'plain', model })).respond('id', {})
