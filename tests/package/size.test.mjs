import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { z } from 'zod'
import { inProject } from '../../scripts/lib/paths.mjs'
import { temporaryFolder } from '../support/tarball.mjs'

/**
 * An alarm, not a target: passing it calls for a look at what was linked in. It is this high since
 * an agent can reach the whole core, its session's journal and the checks of repairs, which also read
 * what a broken reply said.
 */
const MAX_GZIPPED_BYTES = 320_000
/** With code splitting, what a page with an agent loads before its first run. */
const MAX_FIRST_LOAD_BYTES = 45_000
/** A page bounds its stream and validates the answer again, with the checks of each coercion. */
const MAX_CLIENT_BYTES = 15_500

/** A minified browser bundle, and the binaries that it holds. */
async function bundle(contents) {
  const { outputFiles, metafile, warnings } = await build({
    stdin: { contents, resolveDir: inProject() },
    bundle: true,
    minify: true,
    format: 'esm',
    platform: 'browser',
    external: ['react'],
    outfile: 'app.js',
    write: false,
    metafile: true,
  })
  assert.deepEqual(warnings, [])
  const inputs = Object.keys(Object.values(metafile.outputs)[0].inputs)
  const binaries = inputs.flatMap((file) => file.match(/loaders\/(\w+)\./)?.[1] ?? [])
  return {
    bytes: gzipSync(outputFiles[0].contents, { level: 9 }).length,
    binaries,
    text: outputFiles[0].text,
  }
}

for (const provider of ['openai', 'anthropic', 'google', 'ollama', 'openaiCompatible']) {
  test(`Agent and ${provider} fit the budget, and hold only the small binary`, async (t) => {
    const { bytes, binaries } = await bundle(
      `export { Agent } from 'trueshape'; export { ${provider} } from 'trueshape/providers'`,
    )
    t.diagnostic(`${bytes} bytes gzipped`)
    assert.deepEqual(binaries, ['core'])
    assert.ok(bytes <= MAX_GZIPPED_BYTES, `${bytes} bytes gzipped`)
  })
}

for (const exported of [
  `* from 'trueshape/react'`,
  `{ readOutputStream, readEventStream, AgentError } from 'trueshape'`,
]) {
  test(`a page with ${exported} fits its budget, and holds no wasm`, async (t) => {
    const { bytes, binaries } = await bundle(`export ${exported}`)
    t.diagnostic(`${bytes} bytes gzipped`)
    assert.deepEqual(binaries, [])
    assert.ok(bytes <= MAX_CLIENT_BYTES, `${bytes} bytes gzipped`)
  })
}

const BINARIES_BY_ENTRY = {
  providers: [],
  testing: [],
  sessions: [],
  react: [],
  'json-schema': ['validator'],
  extract: ['core', 'evidence'],
  evaluate: ['core', 'evidence'],
  pdf: ['pdf'],
}

for (const [entry, expected] of Object.entries(BINARIES_BY_ENTRY)) {
  test(`trueshape/${entry} holds only the wasm that it needs`, async () => {
    assert.deepEqual((await bundle(`export * from 'trueshape/${entry}'`)).binaries.sort(), expected)
  })
}

test('findEvidence and evidencePage hold no core', async () => {
  const { binaries } = await bundle(
    `export { findEvidence, evidencePage } from 'trueshape/extract'`,
  )
  assert.deepEqual(binaries, ['evidence'])
})

test('the code for useChat is bundled only with its own functions, and without the middleware', async () => {
  const marksIn = async (exported) => {
    const { text } = await bundle(`export ${exported}`)
    return ['tool-approval-request', 'wrapGenerate'].filter((mark) => text.includes(mark))
  }
  const chat = `{ serveChat, toUIMessages, toUIMessageStreamResponse } from 'trueshape/ai-sdk'`
  assert.deepEqual(await marksIn(chat), ['tool-approval-request'])
  assert.deepEqual(await marksIn(`* from 'trueshape'`), [])
  const { text } = await bundle(`export { trueshapeMiddleware } from 'trueshape/ai-sdk'`)
  assert.ok(text.includes('wrapGenerate') && !/already_sent|data-output/.test(text))
})

test('fromLanguageModel holds no wasm', async () => {
  const { binaries } = await bundle(`export { fromLanguageModel } from 'trueshape/ai-sdk'`)
  assert.deepEqual(binaries, [])
})

const outdir = temporaryFolder()

/** A page in chunks, as a bundler splits it: what is loaded at once, and what waits. */
async function split(contents, conditions = []) {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: inProject() },
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    conditions,
    external: ['react', '*.wasm', '*.wasm?module'],
    outdir,
    outExtension: { '.js': '.mjs' },
    write: false,
    metafile: true,
  })
  const loadedAtOnce = new Set(Object.keys(metafile.outputs).filter((path) => /stdin/.test(path)))
  for (const path of loadedAtOnce) {
    for (const { kind, external, path: next } of metafile.outputs[path].imports) {
      if (kind === 'import-statement' && !external) loadedAtOnce.add(next)
    }
  }
  const chunks = Object.entries(metafile.outputs).map(([path, { inputs }]) => ({
    file: outputFiles.find((file) => basename(file.path) === basename(path)),
    loaders: Object.keys(inputs).flatMap((file) => file.match(/loaders\/(.+)\.js/)?.[1] ?? []),
    waits: !loadedAtOnce.has(path),
  }))
  return {
    entry: pathToFileURL(join(outdir, 'stdin.mjs')),
    atOnce: chunks.filter(({ waits }) => !waits),
    later: chunks.filter(({ waits }) => waits),
  }
}

const loadersOf = (chunks) => chunks.flatMap(({ loaders }) => loaders)

const gzippedBytes = (chunks) =>
  chunks.reduce((sum, { file }) => sum + gzipSync(file.text, { level: 9 }).length, 0)

const MIDDLEWARE = `export { trueshapeMiddleware } from 'trueshape/ai-sdk'`
const AGENT = `export { Agent, AgentError, memorySession, tool, withJsonSchema } from 'trueshape'
export { openai } from 'trueshape/providers'`

test('with code splitting, what is loaded before the first run fits its budget', async (t) => {
  const bytes = gzippedBytes((await split(AGENT)).atOnce)
  t.diagnostic(`${bytes} bytes gzipped`)
  assert.ok(bytes <= MAX_FIRST_LOAD_BYTES, `${bytes} bytes gzipped`)
})

test('a page with an agent and parseStructuredOutput has the core at once, and only once', async () => {
  const { atOnce, later } = await split(`export { Agent, parseStructuredOutput } from 'trueshape'`)
  assert.deepEqual([loadersOf(atOnce), loadersOf(later)], [['core.inline'], []])
})

test("a server's bundle of the providers or the React hook holds no wasm", async () => {
  const contents = `export * from 'trueshape/providers'; export * from 'trueshape/react'`
  const { atOnce, later } = await split(contents, ['node'])
  assert.deepEqual(loadersOf([...atOnce, ...later]), [])
})

test('an edge runtime gets its own build, though its bundler sets the condition node too', async () => {
  for (const edge of ['workerd', 'edge-light']) {
    const [alone, withNode] = await Promise.all([
      split(AGENT, [edge]),
      split(AGENT, ['node', edge]),
    ])
    const code = ({ atOnce, later }) => [...atOnce, ...later].map(({ file }) => file.text)
    assert.deepEqual(code(withNode), code(alone))
  }
})

for (const runtime of ['inline', 'workerd', 'edge-light']) {
  test(`split for ${runtime}, an agent has the core in a later chunk`, async () => {
    const { atOnce, later } = await split(AGENT, [runtime])
    assert.deepEqual([loadersOf(atOnce), loadersOf(later)], [[], [`core.${runtime}`]])
  })

  test(`split for ${runtime}, the middleware has the validator's binary in a later chunk`, async () => {
    const { atOnce, later } = await split(MIDDLEWARE, [runtime])
    assert.deepEqual(loadersOf(atOnce), [`core.${runtime}`])
    assert.deepEqual(loadersOf(later), [`validator.${runtime}`])
  })
}

const CENTS = { type: 'object', properties: { cents: { type: 'integer' } }, required: ['cents'] }
const Cents = z.object({ cents: z.int() })

/** The answer of a model that sends `{"cents":"5"}`, and the input of the tool that it may call. */
async function mendedBy(middleware, schema, input) {
  const part = input
    ? { type: 'tool-call', toolCallId: 'c', toolName: 'pay', input }
    : { type: 'text', text: '{"cents":"5"}' }
  const usage = { inputTokens: {}, outputTokens: {} }
  const { content } = await middleware.wrapGenerate({
    doGenerate: async () => ({ content: [part], finishReason: { unified: 'stop' }, usage }),
    model: { specificationVersion: 'v3' },
    params: {
      prompt: [],
      responseFormat: { type: 'json', schema },
      tools: [{ type: 'function', name: 'pay', inputSchema: CENTS }],
    },
  })
  return content[0].text ?? content[0].input
}

test("the middleware downloads no validator's binary with `schema`, or for Zod", async (t) => {
  const { entry, atOnce } = await split(MIDDLEWARE)
  const bytes = gzippedBytes(atOnce)
  t.diagnostic(`${bytes} bytes gzipped`)
  assert.ok(bytes <= MAX_GZIPPED_BYTES, `${bytes} bytes gzipped`)

  // The later chunks are not written, so asking for one fails.
  for (const { file } of atOnce) writeFileSync(file.path, file.contents)
  const { trueshapeMiddleware } = await import(entry)
  const withSchema = trueshapeMiddleware({ schema: Cents })
  assert.equal(await mendedBy(withSchema, CENTS), '{"cents":5}')
  assert.equal(await mendedBy(withSchema, CENTS, '{"cents":"5"}'), '{"cents":5}')
  assert.match(await mendedBy(withSchema, CENTS, '{"cents":"lots"}'), /did not run/)
  const converted = z.toJSONSchema(Cents, { target: 'draft-7' })
  assert.equal(await mendedBy(trueshapeMiddleware(), converted), '{"cents":5}')
  for (const input of [undefined, '{"cents":"lots"}']) {
    await assert.rejects(mendedBy(trueshapeMiddleware(), CENTS, input), {
      code: 'wasm_unavailable',
    })
  }
})

test("in CommonJS the middleware requires the validator's binary when it first needs it", async () => {
  const require = createRequire(import.meta.url)
  const isLoaded = () => Object.keys(require.cache).some((path) => /validator\.inline/.test(path))
  const middleware = require('trueshape/ai-sdk').trueshapeMiddleware()
  assert.equal(isLoaded(), false)
  assert.equal(await mendedBy(middleware, CENTS), '{"cents":5}')
  assert.equal(isLoaded(), true)
})
