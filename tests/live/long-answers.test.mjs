// A tiny model often loses its place. These tests say how often, and judge only what we make of it.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { Agent, InvalidOutputError, parseStructuredOutput } from 'trueshape'
import { openaiCompatible } from 'trueshape/providers'
import { z } from 'zod'
import { MODEL_ID, startModel } from '../../scripts/setup/model.mjs'
import { cannotRun } from '../support/cannot-run.mjs'

const SUITE = 'a real model carries on a cut list'
const server = await startModel().catch((error) => cannotRun(SUITE, error.message))

const List = z.object({ items: z.array(z.string()) })
const LISTS = [
  'January February March April May June July August September October November December',
  'apple pear plum cherry lemon orange grape melon peach mango banana lime',
  'one two three four five six seven eight nine ten eleven twelve',
  'Paris Rome Madrid Berlin Vienna Oslo Dublin Lisbon Athens Prague London Warsaw',
]

/** The items that a step finished, read apart from the run. */
function itemsOf({ text }) {
  const result = parseStructuredOutput(text, List)
  return (result.success ? result.data : result.draft)?.items ?? []
}

async function carryOn(t) {
  const agent = new Agent({
    name: 'copier',
    model: openaiCompatible(MODEL_ID, { baseUrl: server.baseUrl }),
    outputSchema: List,
    maxOutputTokens: 28,
    maxContinuations: 3,
    maxOutputRetries: 0,
    temperature: 0,
  })
  let [asked, proved, wholes] = [0, 0, 0]
  for (const list of LISTS) {
    const prompt = `Put these words in items, one each, in order: ${list.replaceAll(' ', ', ')}`
    const ending = await agent.run(prompt).catch((error) => error)
    const isRefused = ending instanceof Error
    if (isRefused) assert.ok(ending instanceof InvalidOutputError, ending)
    // A refused continuation, and only that, is the last step and has issues.
    const steps = ending.steps.slice(0, isRefused && ending.issues.length > 0 ? -1 : undefined)
    asked += ending.steps.length - 1
    proved += Math.max(steps.length - 1, 0)
    if (isRefused) continue

    // The answer runs from the first reply's first item to the last reply's last, with no gap.
    wholes++
    const whole = ending.output.items.join('\n')
    const parts = steps.map((step) => itemsOf(step).join('\n'))
    assert.ok(whole.startsWith(parts[0]) && whole.endsWith(parts.at(-1)), whole)
    for (const part of parts) assert.ok(whole.includes(part), whole)
  }
  assert.ok(asked > 0, 'no list was cut, so nothing was tested')
  t.diagnostic(
    `${proved} of ${asked} continuations proved their seam; ${wholes} of ${LISTS.length} lists were finished`,
  )
}

if (server) {
  after(server.stop)
  test(SUITE, carryOn)
}
