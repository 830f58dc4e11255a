// Workers that die, and workers that race, on real databases.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { transformSync } from 'esbuild'
import { PROVIDERS } from '../../providers/apis/index.mjs'
import { KEY } from '../../providers/support/calls.mjs'
import { send, serve } from '../../providers/support/loopback.mjs'
import { drivers } from './drivers.mjs'
import { effectsIn, resultsFor, seeThrough, supportAgent, TURNS } from './support-agent.mjs'

const integrations = fileURLToPath(new URL('..', import.meta.url))

const node = (args, env) =>
  spawn(process.execPath, args, {
    cwd: integrations,
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  })

/** A function that throws unless the model of every wire format accepts a history. */
async function wireCheck(t) {
  const checks = PROVIDERS.map(async ({ factory, modelId, api }) => {
    const { url, requests } = await serve(t, (request, response) =>
      send(response, api.reply({ text: 'Fine.' }, false, request.body)),
    )
    const provider = factory(modelId, { baseUrl: url, apiKey: KEY })
    return async (messages) => {
      await provider.generate({
        messages: [...messages, { role: 'user', content: 'Well?' }],
        tools: [],
      })
      api.check(requests.at(-1))
    }
  })
  return (messages) => Promise.all(checks.map(async (check) => (await check)(messages)))
}

/** Defines the tests of one client. Its tools write to files in `folder`. */
export function testCrashes(driver, address, folder) {
  const worker = (job, id, ...rest) =>
    node(['sessions/agent-worker.mjs', driver, address, job, id, join(folder, id), ...rest])
  async function connect(t) {
    const { session, close } = await drivers[driver](address)
    t.after(close)
    return session()
  }

  test('wherever a worker is killed, another carries on and no tool runs twice', async (t) => {
    const [session, checkWires] = [await connect(t), await wireCheck(t)]
    const points = JSON.parse(await text(worker('run', crypto.randomUUID()).stdout))
    assert.ok(points.includes('during refund') && points.includes('after a write'))
    let killed = 0
    for (const [index, point] of points.entries()) {
      const id = crypto.randomUUID()
      const where = `point ${index}, ${point}`
      // Results that end together share a write, so a run may have fewer points than the first.
      if ((await once(worker('run', id, `${index}`), 'exit'))[1] === 'SIGKILL') killed++
      await checkWires(await session.load(id))

      const { agent, model } = supportAgent(session, join(folder, id))
      await seeThrough(agent, id)
      const effects = effectsIn(join(folder, id))
      assert.deepEqual(effects, [...new Set(effects)], where)
      for (const name of TURNS.flat()) {
        const told = resultsFor(name, model.lastSent).at(-1).output
        assert.match(
          told,
          effects.includes(name) ? /^done$|may have taken/ : /may have taken/,
          where,
        )
      }
      await checkWires(await session.load(id))
    }
    t.diagnostic(`killed at ${killed} of ${points.length} points`)
    assert.ok(killed >= points.length - 3)
  })

  test('twenty workers resume one pause at once, and the tool runs once', async (t) => {
    const id = crypto.randomUUID()
    const { agent } = supportAgent(await connect(t), join(folder, id))
    await assert.rejects(agent.run('Refund me.', { sessionId: id }), { code: 'approval_required' })
    const workers = Array.from({ length: 20 }, () => worker('resume', id))
    const lines = workers.map(({ stdout }) => createInterface(stdout)[Symbol.asyncIterator]())
    const nextLines = () => Promise.all(lines.map(async (each) => (await each.next()).value))
    await nextLines()
    for (const { stdin } of workers) stdin.end()
    assert.deepEqual((await nextLines()).toSorted(), [
      'Done.',
      ...Array(19).fill('suspension_used'),
    ])
    assert.deepEqual(effectsIn(join(folder, id)), TURNS.flat())
  })
}

/** Runs the code of docs/approval.md through a reload, a double click and a crash. */
export async function checkRecipe(databaseUrl, folder) {
  const page = readFileSync(new URL('../../../docs/approval.md', import.meta.url), 'utf8')
  const recipe = transformSync(/```ts\n([\s\S]*?)```/.exec(page)[1], { loader: 'ts' }).code
  const payments = join(folder, 'payments')

  /** Starts a server with the recipe, evaluates `requests` in it, and gives their responses. */
  async function inServer(requests, afterPaying = '') {
    const program = `import { appendFileSync } from 'node:fs'
      import { carefulModel } from './sessions/support-agent.mjs'
      const model = carefulModel([['refund']], { order: 'A', cents: 5000 })
      async function pay() { appendFileSync(${JSON.stringify(payments)}, 'paid\\n'); ${afterPaying} }
      ${recipe}
      const read = async (response) => ({ status: response.status, ...(await response.json()) })
      const responses = await Promise.all((await Promise.all([${requests}])).map(read))
      process.stdout.write(JSON.stringify(responses), () => process.exit())`
    const server = node(['--input-type=module', '-e', program], { DATABASE_URL: databaseUrl })
    return JSON.parse((await text(server.stdout)) || '[]')
  }
  async function pause(chat) {
    const [{ status, pending }] = await inServer(`ask('${chat}', 'Refund me.')`)
    const [reloaded] = await inServer(`show('${chat}')`)
    assert.deepEqual([status, reloaded.pending], [202, pending])
    return `decide('${chat}', { ${pending[0].toolCallId}: true })`
  }

  const click = await pause('ann')
  const statuses = (await inServer([click, click])).map(({ status }) => status)
  assert.deepEqual([statuses.toSorted(), effectsIn(payments).length], [[200, 409], 1])

  const fatalClick = await pause('bob')
  assert.deepEqual(await inServer(fatalClick, "process.kill(process.pid, 'SIGKILL')"), [])
  const [reloaded, retried] = await inServer(["show('bob')", fatalClick])
  assert.deepEqual([reloaded.pending, retried.status], [[], 409])
  assert.deepEqual(await inServer("ask('bob', 'Refund me.')"), [{ status: 200, output: 'Done.' }])
  assert.equal(effectsIn(payments).length, 2)
}
