import assert from 'node:assert/strict'
import { createRequire } from 'node:module'
import { test } from 'node:test'
import { Agent, AgentError, ConfigError, InvalidOutputError, memorySession, tool } from 'trueshape'
import { mockProvider } from 'trueshape/testing'
import { BAD, failure, GOOD, lookupTool, scripted, Ticket, triage } from './support.mjs'

const model = mockProvider([GOOD])
const refusedWith = (message) => (error) => {
  assert.ok(error instanceof AgentError)
  assert.match(error.message, message)
  return true
}

for (const [change, message] of [
  [{ name: undefined }, /`name` .* non-empty string/],
  [{ model: undefined }, /`model` .* provider/],
  [{ model: 'gpt-5' }, /trueshape\/providers/],
  [{ model: { doGenerate() {} } }, /fromLanguageModel/],
  [{ schema: Ticket }, /no option `schema`.*outputSchema/],
  [{ constructor: 1 }, /no option `constructor`/],
  [{ outputSchema: { type: 'object' } }, /outputSchema/],
  [{ outputJsonSchema: Ticket }, /plain JSON Schema/],
  [{ outputMode: 'json' }, /'auto', 'strict', 'tool', 'prompt'/],
  [{ mend: 'some' }, /mend/],
  [{ limits: { maxBytes: -1 } }, /maxBytes/],
  [{ maxTurns: 0 }, /`maxTurns` .* 1 or more/],
  [{ maxSteps: 1.5 }, /whole number/],
  [{ maxRetries: '2' }, /`maxRetries`/],
  [{ maxOutputRetries: Number.NaN }, /`maxOutputRetries`/],
  [{ callTimeoutMs: 2 ** 31 }, /milliseconds/],
  [{ tools: { lookup: lookupTool() } }, /list of tools/],
  [{ tools: [lookupTool(), lookupTool()] }, /Two tools are named "lookup"/],
  [{ tools: [undefined] }, /tool's name/],
  [{ toolChoice: 'lookup' }, /type: 'tool'/],
  [{ fallbacks: model }, /list of providers/],
  [{ providerOptions: { seed: 1 } }, /keyed by provider name/],
  [{ session: new Map() }, /load, append and clear/],
]) {
  test(`new Agent() explains a bad ${Object.keys(change)}: ${message.source}`, () => {
    assert.throws(() => new Agent({ name: 'a', model, ...change }), refusedWith(message))
  })
}

for (const [input, options, message] of [
  [undefined, {}, /needs an input/],
  [[], {}, /needs an input/],
  [[{ role: 'bot', content: 'x' }], {}, /Message 0/],
  [[{ role: 'user', content: [{ type: 'image', image: 'x' }] }], {}, /type: 'file'/],
  ['x', 'session-1', /object of options/],
  ['x', { sessionId: 7 }, /`sessionId`/],
  ['x', { signal: new AbortController() }, /AbortSignal/],
  ['x', { timeoutMs: 0 }, /`timeoutMs`/],
  ['x', { toolChoice: { type: 'tool', name: 'lookup' } }, /not in `tools`/],
  ['x', { toolChoice: 'required' }, /no `tools`/],
  ['x', { validateOutput() {} }, /needs an `outputSchema`/],
  ['x', { partials: true }, /`partials`/],
]) {
  test(`a run, whole or streamed, explains: ${message.source}`, async () => {
    const { agent, model } = scripted([GOOD])
    await assert.rejects(agent.run(input, options), refusedWith(message))
    assert.ok((await failure(agent.stream(input, options))) instanceof ConfigError)
    assert.equal(model.calls.length, 0)
  })
}

test('generate needs a prompt or messages, but not both', async () => {
  const { agent } = scripted([GOOD])
  const messages = [{ role: 'user', content: 'x' }]
  for (const options of [undefined, 'x', {}, { prompt: 'x', messages }]) {
    await assert.rejects(agent.generate(options), refusedWith(/`prompt` or `messages`/))
  }
})

test('tool, memorySession and mockProvider check their arguments', () => {
  const { inputs: _, ...whole } = lookupTool()
  assert.throws(() => tool({ ...whole, name: 'look up' }), refusedWith(/64 letters/))
  assert.throws(() => tool({ ...whole, description: undefined }), refusedWith(/`description`/))
  assert.throws(() => tool({ ...whole, execute: undefined }), refusedWith(/`execute`/))
  assert.throws(() => tool({ ...whole, inputSchema: {} }), refusedWith(/inputSchema of tool/))
  assert.throws(() => memorySession({ maxMessages: 0 }), refusedWith(/`maxMessages`/))
  assert.throws(() => mockProvider([]), refusedWith(/list of turns/))
})

test('a value that may be a key is never quoted', () => {
  for (const change of [{ apiKey: 'sk-SECRET' }, { model: 'sk-SECRET' }]) {
    assert.throws(
      () => new Agent({ name: 'a', model, ...change }),
      ({ message }) => !message.includes('SECRET'),
    )
  }
})

test('instanceof works across copies of the package', async () => {
  const copy = createRequire(import.meta.url)('trueshape')
  assert.notEqual(copy.InvalidOutputError, InvalidOutputError)
  const error = await failure(triage([BAD]).agent.run('x'))
  assert.ok(error instanceof copy.InvalidOutputError && error instanceof copy.AgentError)
  assert.ok(!(error instanceof copy.ConfigError))
})

test('an issue whose path is no list is blamed on validateOutput', async () => {
  const validateOutput = () => [{ path: 'severity', message: 'Too high.' }]
  const error = await failure(triage([GOOD], { validateOutput }).agent.run('x'))
  assert.equal(error.code, 'validator_threw')
})

test('a script of bare strings is refused, rather than played as empty replies', () => {
  assert.throws(() => mockProvider(['Hello']), refusedWith(/text: 'Hello'/))
})
