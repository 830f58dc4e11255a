import { tool } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'

/**
 * The tools of a connected MCP server, for an agent. Arguments are mended, and validated against
 * the server's own schema, before they are sent.
 * @param {import('@modelcontextprotocol/client').Client} client
 */
export async function mcpTools(client) {
  const { tools } = await client.listTools()
  return tools.map(({ name, description = name, inputSchema }) =>
    tool({
      // MCP allows names that model providers refuse, such as those with a dot.
      name: name
        .replace(/[^\w-]/g, '_')
        .replace(/^[\d-]/, '_$&')
        .slice(0, 64),
      description,
      // A slip in a server's schema is not ours to correct, and the server checks its own input.
      inputSchema: jsonSchema(inputSchema, { checkSpelling: false }),
      async execute(input, { signal }) {
        const call = { name, arguments: /** @type {Record<string, unknown>} */ (input) }
        const { content, structuredContent, isError } = await client.callTool(call, { signal })
        const text = content
          .map((part) => (part.type === 'text' ? part.text : `[${part.type} left out]`))
          .join('\n')
        // The agent hands a tool's error to the model, which can then try something else.
        if (isError) throw new Error(text)
        return structuredContent ?? text
      },
    }),
  )
}
