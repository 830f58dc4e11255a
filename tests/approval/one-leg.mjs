// One leg of a run, in a process of its own. It shares only files with the other legs.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { Agent, ApprovalRequiredError, tool } from 'trueshape'
import * as z from 'zod'
import { PROVIDERS } from '../providers/apis/index.mjs'
import { fileStore } from './file-store.mjs'

const { name, modelId, settings, folder, approvals, streamed, handsOver } = JSON.parse(
  process.argv[2],
)

const logged = (toolName, needsApproval, loggedAs = toolName) =>
  tool({
    name: toolName,
    description: 'Acts on an order.',
    inputSchema: z.object({ order: z.number() }),
    needsApproval,
    execute: ({ order }) => appendFileSync(`${folder}/ran`, `${loggedAs} ${order}\n`) ?? 'ok',
  })

const model = PROVIDERS.find((entry) => entry.name === name).factory(modelId, settings)

const billing = new Agent({
  name: 'billing',
  model,
  instructions: 'You are billing.',
  tools: [logged('refund', true, "billing's refund")],
  maxRetries: 0,
})

const agent = new Agent({
  name: 'support',
  model,
  handoffs: handsOver && [billing],
  tools: [logged('lookup', false), logged('refund', true)],
  outputSchema: z.object({ refunded: z.number() }),
  maxRetries: 0,
  session: fileStore(folder),
})

function start() {
  if (!approvals) return agent[streamed ? 'stream' : 'run']('Refund me.', { sessionId: 'kim' })
  const suspension = JSON.parse(readFileSync(`${folder}/suspension`))
  return agent[streamed ? 'streamApproval' : 'resumeApproval'](suspension, { approvals })
}

try {
  console.log(JSON.stringify(await start()))
} catch (error) {
  if (!(error instanceof ApprovalRequiredError)) throw error
  writeFileSync(`${folder}/suspension`, JSON.stringify(error.suspension))
  console.log(JSON.stringify({ pending: error.pending }))
}
