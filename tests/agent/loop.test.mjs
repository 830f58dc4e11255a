import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { InvalidOutputError, RefusalError } from 'trueshape'
import { mockProvider } from 'trueshape/testing'
import * as z from 'zod'
import {
  BAD,
  failure,
  GOOD,
  kinds,
  LOOKUP,
  lookupTool,
  scripted,
  TICKET,
  triage,
} from './support.mjs'

describe('the result', () => {
  test('without a schema, output and text are the reply', async () => {
    const { agent, model } = scripted([{ text: 'Hello.' }])
    const usage = { inputTokens: 10, outputTokens: 5, totalTokens: 15 }
    const step = { kind: 'turn', text: 'Hello.', toolCalls: [], toolResults: [] }
    const result = await agent.run('Hi')
    const [{ durationMs }] = result.steps
    assert.deepEqual(result, {
      output: 'Hello.',
      text: 'Hello.',
      fixes: [],
      steps: [{ ...step, modelId: 'mock-model', finishReason: 'stop', usage, durationMs }],
      turns: 1,
      usage,
      messages: [
        { role: 'user', content: 'Hi' },
        { role: 'assistant', content: 'Hello.' },
      ],
      stopReason: 'finish',
      agentName: 'test',
    })
    const { system, responseFormat, toolChoice, onDelta } = model.calls[0]
    assert.deepEqual([system, responseFormat, toolChoice, onDelta], Array(4).fill(undefined))
  })

  test('a mended answer adds no step, and its text is what the validator saw', async () => {
    const text = "{category: 'BUG', severity: '4', summary: 'Export crashes',}"
    const result = await triage([{ text }]).agent.run('x')
    assert.deepEqual([result.output, JSON.parse(result.text)], [TICKET, TICKET])
    assert.deepEqual([kinds(result), result.steps[0].text], [['turn'], text])
    assert.ok(result.fixes.some(({ path }) => path[0] === 'severity'))
  })

  test("with mend: 'none' the same slip costs a repair", async () => {
    const script = [{ text: GOOD.text.replace('}', ',}') }, GOOD]
    assert.deepEqual(kinds(await triage(script, { mend: 'none' }).agent.run('x')), [
      'turn',
      'repair',
    ])
  })

  test('transforms, dates and async refinements run, once', async () => {
    let checks = 0
    const outputSchema = z.object({
      at: z.date(),
      tags: z.string().transform((text) => text.split('|')),
      id: z.string().refine(async () => ++checks),
    })
    const text = '{"at":"2026-03-01","tags":"a|b","id":"x"}'
    const result = await scripted([{ text }]).agent.run('x', { outputSchema })
    assert.deepEqual(result.output, { at: new Date('2026-03-01'), tags: ['a', 'b'], id: 'x' })
    assert.deepEqual([result.text, checks], [text, 1])
  })

  test('falsy answers are answers', async () => {
    for (const [outputSchema, value] of [
      [z.boolean(), false],
      [z.number(), 0],
      [z.string(), ''],
      [z.string().nullable(), null],
    ]) {
      const { agent } = scripted([{ text: JSON.stringify(value) }], { outputSchema })
      assert.equal((await agent.run('x')).output, value)
    }
  })

  test('usage adds cached and reasoning tokens where they are reported', async () => {
    const script = [
      { ...BAD, usage: { inputTokens: 9, outputTokens: 4, reasoningTokens: 3 } },
      { ...GOOD, usage: { inputTokens: 12, cachedInputTokens: 8, reasoningTokens: 0 } },
    ]
    assert.deepEqual((await triage(script).agent.run('x')).usage, {
      inputTokens: 21,
      outputTokens: 4,
      totalTokens: 25,
      reasoningTokens: 3,
      cachedInputTokens: 8,
    })
  })
})

describe('budgets', () => {
  const tools = [lookupTool()]

  test('without a schema, spent turns end the run as max_turns', async () => {
    const result = await scripted([{ ...LOOKUP, text: 'Looking.' }], { tools }).agent.run('x')
    assert.deepEqual([result.stopReason, result.turns, result.text], ['max_turns', 10, 'Looking.'])
    assert.equal(result.messages.at(-1).role, 'tool')
  })

  test('with a schema, a repair with tools switched off asks for the answer', async () => {
    const { agent, model } = triage([LOOKUP, LOOKUP, GOOD], { tools, maxTurns: 2 })
    const result = await agent.run('x')
    assert.deepEqual([result.output, result.stopReason], [TICKET, 'max_turns'])
    assert.deepEqual(kinds(result), ['turn', 'turn', 'repair'])
    assert.equal(model.calls[2].toolChoice, 'none')
    assert.equal(model.calls[2].messages.at(-1).role, 'user')
    assert.deepEqual(
      result.messages.map(({ role }) => role),
      ['user', 'assistant', 'tool', 'assistant', 'tool', 'assistant'],
    )
  })

  test('JSON beside a tool call is never taken for the answer', async () => {
    const config = { tools, maxTurns: 1, maxOutputRetries: 0 }
    const error = await failure(triage([{ ...LOOKUP, ...GOOD }], config).agent.run('x'))
    assert.ok(error instanceof InvalidOutputError)
    assert.match(error.message, /maxTurns/)
  })

  for (const maxOutputRetries of [0, 1, 3]) {
    test(`maxOutputRetries: ${maxOutputRetries} allows that many repairs`, async () => {
      const { agent, model } = triage([BAD], { maxOutputRetries })
      const error = await failure(agent.run('x'))
      assert.deepEqual(
        [error.attempts, model.calls.length],
        [maxOutputRetries, maxOutputRetries + 1],
      )
      assert.equal(error.usage.totalTokens, 15 * model.calls.length)
      assert.match(error.message, /maxOutputRetries/)
    })
  }

  test('maxSteps caps the other two', async () => {
    const config = { tools, maxSteps: 2, maxOutputRetries: 5 }
    assert.equal((await failure(triage([BAD], config).agent.run('x'))).steps.length, 2)
    assert.equal((await failure(triage([LOOKUP], config).agent.run('x'))).steps.length, 2)
    assert.equal((await scripted([LOOKUP], config).agent.run('x')).stopReason, 'max_turns')
  })
})

describe('repairs', () => {
  test('the history only grows, and the system prompt and tools stay as they are', async () => {
    const config = { tools: [lookupTool()], maxOutputRetries: 2 }
    const { agent, model } = triage([LOOKUP, BAD, { text: 'Sorry.' }, GOOD], config)
    await agent.run('x')
    assert.equal(model.calls.length, 4)
    model.calls.reduce((before, call) => {
      assert.deepEqual([call.system, call.tools], [before.system, before.tools])
      assert.deepEqual(call.messages.slice(0, before.messages.length), before.messages)
      assert.equal(call.messages.length, before.messages.length + 2)
      return call
    })
  })

  test('a blank reply is left out of the repair', async () => {
    const { agent, model } = triage([{ text: ' \n' }, GOOD])
    await agent.run('x')
    assert.deepEqual(
      model.calls[1].messages.map(({ role }) => role),
      ['user', 'user'],
    )
  })

  test('a repair runs no tool, even if the server ignores that they are off', async () => {
    const lookup = lookupTool()
    const { agent, model } = triage([BAD, LOOKUP, GOOD], { tools: [lookup], maxOutputRetries: 2 })
    assert.deepEqual(kinds(await agent.run('x')), ['turn', 'repair', 'repair'])
    assert.deepEqual(lookup.inputs, [])
    const [call, result] = model.calls[2].messages.slice(-3)
    assert.equal(result.content[0].toolCallId, call.content[0].toolCallId)
  })

  test('repairModel makes the repairs, and only those', async () => {
    const repairModel = mockProvider([GOOD], { modelId: 'strong' })
    const { agent } = triage([LOOKUP, BAD], { tools: [lookupTool()], repairModel })
    const { steps } = await agent.run('x')
    assert.deepEqual(
      steps.map(({ modelId }) => modelId),
      ['mock-model', 'mock-model', 'strong'],
    )
  })

  test('a reply cut by the token limit is not asked for again', async () => {
    for (const cut of [{ text: GOOD.text.slice(0, 30) }, { text: '' }, LOOKUP]) {
      const lookup = lookupTool()
      const { agent, model } = triage([{ ...cut, finishReason: 'length' }, GOOD], {
        tools: [lookup],
      })
      const error = await failure(agent.run('x'))
      assert.deepEqual([error.reason, error.attempts, model.calls.length], ['truncated', 0, 1])
      assert.match(error.message, /maxOutputTokens/)
      assert.deepEqual(lookup.inputs, [])
    }
  })

  test('a reply cut after its answer is fine, and one that merely stops early is repaired', async () => {
    const cutProse = { text: `${GOOD.text} I chose this beca`, finishReason: 'length' }
    assert.deepEqual(kinds(await triage([cutProse]).agent.run('x')), ['turn'])
    const stopped = { text: GOOD.text.slice(0, 30) }
    assert.deepEqual(kinds(await triage([stopped, GOOD]).agent.run('x')), ['turn', 'repair'])
  })

  test('a reply past the limits names them, and is not sent back', async () => {
    const { agent, model } = triage([GOOD], { limits: { maxBytes: 20 } })
    const error = await failure(agent.run('x'))
    assert.deepEqual([error.reason, model.calls.length], ['too-large', 1])
    assert.match(error.message, /limits\.maxBytes/)
  })

  for (const finishReason of ['refusal', 'content_filter']) {
    test(`${finishReason} throws a RefusalError and runs nothing`, async () => {
      const lookup = lookupTool()
      const { agent } = triage([{ ...LOOKUP, text: 'I will not.', finishReason }], {
        tools: [lookup],
      })
      const error = await failure(agent.run('x'))
      assert.ok(error instanceof RefusalError)
      assert.deepEqual([error.reason, error.rawText], [finishReason, 'I will not.'])
      assert.deepEqual([error.steps.length, lookup.inputs], [1, []])
    })
  }

  test("an error's JSON holds nothing that the model wrote", async () => {
    const leaks = [
      { text: '{"category":"SECRET","SECRET":1}' },
      { text: 'SECRET', finishReason: 'refusal' },
      { error: new Error('could not parse SECRET') },
    ]
    for (const turn of leaks) {
      assert.doesNotMatch(JSON.stringify(await failure(triage([turn]).agent.run('x'))), /SECRET/)
    }
  })
})

describe('validateOutput', () => {
  test('it sees the output, context and tool results, and its issues go to the model', async () => {
    const better = { ...TICKET, severity: 5 }
    const { agent, model } = triage([LOOKUP, GOOD, { text: JSON.stringify(better) }], {
      tools: [lookupTool()],
      async validateOutput({ severity }, { context, steps, signal }) {
        assert.equal(signal.aborted, false)
        const least = context.least[steps[0].toolResults[0].output.plan]
        if (severity < least)
          return [{ path: ['severity'], message: `Use ${least} for this plan.` }]
      },
    })
    assert.deepEqual((await agent.run('x', { context: { least: { pro: 5 } } })).output, better)
    assert.match(model.calls[2].messages.at(-1).content, /• severity: Use 5 for this plan\./)
  })

  test('a string is an issue with the whole answer', async () => {
    const error = await failure(
      triage([GOOD], { validateOutput: () => 'Too vague.' }).agent.run('x'),
    )
    assert.deepEqual(error.issues, [{ path: [], message: 'Too vague.' }])
  })

  test('the model and the error are told that it was the check, not the schema', async () => {
    const options = { validateOutput: () => 'Too vague.', maxOutputRetries: 2 }
    const { agent, model } = triage([GOOD, { text: '{}' }, GOOD], options)
    const error = await failure(agent.run('x'))
    const [check, schema] = model.calls.slice(1).map(({ messages }) => messages.at(-1).content)
    assert.match(check, /^Your last reply fits the schema, but failed a further check/)
    assert.match(schema, /^Your last reply is not valid JSON that fits the schema/)
    assert.match(error.message, /fitted the schema, but `validateOutput` refused it/)
  })

  test('a throw, or a verdict that is no issue, fails the run', async () => {
    for (const validateOutput of [() => assert.fail('down'), () => false, () => [{ path: [] }]]) {
      const error = await failure(triage([GOOD], { validateOutput }).agent.run('x'))
      assert.deepEqual([error.code, error.steps.length], ['validator_threw', 1])
    }
  })
})

describe("a run's options", () => {
  test("replace the agent's for that run only, and undefined replaces nothing", async () => {
    const { agent, model } = scripted([{ text: 'ok' }], {
      instructions: 'A',
      temperature: 1,
      maxOutputTokens: 50,
      providerOptions: { mock: { seed: 1, top_p: 1 }, other: { secret: 1 } },
    })
    const providerOptions = { mock: { seed: 2 } }
    await agent.run('x', {
      instructions: 'B',
      temperature: 0,
      maxOutputTokens: undefined,
      providerOptions,
    })
    await agent.run('x')
    const sent = model.calls.map((c) => [
      c.system,
      c.temperature,
      c.maxOutputTokens,
      c.providerOptions,
    ])
    assert.deepEqual(sent, [
      ['B', 0, 50, { seed: 2, top_p: 1 }],
      ['A', 1, 50, { seed: 1, top_p: 1 }],
    ])
  })

  test('another outputSchema leaves behind what was written for the first', async () => {
    const { agent, model } = triage([{ text: '{"yes":true}' }], {
      outputJsonSchema: { type: 'object', description: 'a ticket' },
      validateOutput: () => 'never',
    })
    const { output } = await agent.run('x', { outputSchema: z.object({ yes: z.boolean() }) })
    assert.deepEqual(output, { yes: true })
    assert.doesNotMatch(model.calls[0].system, /a ticket|severity/)
  })

  test('messages may hold files, and system messages join the system prompt if allowed', async () => {
    const { agent, model } = scripted([{ text: 'A cat.' }], { instructions: 'A' })
    const file = { type: 'file', mediaType: 'image/png', data: new Uint8Array([1]) }
    const user = { role: 'user', content: [{ type: 'text', text: 'What is it?' }, file] }
    const messages = [{ role: 'system', content: 'B' }, user]
    await assert.rejects(agent.generate({ messages }), /allowSystemMessages/)
    const result = await agent.generate({ messages, allowSystemMessages: true })
    assert.deepEqual([model.calls[0].system, model.calls[0].messages], ['A\n\nB', [user]])
    assert.deepEqual(result.messages, [user, { role: 'assistant', content: 'A cat.' }])
  })

  test('onEvent hears the run, and cannot fail it', async () => {
    for (const fail of [() => assert.fail('sync'), async () => assert.fail('async')]) {
      const heard = []
      await triage([BAD, GOOD]).agent.run('x', { onEvent: ({ type }) => fail(heard.push(type)) })
      assert.deepEqual(heard, ['run.start', 'output.invalid', 'run.finish'])
    }
  })
})
