import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { outputInstructions, tool } from 'trueshape'
import { mockProvider } from 'trueshape/testing'
import * as z from 'zod'
import {
  BAD,
  failure,
  fault,
  GOOD,
  kinds,
  LOOKUP,
  lookupTool,
  scripted,
  TICKET,
  Ticket,
  triage,
} from './support.mjs'

const answering = (input, toolName = 'final_answer') => ({ toolCalls: [{ toolName, input }] })
const formats = (model) => model.calls.map(({ responseFormat }) => responseFormat !== undefined)
const choices = (model) => model.calls.map(({ toolChoice }) => toolChoice)
const FORCED = { type: 'tool', name: 'final_answer' }

describe('native formats', () => {
  test("'prompt', or a model with no native format, sends the schema in the prompt alone", async () => {
    for (const config of [{ outputMode: 'prompt' }, { mock: { capabilities: {} } }]) {
      const { agent, model } = triage([GOOD], config)
      await agent.run('x')
      assert.deepEqual(
        [formats(model), model.calls[0].system],
        [[false], outputInstructions(Ticket)],
      )
    }
  })

  test('a format that would block tools is left off the calls that may use them', async () => {
    const mock = { capabilities: { format: 'plain' } }
    const { agent, model } = triage([LOOKUP, BAD, GOOD], { mock, tools: [lookupTool()] })
    await agent.run('x')
    await agent.run('x', { tools: [] })
    await agent.run('x', { toolChoice: 'none' })
    assert.deepEqual(formats(model), [false, false, true, true, true])
  })

  const Note = z.object({ title: z.string(), tag: z.string().optional() })

  test("'strict' rewrites the schema, shows the original, and undoes it with no fix", async () => {
    const config = { outputSchema: Note, outputMode: 'strict', mend: 'none' }
    const { agent, model } = scripted([{ text: '{"title":"a","tag":null}' }], config)
    const { output, text, fixes } = await agent.run('x')
    assert.deepEqual([output, JSON.parse(text), fixes], [{ title: 'a' }, { title: 'a' }, []])
    const [{ responseFormat, system }] = model.calls
    assert.deepEqual(
      [responseFormat.strict, responseFormat.schema.required],
      [true, ['title', 'tag']],
    )
    assert.equal(system, outputInstructions(Note))
  })

  test('a root that is no object is accepted in both its forms', async () => {
    for (const text of ['{"value":[1,2]}', '[1,2]']) {
      const config = { outputSchema: z.array(z.number()), outputMode: 'strict' }
      const result = await scripted([{ text }], config).agent.run('x')
      assert.deepEqual([result.output, result.text, result.fixes], [[1, 2], '[1,2]', []])
    }
  })

  test('tool schemas are rewritten and undone too', async () => {
    const saved = []
    const inputSchema = Note.extend({ counts: z.record(z.string(), z.number()) })
    const save = tool({ name: 'save', description: '', inputSchema, execute: (x) => saved.push(x) })
    const input = { title: 'a', tag: null, counts: [{ key: 'k', value: 1 }] }
    const config = { tools: [save], outputMode: 'strict', mend: 'none' }
    const { agent, model } = triage([answering(input, 'save'), GOOD], config)
    await agent.run('x')
    assert.deepEqual(saved, [{ title: 'a', counts: { k: 1 } }])
    assert.equal(model.calls[0].tools[0].strict, true)
    assert.deepEqual(model.calls[1].messages[1].content[0].input, input)
  })

  test('what a dialect cannot express goes in the prompt, or as a looser tool', async () => {
    const Tree = z.object({ children: z.array(z.lazy(() => Tree)) })
    const strict = 'anthropic-strict'
    const capabilities = { strictFormat: strict, strictTool: strict, formatWithTools: true }
    const tools = [{ ...lookupTool(), inputSchema: Tree }]
    const config = { mock: { capabilities }, outputSchema: Tree, outputMode: 'strict', tools }
    const { agent, model } = scripted([{ text: '{"children":[]}' }], config)
    assert.deepEqual((await agent.run('x')).output, { children: [] })
    assert.deepEqual([formats(model), model.calls[0].tools[0].strict], [[false], false])
  })

  test("tools past Anthropic's caps for one request go as non-strict", async () => {
    async function strictTools(count, inputSchema, outputSchema) {
      const strict = 'anthropic-strict'
      const capabilities = { strictFormat: strict, strictTool: strict, formatWithTools: true }
      const tools = Array.from({ length: count }, (_, index) => ({
        ...lookupTool(),
        name: `t${index}`,
        inputSchema,
      }))
      const { agent, model } = triage([GOOD], {
        mock: { capabilities },
        outputMode: 'strict',
        tools,
      })
      await agent.run('x', { outputSchema })
      return model.calls[0].tools.filter((each) => each.strict).length
    }
    assert.equal(await strictTools(22, Ticket), 20)
    assert.equal(await strictTools(10, Ticket.partial()), 8)
    assert.equal(await strictTools(10, Ticket.partial(), Ticket.partial()), 7)
    assert.equal(await strictTools(20, z.object({ a: z.string().nullable() })), 16)
  })

  test('an outputJsonSchema is shown and sent, but only the validator judges', async () => {
    const outputJsonSchema = { type: 'object', description: 'Anything goes.' }
    const { agent, model } = triage([BAD, GOOD], { outputJsonSchema })
    assert.deepEqual(kinds(await agent.run('x')), ['turn', 'repair'])
    const [{ responseFormat, system }] = model.calls
    assert.deepEqual([responseFormat.schema, responseFormat.strict], [outputJsonSchema, false])
    assert.match(system, /Anything goes\./)
  })

  test('an outputJsonSchema gets no rewrite that a looser validator would leave in place', async () => {
    const Counts = z.object({ counts: z.record(z.string(), z.number()) })
    const outputJsonSchema = z.toJSONSchema(Counts)
    const config = { outputSchema: z.object({ counts: z.unknown() }), outputJsonSchema }
    const script = [{ text: '{"counts":{"a":1}}' }]

    const strict = scripted(script, { ...config, outputMode: 'strict' })
    await strict.agent.run('x')
    const { schema, strict: isStrict } = strict.model.calls[0].responseFormat
    assert.deepEqual([schema.properties.counts.type, isStrict], ['object', false])

    const mock = { capabilities: { format: 'anthropic-strict', tool: 'anthropic-strict' } }
    const { agent, model } = scripted(script, { ...config, mock })
    await agent.run('x')
    await agent.run('x', { outputMode: 'tool' })
    assert.equal(model.calls[0].responseFormat, undefined)
    assert.equal(model.calls[1].tools[0].inputSchema.properties.counts.type, 'object')
  })

  test('an outputJsonSchema describes a validator that cannot describe itself', async () => {
    const opaque = { '~standard': { version: 1, vendor: 'own', validate: (value) => ({ value }) } }
    const { agent } = scripted([GOOD], { outputSchema: opaque })
    assert.equal((await failure(agent.run('x'))).code, 'undescribable_schema')
    assert.deepEqual(
      (await agent.run('x', { outputJsonSchema: { type: 'object' } })).output,
      TICKET,
    )
  })
})

describe("'tool' mode", () => {
  const outputMode = 'tool'

  test('the answer tool is forced, and its call is stored as a plain answer', async () => {
    const { agent, model } = triage([answering(TICKET)], { outputMode })
    const result = await agent.run('x')
    assert.deepEqual([result.output, result.text], [TICKET, GOOD.text])
    assert.deepEqual([choices(model), formats(model)], [[FORCED], [false]])
    assert.match(model.calls[0].system, /final_answer/)
    assert.deepEqual(result.messages.at(-1), { role: 'assistant', content: GOOD.text })
  })

  test('two broken answer calls are not spliced into one answer', async () => {
    const toolCalls = ['{"ids":[1', '2]}'].map((input) => ({ toolName: 'final_answer', input }))
    const outputSchema = z.object({ ids: z.array(z.number()) })
    const { agent } = scripted([{ toolCalls }], { outputSchema, outputMode })
    assert.equal((await failure(agent.run('x'))).reason, 'truncated')
  })

  test('beside tools some call is required, and a repair answers the failed call', async () => {
    const script = [LOOKUP, answering(BAD.text), answering(TICKET)]
    const { agent, model } = triage(script, { outputMode, tools: [lookupTool()] })
    const events = []
    const result = await agent.run('x', { onEvent: (event) => events.push(event) })
    assert.deepEqual(kinds(result), ['turn', 'turn', 'repair'])
    assert.deepEqual(choices(model), ['required', 'required', FORCED])
    const [call, told] = model.calls[2].messages.slice(-2).map(({ content }) => content[0])
    assert.deepEqual([told.toolCallId, told.isError], [call.toolCallId, true])
    assert.match(told.output, /• severity: /)
    assert.ok(events.every(({ toolName }) => toolName !== 'final_answer'))
  })

  test('a model that refuses forcing is not forced, and may answer in text', async () => {
    const mock = { capabilities: { forcedToolChoice: false } }
    const { agent, model } = triage([BAD, GOOD], { outputMode, mock, tools: [lookupTool()] })
    assert.deepEqual((await agent.run('x')).output, TICKET)
    assert.deepEqual(choices(model), ['auto', 'auto'])
  })

  test("the answer tool gives way to a user's tool of the same name", async () => {
    const own = lookupTool(undefined, 'final_answer')
    const script = [answering({ id: 1 }), answering(TICKET, 'final_answer_2')]
    const { agent } = triage(script, { outputMode, tools: [own] })
    assert.deepEqual([(await agent.run('x')).output, own.inputs], [TICKET, [{ id: 1 }]])
  })

  test('an answer given along with other calls waits for their results', async () => {
    const early = { ...TICKET, severity: 1 }
    const both = { toolCalls: [...answering(early).toolCalls, ...LOOKUP.toolCalls] }
    const lookup = lookupTool()
    const { agent } = triage([both, answering(TICKET)], { outputMode, tools: [lookup] })
    const { output, steps } = await agent.run('x')
    assert.deepEqual([output, lookup.inputs.length], [TICKET, 1])
    assert.deepEqual(
      steps[0].toolResults.map(({ isError }) => isError),
      [true, undefined],
    )
  })

  test('two answer calls must agree', async () => {
    const run = (second) => {
      const toolCalls = [TICKET, second].flatMap((input) => answering(input).toolCalls)
      return triage([{ toolCalls }], { outputMode }).agent.run('x')
    }
    assert.deepEqual((await run(TICKET)).output, TICKET)
    assert.equal((await failure(run({ ...TICKET, severity: 1 }))).reason, 'ambiguous')
  })

  test('a call that the token limit ended is cut, however whole it looks', async () => {
    const script = [{ ...answering(TICKET), finishReason: 'length' }]
    assert.equal((await failure(triage(script, { outputMode }).agent.run('x'))).reason, 'truncated')
  })

  test('a root that is no object travels inside one', async () => {
    const config = { outputMode, outputSchema: z.enum(['yes', 'no']) }
    const { agent, model } = scripted([answering({ value: 'no' })], config)
    const { output, text } = await agent.run('x')
    assert.deepEqual(
      [output, text, model.calls[0].tools[0].inputSchema.type],
      ['no', '"no"', 'object'],
    )
  })
})

describe('stepping down', () => {
  const REJECTED = { error: fault('format_rejected', { retryable: false }) }

  test('auto drops a rejected format, says so, and remembers it for that model and schema', async () => {
    const { agent, model } = triage([REJECTED, BAD, GOOD], { maxRetries: 0 })
    const events = []
    await agent.run('x', { onEvent: (event) => events.push(event) })
    assert.deepEqual([events[1].type, events[1].action], ['model.retry', 'step-down'])
    assert.equal(model.calls[1].system, model.calls[0].system)
    await agent.run('x')
    await agent.run('x', { outputSchema: Ticket.partial() })
    assert.deepEqual(formats(model), [true, false, false, false, true])

    const other = mockProvider([GOOD])
    await agent.run('x', { model: other })
    assert.deepEqual(formats(other), [true])
  })

  test('it is not remembered unless it worked', async () => {
    const { agent, model } = triage([REJECTED, REJECTED, GOOD])
    assert.equal((await failure(agent.run('x'))).code, 'format_rejected')
    await agent.run('x')
    assert.deepEqual(formats(model), [true, false, true])
  })

  test("no other 400 steps down, and 'strict' never does", async () => {
    const badRequest = { error: fault('bad_request', { retryable: false }) }
    for (const [turn, outputMode] of [
      [badRequest, 'auto'],
      [REJECTED, 'strict'],
    ]) {
      const { agent, model } = triage([turn, GOOD], { outputMode })
      assert.deepEqual([await failure(agent.run('x')), model.calls.length], [turn.error, 1])
    }
  })
})
