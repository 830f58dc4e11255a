// The caller's code around a step.

import { copyMessage } from '../data/history.js'
import type { Message } from '../data/message.js'
import type { Provider, ToolChoice } from '../data/provider.js'
import { AgentError } from '../errors.js'
import { checkOptions } from '../options/check-options.js'
import { checkDialects } from '../output/options.js'
import { STEP_RULES } from './config/option-rules.js'
import type { NextStep, StepOverrides } from './config/options.js'
import { checkToolChoice, checkToolNames, type Settings } from './config/settings.js'
import type { Run } from './run.js'
import type { Tool } from './tools/tool.js'

/** What one step asks, of whichever model ends up answering it. */
export interface StepPlan {
  model: Provider
  messages: readonly Message[]
  tools: readonly Tool[]
  toolChoice: ToolChoice | undefined
}

/** Calls one of the user's hooks. What it throws fails the run, as the error's `cause`. */
export async function callHook<Result>(name: string, call: () => Result): Promise<Awaited<Result>> {
  try {
    return await call()
  } catch (cause) {
    throw new AgentError('hook_failed', `${name} threw; see \`cause\`.`, { cause })
  }
}

/** A plan with the changes that the `prepareStep` of each of the run's agents asks for. */
export async function prepareStep(
  run: Run,
  kind: NextStep['kind'],
  plan: StepPlan,
): Promise<StepPlan> {
  let prepared = plan
  for (const agent of run.agents) {
    if (agent.prepareStep) prepared = await askAgent(run, agent, kind, prepared)
  }
  return prepared
}

async function askAgent(
  run: Run,
  agent: Settings,
  kind: NextStep['kind'],
  plan: StepPlan,
): Promise<StepPlan> {
  const { settings, state, scope } = run
  const given = await callHook('`prepareStep`', () =>
    agent.prepareStep?.({
      stepNumber: state.steps.length,
      kind,
      agentName: settings.name,
      // A hook that redacts in place must not change what the session keeps.
      messages: plan.messages.map(copyMessage),
      steps: [...state.steps],
      context: settings.context,
      signal: scope.signal,
    }),
  )
  const changes: StepOverrides = given ?? {}
  checkOptions(changes, STEP_RULES, 'the result of prepareStep()')
  const { model = plan.model, messages = plan.messages, activeTools } = changes
  // What an earlier agent redacts must stay redacted, but it chose among its own models and tools.
  if (agent !== settings) return { ...plan, messages }
  checkDialects(model.capabilities)
  checkToolNames('activeTools', activeTools ?? [], plan.tools)
  const tools = plan.tools.filter(({ name }) => activeTools?.includes(name) ?? true)
  // Only a turn runs tools, so a call forced in any other step would be wasted.
  const toolChoice = (kind === 'turn' && changes.toolChoice) || plan.toolChoice
  checkToolChoice(toolChoice, tools, '`activeTools`')
  return { model, messages, tools, toolChoice }
}

/** Gives the last step to `onStepFinish`, unless that is done or its tools have yet to end. */
export async function reportStep({ state, agents, scope }: Run): Promise<void> {
  const step = state.steps[state.reportedSteps]
  if (!step || state.phase.name === 'tools' || scope.reason) return
  state.reportedSteps++
  for (const hook of new Set(agents.map(({ onStepFinish }) => onStepFinish))) {
    if (hook) await callHook('`onStepFinish`', () => hook(step))
  }
}
