import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ToolError, tool } from 'trueshape'
import * as z from 'zod'
import { failure, LOOKUP, lookupTool, nextTask, scripted } from './support.mjs'

const DONE = { text: 'Done.' }
const calling = (...inputs) => ({
  toolCalls: inputs.map((input) => ({ toolName: 'lookup', input })),
})

test('a tool gets its input, the context, a signal and the id, and its result goes back', async () => {
  let given
  const lookup = lookupTool((_, options) => {
    given = options
    return { since: new Date(0), gone: undefined }
  })
  const { agent, model } = scripted([{ ...LOOKUP, text: 'Looking.' }, DONE], { tools: [lookup] })
  const context = { user: 'u1' }
  await agent.run('x', { context })
  assert.equal(given.context, context)
  assert.ok(given.signal instanceof AbortSignal)
  const ids = { toolCallId: given.toolCallId, toolName: 'lookup' }
  assert.deepEqual(model.calls[1].messages.slice(1), [
    {
      role: 'assistant',
      content: [
        { type: 'text', text: 'Looking.' },
        { type: 'tool-call', ...ids, input: { id: 7 } },
      ],
    },
    {
      role: 'tool',
      content: [{ type: 'tool-result', ...ids, output: { since: '1970-01-01T00:00:00.000Z' } }],
    },
  ])
})

test('arguments are mended like answers, and the fixes are reported', async () => {
  const lookup = lookupTool()
  const events = []
  const { agent } = scripted([calling("{id: '7',}"), DONE], { tools: [lookup] })
  const { steps } = await agent.run('x', { onEvent: (event) => events.push(event) })
  assert.deepEqual(lookup.inputs, [{ id: 7 }])
  assert.deepEqual(events[1].input, { id: 7 })
  assert.ok(events[1].fixes.length >= 3)
  assert.deepEqual(steps[0].toolCalls[0].input, { id: 7 })
  assert.deepEqual(steps[0].toolCalls[0].fixes, events[1].fixes)
})

for (const [name, turn, told] of [
  ['invalid arguments', calling({ id: 'seven' }), /• id: /],
  ['cut-off arguments', calling('{"id": 7'), /lookup/],
  ['two values for one key', calling('{"id": 7, "id": 8}'), /lookup/],
  ['the last call before the token limit', { ...LOOKUP, finishReason: 'length' }, /cut off/],
  ['an unknown tool', { toolCalls: [{ toolName: 'erase', input: {} }] }, /tools are: lookup/],
]) {
  test(`${name}: nothing runs, and the model is told`, async () => {
    const lookup = lookupTool()
    const { agent, model } = scripted([turn, DONE], { tools: [lookup], onToolError: 'throw' })
    assert.equal((await agent.run('x')).output, 'Done.')
    assert.deepEqual(lookup.inputs, [])
    const [call, result] = model.calls[1].messages.slice(1).map(({ content }) => content[0])
    assert.equal(typeof call.input, 'object')
    assert.equal(result.isError, true)
    assert.match(result.output, told)
  })
}

test('blank arguments are an empty object, and no result is null', async () => {
  const ping = tool({ name: 'ping', description: '', inputSchema: z.object({}), execute() {} })
  const script = [{ toolCalls: [{ toolName: 'ping', input: '' }] }, DONE]
  const { steps } = await scripted(script, { tools: [ping] }).agent.run('x')
  assert.deepEqual(
    [steps[0].toolResults[0].output, steps[0].toolResults[0].isError],
    [null, undefined],
  )
})

test('the calls of one turn run side by side, and their results keep their order', async () => {
  let release
  const secondStarted = new Promise((resolve) => {
    release = resolve
  })
  const lookup = lookupTool(({ id }) =>
    id === 1 ? secondStarted.then(() => 'one') : (release() ?? 'two'),
  )
  const { agent } = scripted([calling({ id: 1 }, { id: 2 }), DONE], { tools: [lookup] })
  const { steps } = await agent.run('x')
  assert.deepEqual(
    steps[0].toolResults.map(({ output }) => output),
    ['one', 'two'],
  )
})

test('a throw, or a result that is not JSON, goes back to the model as an error', async () => {
  for (const [execute, told] of [
    [() => assert.fail('database down'), /^database down$/],
    [() => Promise.reject('plain text'), /^plain text$/],
    [() => ({ toJSON: () => assert.fail('no JSON') }), /^The tool ran, .*\nno JSON$/],
  ]) {
    const { steps } = await scripted([LOOKUP, DONE], { tools: [lookupTool(execute)] }).agent.run(
      'x',
    )
    assert.equal(steps[0].toolResults[0].isError, true)
    assert.match(steps[0].toolResults[0].output, told)
  }
})

test("onToolError: 'throw' fails the run once the other calls have ended", async () => {
  const cause = new Error('database down')
  const lookup = lookupTool(({ id }) => (id === 1 ? Promise.reject(cause) : nextTask()))
  const config = { tools: [lookup], onToolError: 'throw' }
  const error = await failure(scripted([calling({ id: 1 }, { id: 2 })], config).agent.run('x'))
  assert.ok(error instanceof ToolError)
  assert.deepEqual([error.cause, error.toolName], [cause, 'lookup'])
  assert.deepEqual(
    error.steps[0].toolResults.map(({ isError }) => isError),
    [true, undefined],
  )
})

test("a tool's validator that throws fails the run", async () => {
  const inputSchema = z.object({ id: z.number().refine(() => assert.fail('bug')) })
  const tools = [{ ...lookupTool(), inputSchema }]
  assert.equal(
    (await failure(scripted([LOOKUP], { tools }).agent.run('x'))).code,
    'validator_threw',
  )
})

for (const toolChoice of ['required', { type: 'tool', name: 'lookup' }]) {
  test(`toolChoice ${JSON.stringify(toolChoice)} holds until the tool has run`, async () => {
    const script = [calling({ id: 'seven' }), LOOKUP, DONE]
    const { agent, model } = scripted(script, { tools: [lookupTool()], toolChoice })
    await agent.run('x')
    assert.deepEqual(
      model.calls.map((call) => call.toolChoice),
      [toolChoice, toolChoice, 'auto'],
    )
  })
}

test("toolChoice: 'none' runs nothing, even if the server ignores it", async () => {
  const lookup = lookupTool()
  const { agent } = scripted([{ ...LOOKUP, ...DONE }], { tools: [lookup], toolChoice: 'none' })
  const result = await agent.run('x')
  assert.deepEqual([result.messages.at(-1).content, lookup.inputs], ['Done.', []])
})

test('a bigint, Map or Set in a result reaches the model whole', async () => {
  const result = { id: 2n ** 64n, stock: new Map([['bolt', 3]]), tags: new Set(['new']) }
  const { agent } = scripted([LOOKUP, DONE], { tools: [lookupTool(() => result)] })
  const [{ output }] = (await agent.run('x')).steps[0].toolResults
  assert.deepEqual(output, { id: '18446744073709551616', stock: [['bolt', 3]], tags: ['new'] })
})

test('a call without arguments does not run if the reply stopped for an unknown reason', async () => {
  for (const [finishReason, expected] of [
    ['other', []],
    ['tool_calls', [{}]],
  ]) {
    const lookup = { ...lookupTool(), inputSchema: z.object({ id: z.number().optional() }) }
    await scripted([{ ...calling(''), finishReason }, DONE], { tools: [lookup] }).agent.run('x')
    assert.deepEqual(lookup.inputs, expected)
  }
})
