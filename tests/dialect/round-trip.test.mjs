import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import fc from 'fast-check'
import { Agent, tool } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { mockProvider } from 'trueshape/testing'
import { compile, DIALECTS, explain, speaking } from './dialects.mjs'
import { isWrapped, schemaWithSamples, spell } from './generated.mjs'

const seed = Number(process.env.SEED ?? 4)
const RUNS = Number(process.env.RUNS ?? 250)
/** These refine another dialect, whose runs cover most of their code. */
const REFINING = /ordered|llama/
const MENDS = ['all', 'syntax', 'none']

async function answer(outputSchema, dialect, mend, written) {
  const capabilities = speaking(dialect)
  const model = mockProvider([{ text: JSON.stringify(written) }], { capabilities })
  const agent = new Agent({ name: 'answers', model, outputSchema, mend, maxOutputRetries: 0 })
  const { output, fixes } = await agent.run('Go.')
  return { output, fixes, sent: model.calls[0].responseFormat.schema }
}

async function callTool(inputSchema, dialect, mend, written) {
  const toolCalls = [{ toolName: 'take', input: JSON.stringify(written) }]
  const model = mockProvider([{ toolCalls }, { text: 'Done.' }], {
    capabilities: speaking(dialect),
  })
  const inputs = []
  const execute = (input) => inputs.push(input)
  const tools = [tool({ name: 'take', description: 'Takes a value.', inputSchema, execute })]
  await new Agent({ name: 'calls', model, tools, mend }).run('Go.')
  return { inputs, sent: model.calls[0].tools[0].inputSchema }
}

/** `{"value": X}` under a wrapped root is the rewritten form, whatever else it could be. */
const looksWrapped = (value) => Object.keys(value ?? {}).join() === 'value'

describe('rewriting and undoing loses nothing', () => {
  for (const dialect of DIALECTS) {
    test(dialect, async () => {
      const numRuns = REFINING.test(dialect) ? Math.ceil(RUNS / 4) : RUNS
      let expressed = 0
      const roundTrip = async ({ schema, samples }) => {
        const plan = explain(schema, dialect)
        if (plan.via === 'prompt') {
          assert.match(dialect, /strict|ordered/)
          return assert.match(plan.reason, /look alike|recursive|more than (16|24|10) /)
        }
        expressed++
        const [standard, fits] = [jsonSchema(schema), compile(plan.schema)]
        const wrapped = isWrapped(schema, dialect)
        for (const sample of samples) {
          const { value } = sample
          const rewritten = spell(sample, plan, wrapped)
          assert.ok(fits(rewritten), `the rewrite forbids ${JSON.stringify(rewritten)}`)
          for (const written of wrapped && looksWrapped(value) ? [rewritten] : [rewritten, value]) {
            for (const mend of MENDS) {
              const why = `${JSON.stringify(written)} with mend: '${mend}'`
              const answered = await answer(standard, dialect, mend, written)
              assert.deepEqual(answered, { output: value, fixes: [], sent: plan.schema }, why)
              const called = await callTool(standard, dialect, mend, written)
              assert.deepEqual(called, { inputs: [value], sent: plan.schema }, `tool: ${why}`)
            }
          }
        }
      }
      await fc.assert(fc.asyncProperty(schemaWithSamples, roundTrip), { seed, numRuns })
      assert.ok(expressed > numRuns / 2, `only ${expressed} of ${numRuns} schemas had a form`)
    })
  }
})
