import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

/** Bundles `code`, which imports from `ts/`, to reach what the package does not export. */
export async function importSource(code) {
  const resolveDir = fileURLToPath(new URL('../../ts', import.meta.url))
  const stdin = { contents: code, resolveDir }
  const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false })
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)
}
