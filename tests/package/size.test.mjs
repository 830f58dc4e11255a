import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { inProject } from '../../scripts/lib/paths.mjs'

/**
 * An alarm, not a target: passing it calls for a look at what was linked in. It is this high since
 * an agent can reach the whole core, the checks of repairs and its session's journal.
 */
const MAX_GZIPPED_BYTES = 285_000
/** A page validates the answer again, so it holds the checks of each library's coercions. */
const MAX_CLIENT_BYTES = 14_500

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
  return { bytes: gzipSync(outputFiles[0].contents, { level: 9 }).length, binaries }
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

test('fromLanguageModel holds no wasm, and the middleware both binaries', async () => {
  const binariesOf = async (name) =>
    (await bundle(`export { ${name} } from 'trueshape/ai-sdk'`)).binaries.sort()
  assert.deepEqual(await binariesOf('fromLanguageModel'), [])
  assert.deepEqual(await binariesOf('trueshapeMiddleware'), ['core', 'validator'])
})
