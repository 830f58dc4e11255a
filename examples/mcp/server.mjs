// A small MCP server on standard input and output. Any other would do.
import { McpServer } from '@modelcontextprotocol/server'
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import { z } from 'zod'

const ORDERS = new Map([
  [1042, { status: 'shipped', carrier: 'Night Owl Post' }],
  [1043, { status: 'packing' }],
])

const server = new McpServer({ name: 'orders', version: '1.0.0' })

server.registerTool(
  'orders.find',
  {
    description: 'Find an order by its number.',
    inputSchema: z.object({ orderNumber: z.number().int().positive() }),
  },
  ({ orderNumber }) => {
    const order = ORDERS.get(orderNumber)
    const text = order ? JSON.stringify(order) : `There is no order ${orderNumber}.`
    return { content: [{ type: 'text', text }], isError: !order }
  },
)

await server.connect(new StdioServerTransport())
