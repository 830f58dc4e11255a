// The agent's checks on a call's name and keys, through the AI SDK middleware.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { trueshapeMiddleware } from 'trueshape/ai-sdk'
import { z } from 'zod'
import { majors } from './ai-majors.mjs'

const fields = { days: z.number().optional(), folder: z.string().optional() }
const Purge = z.object(fields)
const DRAFTS = { days: 30, folder: 'drafts' }
const STRAY = { days: 30, dir: 'drafts' }
const properties = { days: { type: 'number' }, folder: { type: 'string' } }

for (const { name, ai, openai } of majors) {
  for (const way of ['whole', 'streamed']) {
    describe(`a call's name and keys, ${way}, on ${name}`, () => {
      async function ran(t, toolName, input, options = {}) {
        const { inputSchema = Purge, names = ['purge_mail'], mend, text } = options
        const written = typeof input === 'string' ? input : JSON.stringify(input)
        const turns = [{ text, calls: [[toolName, written]] }, { text: 'Done.' }]
        const { model, requests } = await openai(t, turns)
        const inputs = []
        const started = []
        const tool = ai.tool({ inputSchema, execute: (each) => inputs.push(each) })
        const call = {
          model: ai.wrapLanguageModel({ model, middleware: trueshapeMiddleware({ mend }) }),
          tools: Object.fromEntries(names.map((each) => [each, tool])),
          onChunk: ({ chunk }) => chunk.type === 'tool-input-start' && started.push(chunk.toolName),
          ...{ prompt: 'Tidy up.', stopWhen: ai.stepCountIs(2), maxRetries: 0 },
        }
        const result = way === 'whole' ? await ai.generateText(call) : ai.streamText(call)
        const [step] = await result.steps
        const kinds = step.providerMetadata.trueshape.fixes.map(({ kind }) => kind)
        return { inputs, started, kinds, told: requests[1].messages.at(-1).content }
      }

      test('a name that one tool matches runs it, and is recorded', async (t) => {
        for (const written of ['Purge_Mail', 'functions.purge_mail:0', 'purge_mail<|channel|>x']) {
          const { inputs, started, kinds } = await ran(t, written, { ...DRAFTS, days: '30' })
          assert.deepEqual([inputs, kinds], [[DRAFTS], ['tool-name', 'number-in-string']])
          assert.deepEqual(started, way === 'whole' ? [] : ['purge_mail'])
        }
      })

      test('markup beside such a call is its copy', async (t) => {
        const text = `<tool_call>${JSON.stringify({ name: 'purge_mail', arguments: DRAFTS })}</tool_call>`
        const { inputs, kinds } = await ran(t, 'PurgeMail', DRAFTS, { text })
        assert.deepEqual([inputs, kinds], [[DRAFTS], ['tool-name']])
      })

      test('a name is left alone if two tools match, or only syntax is mended', async (t) => {
        for (const options of [{ names: ['purge_mail', 'purgeMail'] }, { mend: 'syntax' }]) {
          const { inputs, kinds } = await ran(t, 'Purge_Mail', DRAFTS, options)
          assert.deepEqual([inputs, kinds], [[], []])
        }
      })

      test('a key that may be meant for an absent one stops the call', async (t) => {
        const closed = ai.jsonSchema({ type: 'object', properties, additionalProperties: false })
        for (const [input, inputSchema, why = /dir.*folder/s] of [
          [STRAY, Purge],
          [{ dir: 'drafts' }, Purge, /schema's own keys/],
          ["{days: '30', dir: 'drafts'}", Purge, /JSON parsing failed/],
          [{ rules: [STRAY] }, z.object({ rules: z.array(Purge) })],
          [STRAY, closed],
        ]) {
          const { inputs, told } = await ran(t, 'purge_mail', input, { inputSchema })
          assert.deepEqual(inputs, [])
          assert.match(told, why)
        }
      })

      test('a key that is kept, or can stand for no other, does not', async (t) => {
        for (const [input, inputSchema, expected] of [
          [{ ...DRAFTS, why: 'old' }, Purge, DRAFTS],
          [STRAY, z.looseObject(fields), STRAY],
          [STRAY, ai.jsonSchema({ type: 'object', properties }), STRAY],
        ]) {
          const { inputs } = await ran(t, 'purge_mail', input, { inputSchema })
          assert.deepEqual(inputs, [expected])
        }
      })

      test('arguments that are two values do not run as one of them', async (t) => {
        const inputSchema = z.object({ days: z.number() })
        const { inputs } = await ran(t, 'purge_mail', '{days:30}{dir:"drafts"}', { inputSchema })
        assert.deepEqual(inputs, [])
      })
    })
  }
}
