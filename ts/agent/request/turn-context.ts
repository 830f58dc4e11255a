import { settingsOf } from '../../output/options.js'
import { readArguments } from '../../turn/arguments.js'
import { offerOf, type TurnContext } from '../../turn/context.js'
import type { StepPlan } from '../hooks.js'
import type { Run } from '../run.js'
import type { PreparedCall } from './build-request.js'

/** What the calls in the reply to this request are judged by. */
export function turnContext(
  { settings, output, state }: Run,
  plan: StepPlan,
  { request, toolUndo }: PreparedCall,
): TurnContext {
  const { tools, mend, limits } = settings
  const names = tools.map(({ name }) => name)
  return {
    // A model can call a tool that it knows from the history, though this step does not offer it.
    offer: offerOf(names, output?.schema, output?.answerTool),
    active: plan.tools.map(({ name }) => name),
    answerTool: output?.answerTool,
    toolChoice: plan.toolChoice,
    settings: settingsOf({ mend, limits }),
    async inputOf(call) {
      const schema = tools.find(({ name }) => name === call.toolName)?.inputSchema
      const undo = toolUndo.get(call.toolName)
      const read = schema && (await readArguments(call, schema, { mend, limits, undo }))
      return read?.success ? read : undefined
    },
    shown: () => request,
    earlier: () => state.steps,
  }
}
