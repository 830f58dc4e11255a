// An agent's first run, in a page's bundle whose later chunks the test holds back.
import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { build } from 'esbuild'
import { inProject } from '../../scripts/lib/paths.mjs'
import { temporaryFolder } from '../support/tarball.mjs'

/** Sends each `import()` of a chunk through a function of the test's. */
const throughGate = {
  name: 'gate',
  setup({ onLoad }) {
    onLoad({ filter: /dist\/esm\/shared-/ }, async ({ path }) => {
      const code = await readFile(path, 'utf8')
      return { contents: code.replace(/import\("[^"]+"\)/g, 'globalThis.gate().then(() => $&)') }
    })
  },
}

const outfile = join(temporaryFolder(), 'page.mjs')
await build({
  stdin: {
    contents: `export { Agent } from 'trueshape'; export { mockProvider } from 'trueshape/testing'`,
    resolveDir: inProject(),
  },
  bundle: true,
  format: 'esm',
  plugins: [throughGate],
  outfile,
})

let copies = 0

/** An agent of a copy of the package that has not run yet. Its chunk loads when `gate` resolves. */
async function unloadedAgent(gate) {
  globalThis.gate = gate
  const { Agent, mockProvider } = await import(`${pathToFileURL(outfile)}?${copies++}`)
  return new Agent({ name: 'greeter', model: mockProvider([{ text: 'One' }, { text: 'Two' }]) })
}

const never = () => new Promise(() => {})

test('a chunk that cannot be loaded gives a clear error, and the next run tries again', async () => {
  const cause = new TypeError('Failed to fetch dynamically imported module')
  const agent = await unloadedAgent(() => Promise.reject(cause))
  const expected = { code: 'wasm_unavailable', message: /could not be loaded/, cause }
  await assert.rejects(agent.run('Hi'), { ...expected, agentName: 'greeter' })
  await assert.rejects(agent.pendingApprovals('chat'), expected)
  const events = []
  await assert.rejects(async () => agent.stream('Hi', { onEvent: (each) => events.push(each) }))
  assert.deepEqual(
    events.map(({ type, error }) => [type, error.code]),
    [['run.error', 'wasm_unavailable']],
  )

  globalThis.gate = async () => {}
  assert.equal((await agent.run('Hi')).text, 'One')
})

test('a timeout, a signal and the abort of a stream each end a run whose chunk hangs', async () => {
  const agent = await unloadedAgent(never)
  await assert.rejects(agent.run('Hi', { timeoutMs: 5 }), { code: 'timeout' })

  const controller = new AbortController()
  const run = agent.run('Hi', { signal: controller.signal })
  controller.abort()
  await assert.rejects(run, { code: 'aborted' })

  const stream = agent.stream('Hi')
  stream.abort()
  await assert.rejects(async () => stream, { code: 'aborted' })
})

test('a wrong option or input is refused without waiting for the chunk', async () => {
  const agent = await unloadedAgent(never)
  await assert.rejects(agent.run('Hi', { maxTurns: 0 }), /maxTurns/)
  await assert.rejects(agent.run([]), /A run needs an input/)
})

test('a run keeps the arguments that it was given, though they change during the load', async () => {
  const agent = await unloadedAgent(async () => {})
  const [input, options] = [[], {}]
  const runs = ['Ann', 'Bob'].map((name) => {
    input[0] = { role: 'user', content: name }
    options.sessionId = name
    return agent.run(input, options)
  })
  await Promise.all(runs)
  for (const name of ['Ann', 'Bob']) {
    assert.equal((await agent.session.load(name))[0].content, name)
  }
})
