// Native calls whose name or arguments are not quite right.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { tool } from 'trueshape'
import * as z from 'zod'
import { scripted } from './support.mjs'

const Purge = z.object({ days: z.number(), folder: z.string().optional() })

async function call(input, { inputSchema = Purge, toolName = 'purge_mail', mend } = {}) {
  const inputs = []
  const execute = (each) => inputs.push(each)
  const tools = [tool({ name: 'purge_mail', description: 'Purge.', inputSchema, execute })]
  const { agent } = scripted([{ toolCalls: [{ toolName, input }] }, { text: 'Done.' }], {
    tools,
    mend,
  })
  const [{ toolCalls, toolResults }] = (await agent.run('Go')).steps
  return { inputs, recorded: toolCalls[0], told: toolResults[0].output }
}

test('two different values as arguments are refused', async () => {
  for (const input of ['{"days":30}{"town":"Wick"}', '{"town":"Wick"}\n{"days":30}']) {
    assert.deepEqual((await call(input)).inputs, [])
  }
  assert.deepEqual((await call('{"days":30}{"days":30}')).inputs, [{ days: 30 }])
})

test('a key that would be dropped while a declared one is absent stops the call', async () => {
  const { inputs, told } = await call({ days: 30, dir: 'drafts' })
  assert.deepEqual(inputs, [])
  assert.match(told, /dir.*no such key.*"folder"/)

  const Rule = z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('disk'), dir: z.string().optional() }),
    z.object({ kind: z.literal('mail'), folder: z.string().default('*') }),
  ])
  const inputSchema = z.object({ rules: z.array(Rule) })
  const nested = await call({ rules: [{ kind: 'mail', dir: 'drafts' }] }, { inputSchema })
  assert.deepEqual(nested.inputs, [])
  assert.match(nested.told, /rules\[0\]\.dir.*"folder"/)
})

test('an extra key beside a complete call, or one that the tool gets, does not', async () => {
  const complete = { days: 30, folder: 'drafts' }
  assert.deepEqual((await call({ ...complete, reason: 'old' })).inputs, [complete])
  assert.deepEqual((await call({ days: 30, Folder: 'drafts' })).inputs, [complete])
  const input = { days: 30, dir: 'drafts' }
  assert.deepEqual((await call(input, { inputSchema: Purge.loose() })).inputs, [input])
})

test('a garbled name runs the one tool that it can mean', async () => {
  const input = { days: 30 }
  for (const toolName of [
    'Purge_Mail',
    'functions.purge_mail:0',
    'purge_mail<|channel|>commentary',
  ]) {
    const { inputs, recorded } = await call(input, { toolName })
    assert.deepEqual([inputs, recorded.toolName], [[input], 'purge_mail'])
    assert.deepEqual(recorded.fixes, [{ kind: 'tool-name', path: [], span: [0, toolName.length] }])
    assert.match((await call(input, { toolName, mend: 'syntax' })).told, /no such tool/)
  }
  assert.match((await call(input, { toolName: 'purge' })).told, /no such tool/)
})
