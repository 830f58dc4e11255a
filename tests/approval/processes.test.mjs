import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { ANTHROPIC, PROVIDERS } from '../providers/apis/index.mjs'
import { KEY } from '../providers/support/calls.mjs'
import { json, send, serve } from '../providers/support/loopback.mjs'
import { fileStore } from './file-store.mjs'
import { resultsIn } from './support.mjs'

const LEG = fileURLToPath(new URL('one-leg.mjs', import.meta.url))

const call = (name, order) => ({ id: `call_${order}`, name, arguments: `{"order":${order}}` })
const TURNS = [
  { thought: 'weighing', calls: [call('refund', 1), call('lookup', 2), call('refund', 3)] },
  { thought: 'rethinking', calls: [call('refund', 4)] },
  { text: '{"refunded": 2}' },
]

// Its thinking is signed over the whole request before it.
const BINDING_CLAUDE = { ...ANTHROPIC, modelId: 'claude-opus-5-5' }

/** Serves these turns to processes that each take one leg of a run, and share only a folder. */
async function legs(t, { api, ...agent }, turns) {
  const folder = await mkdtemp(join(tmpdir(), 'trueshape-approval-'))
  t.after(() => rm(folder, { recursive: true }))
  const { url, requests } = await serve(t, (request, response, index) => {
    try {
      api.check(request)
    } catch (error) {
      return send(response, json(api.error(error.message), 400))
    }
    return send(response, api.reply(turns[index], index === 1, request.body))
  })
  async function leg(options) {
    const job = { ...agent, settings: { baseUrl: url, apiKey: KEY }, folder, ...options }
    const { stdout } = await promisify(execFile)(process.execPath, [LEG, JSON.stringify(job)])
    return JSON.parse(stdout)
  }
  const read = (file) => readFile(join(folder, file), 'utf8')
  return { leg, read, folder, requests }
}

for (const { name, modelId, api } of [...PROVIDERS, BINDING_CLAUDE]) {
  test(`${name} (${modelId}): a run pauses twice, and three processes carry it out`, async (t) => {
    const { leg, read, folder, requests } = await legs(t, { name, modelId, api }, TURNS)

    const [one, three] = (await leg()).pending
    assert.deepEqual([one.input, three.input], [{ order: 1 }, { order: 3 }])
    assert.ok(!(await read('suspension')).includes(KEY))
    const approvals = { [one.toolCallId]: true, [three.toolCallId]: { denied: 'Not returned.' } }
    const [four] = (await leg({ approvals, streamed: true })).pending
    const result = await leg({ approvals: { [four.toolCallId]: true } })

    assert.deepEqual([result.output, result.turns], [{ refunded: 2 }, 3])
    assert.deepEqual([requests.length, result.usage.inputTokens], [3, 90])
    assert.equal(await read('ran'), 'refund 1\nlookup 2\nrefund 4\n')
    assert.match(JSON.stringify(requests[2].body), /weighing.*Not returned\..*rethinking/)

    const stored = result.messages
    const saved = fileStore(folder).load('kim')
    const isResults = ({ role }) => role === 'tool'
    assert.deepEqual(new Set(resultsIn(saved)), new Set(resultsIn(stored)))
    assert.deepEqual(...[saved, stored].map((list) => list.filter((each) => !isResults(each))))
    assert.equal(
      stored.map(({ role }) => role).join(),
      'user,assistant,tool,assistant,tool,assistant',
    )
    assert.deepEqual(
      resultsIn(stored).map(({ isError }) => !isError),
      [true, true, false, true],
    )
  })
}

for (const { name, modelId, api } of [...PROVIDERS, BINDING_CLAUDE]) {
  test(`${name} (${modelId}): a run pauses after a handoff, and another process resumes it with that agent`, async (t) => {
    const { leg, read, requests } = await legs(t, { name, modelId, api, handsOver: true }, [
      {
        thought: 'routing',
        calls: [{ id: 'call_0', name: 'transfer_to_billing', arguments: '{}' }],
      },
      { thought: 'weighing', calls: [call('refund', 1)] },
      { text: '{"refunded": 1}' },
    ])
    const [{ toolCallId }] = (await leg()).pending
    const result = await leg({ approvals: { [toolCallId]: true } })

    assert.deepEqual([result.output, result.agentName], [{ refunded: 1 }, 'billing'])
    assert.equal(await read('ran'), "billing's refund 1\n")
    const { system, tools } = api.view(requests[2].body)
    assert.match(JSON.stringify(system), /You are billing\./)
    assert.deepEqual([tools, requests.length], [['refund'], 3])
  })
}
