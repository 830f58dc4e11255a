// A support agent whose tools write what they do to a file, and whose model reads its history.
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { setImmediate as nextTask } from 'node:timers/promises'
import { Agent, tool } from 'trueshape'
import { z } from 'zod'

export const resultsFor = (name, messages) =>
  messages
    .flatMap(({ role, content }) => (role === 'tool' ? content : []))
    .filter(({ toolName }) => toolName === name)

/** Makes the calls of each turn, unless the history shows that they may have been made. */
export function carefulModel(turns, input = {}) {
  const model = {
    name: 'careful',
    modelId: 'careful',
    async generate({ messages }) {
      model.lastSent = messages
      const isDue = (name) =>
        resultsFor(name, messages).every(({ output }) => /^Not run/.test(output))
      const due = turns.map((names) => names.filter(isDue)).find((names) => names.length > 0)
      if (!due) return { text: 'Done.', finishReason: 'stop' }
      // Like some local servers, it numbers the calls of every turn from zero.
      const toolCalls = due.map((toolName, index) => {
        return { toolCallId: `call_${index}`, toolName, arguments: JSON.stringify(input) }
      })
      return { text: '', toolCalls, finishReason: 'tool_calls' }
    },
  }
  return model
}

export const TURNS = [
  ['reserve', 'log'],
  ['refund', 'mail'],
]

export const effectsIn = (file) =>
  existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : []

/** `pass` is called before, during and after each tool. */
export function supportAgent(session, effectsFile, pass = () => {}) {
  const tools = TURNS.flat().map((name) =>
    tool({
      name,
      description: '',
      inputSchema: z.object({}),
      needsApproval: name === 'refund',
      async execute() {
        pass(`before ${name}`)
        appendFileSync(effectsFile, `${name}\n`)
        pass(`during ${name}`)
        await nextTask()
        pass(`after ${name}`)
        return 'done'
      },
    }),
  )
  const model = carefulModel(TURNS)
  return { model, agent: new Agent({ name: 'support', model, tools, session }) }
}

/** Approves what waits and otherwise asks, until the agent has answered. */
export async function seeThrough(agent, sessionId) {
  for (let round = 0; round < 5; round++) {
    const pending = await agent.pendingApprovals(sessionId)
    const approvals = Object.fromEntries(pending.map(({ toolCallId }) => [toolCallId, true]))
    try {
      return await (pending.length > 0
        ? agent.resumeApproval({ sessionId }, { approvals })
        : agent.run('Refund me.', { sessionId }))
    } catch (error) {
      if (error.code !== 'approval_required') throw error
    }
  }
  throw new Error('The agent never answered.')
}
