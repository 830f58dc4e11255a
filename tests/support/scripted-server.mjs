import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { run } from '../../scripts/lib/commands.mjs'

/** The folder of the job that this server's script is written for. */
export const JOB = 'tests/support/job'

export const TICKET = { summary: 'Charged twice — café order', severity: 4 }

const RUN = { output: TICKET, steps: ['turn', 'turn', 'repair'], toolResults: 1, mended: true }

/** What the job gives in any runtime. */
export const JOB_RESULT = {
  whole: RUN,
  streamed: RUN,
  lastDraft: TICKET,
  spans: [[15, 16]],
  mended: { severity: 4 },
}

/** Calls the tool if there is one, answers out of range, then answers well but sloppily. */
function reply({ messages, tools }) {
  if (tools && !messages.some(({ role }) => role === 'tool')) {
    const call = { name: 'find_order', arguments: '{"id": 7}' }
    return { tool_calls: [{ index: 0, id: 'call_1', type: 'function', function: call }] }
  }
  const repairing = messages.filter(({ role }) => role === 'user').length > 1
  if (!repairing) return { content: JSON.stringify({ ...TICKET, severity: 9 }) }
  return { content: `Sorry:\n\`\`\`json\n{'summary': '${TICKET.summary}', severity: "4",}\n\`\`\`` }
}

async function answer(request, response) {
  response.setHeader('access-control-allow-origin', '*')
  response.setHeader('access-control-allow-headers', '*')
  if (request.method !== 'POST') return response.end()
  const body = await json(request)
  const message = { role: 'assistant', ...reply(body) }
  const finish_reason = message.tool_calls ? 'tool_calls' : 'stop'
  response.setHeader('content-type', body.stream ? 'text/event-stream' : 'application/json')
  if (!body.stream) return response.end(JSON.stringify({ choices: [{ message, finish_reason }] }))
  const send = (choice) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`)
  const deltas = message.content?.match(/.{1,5}/gs).map((content) => ({ content })) ?? [message]
  for (const delta of deltas) send({ index: 0, delta })
  send({ index: 0, delta: {}, finish_reason })
  response.end('data: [DONE]\n\n')
}

/** Serves on loopback for as long as this process has other work. Resolves with the origin. */
export async function serve(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  server.unref().on('connection', (socket) => socket.unref())
  return `http://127.0.0.1:${server.address().port}`
}

/** The base URL of a Chat Completions server that plays the script. */
export const baseUrl = `${await serve(answer)}/v1`

/** Runs a program that does the job and prints its result. */
export async function assertJobRuns(command, args, options) {
  const printed = await run(command, [...args, baseUrl], {
    quiet: true,
    timeout: 120_000,
    ...options,
  })
  assert.deepEqual(JSON.parse(printed), JOB_RESULT)
}
