// How a run passes from one agent to the next.
import { AgentError, ConfigError } from '../../errors.js'
import { noticeText } from '../../wasm/prompts.js'
import { mismatch } from '../approval/suspension.js'
import { settingsAfterHandoff } from '../config/settings.js'
import { guardrailsOf } from '../guardrails/ask.js'
import { guardInput } from '../guardrails/stages.js'
import type { Run } from '../run.js'
import { type Reply, systemPrompt } from '../run-state.js'
import type { CheckedCall } from '../tools/check-call.js'
import { type HandoffTool, isHandoff } from './handoff-tool.js'

/**
 * Refuses all but the first handoff among a turn's calls. Whatever would stop that one fails the run
 * here, before the turn is saved or any of its calls has run.
 */
export async function admitHandoff(run: Run, calls: CheckedCall[]): Promise<CheckedCall[]> {
  const toolOf = (each: CheckedCall) => ('tool' in each ? each.tool : undefined)
  const first = calls.find((each) => isHandoff(toolOf(each)))
  if (!first) return calls
  const { state, settings, agents } = run
  const next = withAgent(run, toolOf(first) as HandoffTool)
  if (state.handoffs.length >= settings.maxHandoffs) {
    const path = [agents[0]?.name, ...state.handoffs, next.settings.name].join(' → ')
    throw new AgentError(
      'too_many_handoffs',
      `\`maxHandoffs\` (${settings.maxHandoffs}) is spent: ${path}. Raise it, or tell the agents which of them must answer.`,
    )
  }
  const passed = guardrailsOf(agents, 'input')
  const added = guardrailsOf(next.agents, 'input').filter((each) => !passed.includes(each))
  // A message whose own run failed has had no answer, so it is as new as this run's input.
  const lastAnswer = Math.max(0, state.earlier.map(({ role }) => role).lastIndexOf('assistant'))
  const unanswered = await guardInput(run, added, state.earlier.slice(lastAnswer))
  state.earlier = [...state.earlier.slice(0, lastAnswer), ...unanswered]
  state.messages = await guardInput(run, added, state.messages)
  return calls.map((each) =>
    each !== first && isHandoff(toolOf(each))
      ? { call: each.call, recorded: each.recorded, refusal: noticeText('second-handoff') }
      : each,
  )
}

/** The run as the next agent has it, if this turn, which has ended, hands it over. */
export function handOver(run: Run, { toolCalls }: Reply): Run | undefined {
  const { state, settings } = run
  const ran = toolCalls.filter(({ served }) => served?.ran).map(({ toolName }) => toolName)
  const tool = settings.tools.filter(isHandoff).find(({ name }) => ran.includes(name))
  if (!tool) return undefined
  const next = withAgent(run, tool)
  const { name, instructions, toolChoice } = next.settings
  state.handoffs.push(name)
  state.system = systemPrompt(instructions, state.systemMessages)
  state.toolChoice = toolChoice
  state.failedModels = []
  run.emit({ type: 'agent.handoff', from: settings.name, to: name })
  return next
}

/** A resumed run as the agent that paused it had it. */
export function retraceHandoffs(first: Run): Run {
  return first.state.handoffs.reduce((run, name) => {
    const tool = run.settings.tools.filter(isHandoff).find(({ handsTo }) => handsTo.name === name)
    if (tool) return withAgent(run, tool)
    throw mismatch(`It was handed to "${name}", which "${run.settings.name}" has no handoff to.`)
  }, first)
}

function withAgent(run: Run, { handsTo }: HandoffTool): Run {
  // An agent that gets the run back has the settings that it had, the run's own options included.
  const known = run.agents.find(({ config }) => config === handsTo)
  if (known) return { ...run, settings: known }
  const settings = settingsAfterHandoff(run.settings, handsTo)
  const answerTool = run.output?.answerTool
  if (settings.tools.some(({ name }) => name === answerTool)) {
    throw new ConfigError(
      `The run answers with a tool "${answerTool}", so "${settings.name}" cannot have one.`,
    )
  }
  return { ...run, settings, agents: [...run.agents, settings] }
}
