import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { mockProvider } from 'trueshape/testing'
import * as z from 'zod'
import {
  BAD,
  failure,
  fault,
  GOOD,
  LOOKUP,
  lookupTool,
  scripted,
  TICKET,
  triage,
} from './support.mjs'

const DOWN = { error: fault('server_error', { retryable: false }) }

describe('prepareStep', () => {
  test('its messages go to turns, repairs and fallbacks, and not to the session', async () => {
    const spare = mockProvider([LOOKUP, BAD, GOOD])
    const seen = []
    function prepareStep({ stepNumber, kind, messages, steps, context }) {
      seen.push([stepNumber, kind, steps.length, context, messages[0].content])
      messages[0].content = '[card]'
      return { messages }
    }
    const config = { tools: [lookupTool()], fallbacks: [spare], prepareStep }
    const { agent, model } = triage([DOWN], config)
    const { messages } = await agent.run('4242', { context: 'c' })
    assert.deepEqual(seen, [
      [0, 'turn', 0, 'c', '4242'],
      [1, 'turn', 1, 'c', '4242'],
      [2, 'repair', 2, 'c', '4242'],
    ])
    const sent = [...model.calls, ...spare.calls].map((call) => call.messages[0].content)
    assert.deepEqual(sent, Array(4).fill('[card]'))
    assert.equal(messages[0].content, '4242')
  })

  test('a model holds for one step, and its failure rules out no other', async () => {
    const models = [[DOWN], [LOOKUP]].map((script, at) =>
      mockProvider(script, { modelId: `${at}` }),
    )
    const { agent } = triage([GOOD], {
      tools: [lookupTool()],
      fallbacks: [mockProvider([LOOKUP], { modelId: 'spare' })],
      prepareStep: async ({ stepNumber }) => ({ model: models[stepNumber] }),
    })
    const { steps } = await agent.run('x')
    assert.deepEqual(
      steps.map(({ modelId }) => modelId),
      ['spare', '1', 'mock-model'],
    )
  })

  test('a tool that is not active is not offered, and does not run if called', async () => {
    const inText = { text: '<tool_call>{"name": "lookup", "arguments": {"id": 1}}</tool_call>' }
    const tools = [lookupTool(), lookupTool(undefined, 'other')]
    const prepareStep = ({ stepNumber }) => ({ activeTools: [['other'], []][stepNumber] })
    const { agent, model } = triage([LOOKUP, inText, LOOKUP, GOOD], { tools, prepareStep })
    const { steps } = await agent.run('x')
    assert.deepEqual(
      model.calls.map((call) => call.tools.map(({ name }) => name).join()),
      ['other', '', 'lookup,other', 'lookup,other'],
    )
    assert.deepEqual(tools[0].inputs, [{ id: 7 }])
    assert.equal(steps[0].toolResults[0].isError, true)
  })

  test('a tool choice holds for its turn, both ways, and never for a repair', async () => {
    const lookup = lookupTool()
    const prepareStep = ({ stepNumber }) => ({ toolChoice: stepNumber === 1 ? 'none' : 'required' })
    const config = { tools: [lookup], toolChoice: 'none', prepareStep }
    const { agent, model } = triage([LOOKUP, LOOKUP, GOOD], config)
    await agent.run('x')
    assert.deepEqual(
      model.calls.map(({ toolChoice }) => toolChoice),
      ['required', 'none', 'none'],
    )
    assert.equal(lookup.inputs.length, 1)
  })

  test('a wrong result is named, and no call is made', async () => {
    const results = [
      [{ mesages: [] }, /no option `mesages`/],
      [{ messages: [] }, /at least one message/],
      [{ model: 'gpt' }, /must be a provider/],
      [{ activeTools: ['find'] }, /names "find"/],
      [{ activeTools: [], toolChoice: 'required' }, /no `activeTools`/],
      [[{ role: 'user', content: 'x' }], /takes an object/],
    ]
    for (const [result, message] of results) {
      const { agent, model } = triage([GOOD], { tools: [lookupTool()], prepareStep: () => result })
      await assert.rejects(agent.run('x'), { code: 'invalid_config', message })
      assert.equal(model.calls.length, 0)
    }
  })
})

describe('onStepFinish', () => {
  test('it gets each step once, with its results, before the next call', async () => {
    const seen = []
    async function onStepFinish({ kind, toolResults }) {
      await sleep(1)
      seen.push([kind, toolResults.length, model.calls.length])
    }
    const config = { tools: [lookupTool()], maxTurns: 1, maxOutputRetries: 2, onStepFinish }
    const { agent, model } = triage([LOOKUP, BAD, GOOD], config)
    await agent.run('x')
    assert.deepEqual(seen, [
      ['turn', 1, 1],
      ['repair', 0, 2],
      ['repair', 0, 3],
    ])
  })

  test('a step has its time, ids and reasoning', async () => {
    const known = { responseId: 'resp_1', requestId: 'req_1', reasoningText: 'Hm.' }
    const generate = () => sleep(30, { text: 'Hi', finishReason: 'stop', ...known })
    const { agent } = scripted([GOOD], { model: { name: 'own', modelId: 'm', generate } })
    const [step] = (await agent.run('x')).steps
    assert.deepEqual(step, { ...step, ...known })
    assert.ok(step.durationMs >= 25)
  })

  test("a step's time is in the JSON of a result", async () => {
    const { steps } = JSON.parse(JSON.stringify(await scripted([GOOD]).agent.run('x')))
    assert.equal(typeof steps[0].durationMs, 'number')
  })
})

for (const hook of ['prepareStep', 'onStepFinish']) {
  test(`${hook} that throws fails the run with its cause, and nothing is stored`, async () => {
    const cause = fault()
    const spare = mockProvider([GOOD])
    const { agent } = triage([GOOD], { [hook]: () => Promise.reject(cause), fallbacks: [spare] })
    const error = await failure(agent.run('x', { sessionId: 's' }))
    assert.deepEqual([error.code, error.cause, spare.calls], ['hook_failed', cause, []])
    assert.match(error.message, new RegExp(hook))
    assert.deepEqual(await agent.session.load('s'), [])
  })
}

describe('asTool', () => {
  const description = 'Classify a message.'
  const asking = (input, inner, options) => {
    const tools = [inner.asTool({ description, ...options })]
    return scripted([{ toolCalls: [{ toolName: tools[0].name, input }] }, { text: 'Ok' }], {
      tools,
    })
  }

  test("the agent gets the prompt and the context, and its usage is added to its caller's", async () => {
    const lookup = lookupTool((_, { context }) => context)
    const inner = triage([LOOKUP, GOOD], { tools: [lookup] })
    const { agent, model } = asking("{prompt: 'It crashes'}", inner.agent)
    const { steps, usage } = await agent.run('x', { context: 'kim' })
    assert.deepEqual(model.calls[0].tools[0].inputSchema.required, ['prompt'])
    const [question, , result] = inner.model.calls[1].messages
    assert.deepEqual([question.content, result.content[0].output], ['It crashes', 'kim'])
    assert.deepEqual(steps[0].toolResults[0].output, TICKET)
    const totals = [steps[0].usage, steps[0].toolUsage, usage].map((each) => each.totalTokens)
    assert.deepEqual(totals, [15, 30, 60])
  })

  test('a caller that is aborted has the tokens spent so far, at any depth', async () => {
    const controller = new AbortController()
    const stalled = lookupTool(() => new Promise(() => controller.abort()))
    const middle = asking({ prompt: 'x' }, triage([LOOKUP], { tools: [stalled] }).agent)
    const { agent } = asking({ prompt: 'x' }, middle.agent)
    const error = await failure(agent.run('x', { signal: controller.signal }))
    assert.deepEqual([error.code, error.usage.totalTokens], ['aborted', 45])
  })

  test('with a schema, the validated arguments are its input', async () => {
    const inner = scripted([{ text: 'Seven' }])
    const options = { name: 'spell', inputSchema: z.object({ n: z.number() }) }
    await asking({ n: '7' }, inner.agent, options).agent.run('x')
    assert.equal(inner.model.calls[0].messages[0].content, '{"n":7}')
  })

  test('a run that fails or is cut is an error of the tool, and is still counted', async () => {
    const cut = scripted([{ text: 'Half of', finishReason: 'length' }])
    for (const inner of [triage([BAD], { maxOutputRetries: 0 }), cut]) {
      const { steps, usage } = await asking({ prompt: 'x' }, inner.agent).agent.run('x')
      assert.deepEqual([steps[0].toolResults[0].isError, usage.totalTokens], [true, 45])
    }
  })

  test('it can wait for approval as a whole, but not inside', async () => {
    const { agent } = asking({ prompt: 'x' }, triage([GOOD]).agent, { needsApproval: true })
    await assert.rejects(agent.run('x'), { code: 'approval_required' })
    const inner = triage([GOOD], { tools: [{ ...lookupTool(), needsApproval: true }] })
    assert.throws(() => inner.agent.asTool({ description }), /"lookup" needs approval/)
  })
})
