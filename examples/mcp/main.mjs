import { fileURLToPath } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { Agent } from 'trueshape'
import { openaiCompatible } from 'trueshape/providers'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { mcpTools } from './mcp-tools.mjs'

const { TRUESHAPE_BASE_URL: baseUrl, TRUESHAPE_MODEL: modelId = 'default' } = process.env

if (!baseUrl) console.log('TRUESHAPE_BASE_URL is not set, so the model is a scripted one.')
const model = baseUrl
  ? openaiCompatible(modelId, { baseUrl, apiKey: process.env.TRUESHAPE_API_KEY })
  : mockProvider([
      { toolCalls: [{ toolName: 'orders_find', input: "{order_number: '1042'}" }] },
      { text: '{"status":"shipped","reply":"Your order is on its way."}' },
    ])

const client = new Client({ name: 'support', version: '1.0.0' })
const server = fileURLToPath(new URL('server.mjs', import.meta.url))
await client.connect(new StdioClientTransport({ command: process.execPath, args: [server] }))

try {
  const agent = new Agent({
    name: 'support',
    model,
    instructions: 'Look up the order, then answer the customer.',
    tools: await mcpTools(client),
    outputSchema: z.object({
      status: z.enum(['packing', 'shipped', 'unknown']),
      reply: z.string(),
    }),
  })
  const { output, steps } = await agent.run('Where is my order 1042?')
  for (const { toolName, output } of steps.flatMap((step) => step.toolResults)) {
    console.log(`${toolName}: ${typeof output === 'string' ? output : JSON.stringify(output)}`)
  }
  console.log(JSON.stringify(output))
} finally {
  await client.close()
}
