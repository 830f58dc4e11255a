import assert from 'node:assert/strict'
import { ApprovalRequiredError, tool } from 'trueshape'
import * as z from 'zod'
import { failure } from '../agent/support.mjs'

export const DONE = { text: 'Done.' }

export const call = (toolCallId, input = { cents: 500 }, toolName = 'refund') => ({
  toolCallId,
  toolName,
  input,
})
export const turn = (...toolCalls) => ({ toolCalls })

/** A tool that needs approval, and keeps the inputs it was run with in `.inputs`. */
export function refundTool(changes) {
  const inputs = []
  const made = tool({
    name: 'refund',
    description: 'Pay money back.',
    inputSchema: z.object({ cents: z.number() }),
    needsApproval: true,
    execute: (input) => inputs.push(input) && 'paid',
    ...changes,
  })
  return { ...made, inputs }
}

/** The pause that `work` ends in, with its suspension as a store would give it back. */
export async function pauseOf(work) {
  const error = await failure(work)
  assert.ok(error instanceof ApprovalRequiredError, error)
  const suspension = JSON.parse(JSON.stringify(error.suspension))
  assert.deepEqual(suspension, error.suspension)
  return { error, suspension, pending: error.pending }
}

export const approveAll = (pending) => ({
  approvals: Object.fromEntries(pending.map(({ toolCallId }) => [toolCallId, true])),
})

export const resultsIn = (messages) =>
  messages.flatMap(({ role, content }) => (role === 'tool' ? content : []))
