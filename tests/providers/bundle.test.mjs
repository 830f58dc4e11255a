import assert from 'node:assert/strict'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'

/** A string that only this provider's code holds. */
const MARKS = {
  openai: 'function_call_output',
  anthropic: 'anthropic-version',
  google: 'functionDeclarations',
  openaiCompatible: 'api.groq.com',
  ollama: 'OLLAMA_API_KEY',
}

for (const name of Object.keys(MARKS)) {
  test(`a bundle of ${name} holds no other provider and no wasm`, async (t) => {
    const { outputFiles } = await build({
      stdin: {
        contents: `export { ${name} } from 'trueshape/providers'`,
        resolveDir: fileURLToPath(new URL('.', import.meta.url)),
      },
      bundle: true,
      minify: true,
      format: 'esm',
      write: false,
    })
    const [{ text }] = outputFiles
    const present = Object.keys(MARKS).filter((other) => text.includes(MARKS[other]))
    assert.deepEqual(present, [name])
    assert.doesNotMatch(text, /WebAssembly/)
    t.diagnostic(`${name}: ${gzipSync(text).length} bytes gzipped`)
  })
}
