import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { build, transform } from 'esbuild'
import { inProject } from '../lib/paths.mjs'
import { ENTRIES } from './entries.mjs'
import { pageAssets } from './page-assets.mjs'
import { patched } from './patch.mjs'
import { BINARIES, wasmFile } from './wasm.mjs'

/** The ways to get a compiled module, each a file of `pkg-template/`. */
const RUNTIMES = ['inline', 'workerd', 'edge-light']

// esbuild keeps these for the order of side effects. Chunks have none, and users' bundlers warn.
const BARE_CHUNK_IMPORT = /^import "\.\/shared-\w+\.js";\n/gm

/**
 * Built and thrown away. Code that two entries share goes into chunks, so the main entry is left
 * with re-exports, and a page that imports only the client gets none of the agent's tables.
 */
const TWIN = { name: 'twin', source: 'ts/index.ts' }

const OPTIONS = {
  absWorkingDir: inProject(),
  bundle: true,
  format: 'esm',
  platform: 'neutral',
  mainFields: ['module', 'main'],
  target: 'es2022',
  external: ['react'],
  legalComments: 'none',
  logLevel: 'error',
  metafile: true,
  write: false,
}

function write(path, contents) {
  mkdirSync(dirname(inProject(path)), { recursive: true })
  writeFileSync(inProject(path), contents)
}

/** Writes a module, and its CommonJS twin, so that both formats share chunks in the same way. */
async function writeBothFormats(path, code) {
  write(`dist/esm/${path}`, code)
  const options = {
    format: 'cjs',
    platform: 'node',
    define: { 'import.meta.url': '__filename' },
    // A chunk is loaded by a late `require`, since Jest cannot run `import()` in CommonJS. A peer
    // that is an ES module still needs it.
    supported: { 'dynamic-import': !code.includes('import("./shared-') },
  }
  write(`dist/cjs/${path}`, (await transform(code, options)).code)
}

/**
 * Points `#loader/NAME` at a runtime's loader. Only the code that calls a binary imports that, so a
 * user's bundler drops the two together.
 */
function loaders(runtime) {
  const toLoader = ({ path }) => ({
    path: `./loaders/${basename(path)}.${runtime}.js`,
    external: true,
    sideEffects: false,
  })
  return { name: 'loaders', setup: (build) => build.onResolve({ filter: /^#loader\// }, toLoader) }
}

/**
 * Gives `#pdf-script`: the PDF library's script as a function. As a module it has one instance for good,
 * which a damaged file can crash. The script fits only its own binary, so the peer's version is exact.
 */
const pdfScript = {
  name: 'pdf-script',
  setup({ onResolve, onLoad }) {
    const path = inProject('node_modules/@llamaindex/liteparse-wasm/pkg/liteparse_wasm.js')
    onResolve({ filter: /^#pdf-script$/ }, () => ({ path }))
    onLoad({ filter: /liteparse_wasm\.js$/ }, async () => {
      // It is always handed its binary, and a bundler must not look for that beside our script.
      const search = "new URL('liteparse_wasm_bg.wasm', import.meta.url)"
      const script = patched(readFileSync(path, 'utf8'), search, 'undefined', path)
      const { code } = await transform(script, { format: 'iife', globalName: 'library' })
      const globals = 'console, queueMicrotask, FinalizationRegistry'
      return { contents: `export default function (${globals}) {\n${code}\nreturn library\n}` }
    })
  },
}

async function assertNoWasm({ name, source }) {
  const plugins = [loaders('inline'), pageAssets(), pdfScript]
  const { metafile } = await build({ ...OPTIONS, entryPoints: [source], plugins })
  const used = Object.keys(BINARIES).find((binary) => `ts/wasm/${binary}.ts` in metafile.inputs)
  if (used) throw new Error(`trueshape/${name} must carry no wasm, but imports ts/wasm/${used}.ts.`)
}

/** Bytes as the text that `pkg-template/inline.js` reads. */
function encode(bytes) {
  const counts = new Uint32Array(256)
  for (const byte of bytes) counts[byte]++
  const values = Buffer.from([...counts.keys()].sort((a, b) => counts[b] - counts[a]))
  const places = values.map((_, byte) => values.indexOf(byte))
  const numbers = Buffer.concat([values, bytes.map((byte) => places[byte])])
  const text = Buffer.alloc(numbers.length * 2)
  let length = 0
  for (const number of numbers) {
    if (number >= 86) text[length++] = 36 + Math.floor(number / 86)
    text[length++] = 41 + (number % 86)
  }
  return text.toString('ascii', 0, length)
}

async function writeLoaders(binary) {
  const bytes = readFileSync(wasmFile(binary))
  write(`dist/wasm/${binary}.wasm`, bytes)
  for (const runtime of RUNTIMES) {
    const template = `pkg-template/${runtime}.js`
    const [blank, filling] =
      runtime === 'inline' ? ["'__TEXT__'", JSON.stringify(encode(bytes))] : ['__BINARY__', binary]
    const code = patched(readFileSync(inProject(template), 'utf8'), blank, filling, template)
    const path = `loaders/${binary}.${runtime}.js`
    if (runtime === 'inline') await writeBothFormats(path, code)
    else write(`dist/esm/${path}`, code)
  }
}

/** The PDF library brings its own binary, which Node reads from disk and a browser fetches. */
async function writePdfEntries(code) {
  for (const runtime of ['node', 'browser', 'workerd', 'edge-light']) {
    const entry = patched(code, '/pdf.inline.js', `/pdf.${runtime}.js`, 'trueshape/pdf')
    const loader = readFileSync(inProject(`pkg-template/pdf/${runtime}.js`), 'utf8')
    if (runtime === 'node') {
      await writeBothFormats('pdf.js', entry)
      await writeBothFormats('loaders/pdf.node.js', loader)
    } else {
      write(`dist/esm/pdf.${runtime}.js`, entry)
      write(`dist/esm/loaders/pdf.${runtime}.js`, loader)
    }
  }
}

/** Not every file has such an import, so the check is that none is left in any other form. */
function withoutBareImports({ path, text }) {
  const code = text.replace(BARE_CHUNK_IMPORT, '')
  if (/^import\s*["']/m.test(code)) throw new Error(`The patch to ${path} left a bare import.`)
  return code
}

/** Writes the entries for one runtime. A chunk's name is its hash, so runtimes share what is alike. */
async function bundleFor(runtime) {
  const isInline = runtime === 'inline'
  const { outputFiles, metafile } = await build({
    ...OPTIONS,
    entryPoints: [...ENTRIES, TWIN].map(({ name, source }) => ({ in: source, out: name })),
    plugins: [loaders(runtime), pageAssets(), pdfScript],
    splitting: true,
    outdir: 'dist/esm',
    chunkNames: 'shared-[hash]',
  })
  for (const file of outputFiles) {
    const name = basename(file.path, '.js')
    if (name === TWIN.name) continue
    const entry = ENTRIES.find((entry) => entry.name === name)
    const code = withoutBareImports(file)
    if (isInline && name === 'pdf') await writePdfEntries(code)
    else if (isInline) await writeBothFormats(`${name}.js`, code)
    else if (!entry) write(`dist/esm/${name}.js`, code)
    else if (entry.wasm) write(`dist/esm/${name}.${runtime}.js`, code)
  }
  return Object.keys(metafile.inputs)
}

/** The command imports the entries by name, as any user does, so it adds nothing to them. */
async function bundleCommand() {
  const { outputFiles } = await build({
    ...OPTIONS,
    entryPoints: ['ts/cli/main.ts'],
    platform: 'node',
    external: ['trueshape'],
    plugins: [pageAssets(), pdfScript],
  })
  write('dist/cli.js', outputFiles[0].text)
  chmodSync(inProject('dist/cli.js'), 0o755)
}

/** Bundles `ts/` into `dist/`. Resolves with the files that went in. */
export async function bundle() {
  await Promise.all(ENTRIES.filter(({ wasm }) => !wasm).map(assertNoWasm))
  const [inputs] = await Promise.all(RUNTIMES.map(bundleFor))
  await Promise.all(Object.keys(BINARIES).map(writeLoaders))
  await bundleCommand()
  write('dist/cjs/package.json', '{ "type": "commonjs" }\n')
  return inputs
}
