// `generate({ prompt, outputSchema })`, and the two helpers that it is made of.
import assert from 'node:assert/strict'
import { json } from 'node:stream/consumers'
import { test } from 'node:test'
import { Agent, AgentError, outputInstructions, parseStructuredOutput } from 'trueshape'
import { google } from 'trueshape/providers'
import { z } from 'zod'
import { failure, kinds, LOOKUP, lookupTool, scripted, serve } from '../agent/support.mjs'

const Person = z.object({
  name: z.string(),
  age: z.number(),
  profession: z.string(),
  city: z.string(),
})
const PERSON = { name: 'Ana', age: 41, profession: 'vet', city: 'Porto' }
const RIGHT = { text: JSON.stringify(PERSON) }
const WRONG = { text: 'Sure! Here is the JSON: {...}' }
const ask = { prompt: 'Ana, 41, is a vet in Porto.', outputSchema: Person }

test('a Gemini agent extracts a person with a schema given for the call', async (t) => {
  const seen = []
  const baseUrl = await serve(t, async (request, response) => {
    seen.push({ url: request.url, body: await json(request) })
    const content = { role: 'model', parts: [RIGHT] }
    response.setHeader('content-type', 'application/json')
    response.end(JSON.stringify({ candidates: [{ content, finishReason: 'STOP' }] }))
  })
  const agent = new Agent({
    name: 'extractor',
    instructions: 'Extract the person.',
    model: google('gemini-3.1-pro-preview', { baseUrl, apiKey: 'test-key' }),
  })
  const result = await agent.generate(ask)
  assert.deepEqual([result.output, result.text], [PERSON, RIGHT.text])
  assert.match(seen[0].url, /gemini-3\.1-pro-preview:generateContent$/)
  assert.equal(seen[0].body.generationConfig.responseJsonSchema.properties.age.type, 'number')
})

test('the system prompt ends with outputInstructions(schema)', async () => {
  const { agent, model } = scripted([RIGHT], { instructions: 'Extract the person.' })
  assert.deepEqual(kinds(await agent.generate(ask)), ['turn'])
  assert.equal(model.calls[0].system, `Extract the person.\n\n${outputInstructions(Person)}`)
  assert.deepEqual(model.calls[0].messages, [{ role: 'user', content: ask.prompt }])
})

test('parseStructuredOutput strips a fence, and gives a failure as a value', () => {
  const fenced = parseStructuredOutput(`\`\`\`json\n${RIGHT.text}\n\`\`\``, Person)
  assert.deepEqual([fenced.success, fenced.data], [true, PERSON])
  for (const text of [WRONG.text, '', '{"name": 1}']) {
    const { success, error } = parseStructuredOutput(text, Person)
    assert.deepEqual([success, typeof error], [false, 'string'])
  }
})

test('a failed reply is pushed as the assistant, and the correction as the user', async () => {
  const { agent, model } = scripted([WRONG, RIGHT])
  assert.deepEqual((await agent.generate(ask)).output, PERSON)
  const { messages } = model.calls[1]
  assert.deepEqual(
    messages.map(({ role }) => role),
    ['user', 'assistant', 'user'],
  )
  assert.equal(messages[1].content, WRONG.text)
  assert.match(messages[2].content, /JSON/)
})

test('repairs and tool turns draw on the one maxSteps budget', async () => {
  const script = [LOOKUP, WRONG, WRONG, RIGHT]
  const start = (maxSteps) => scripted(script, { maxSteps, tools: [lookupTool()] }).agent
  assert.deepEqual(kinds(await start(4).generate(ask)), ['turn', 'turn', 'repair', 'repair'])

  const error = await failure(start(3).generate(ask))
  assert.ok(error instanceof AgentError)
  assert.deepEqual([error.steps.length, error.attempts], [3, 1])
  assert.match(error.message, /maxSteps/)
})

test('maxSteps is 10 by default, and maxOutputRetries counts only when it is given', async () => {
  const calls = async (options) => {
    const { agent, model } = scripted([WRONG])
    await failure(agent.generate({ ...ask, ...options }))
    return model.calls.length
  }
  assert.deepEqual([await calls({}), await calls({ maxOutputRetries: 2 })], [10, 3])
})
