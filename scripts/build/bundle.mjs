import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { build, transform } from 'esbuild'
import { inProject } from '../lib/paths.mjs'
import { ENTRIES } from './entries.mjs'
import { nodeChunks } from './node-chunks.mjs'
import { pageAssets } from './page-assets.mjs'
import { patched } from './patch.mjs'
import { binaryFor, glueFile, LOADED, wasmFile } from './wasm.mjs'

/** The ways to get a compiled module, each a file of `pkg-template/`. The others are `inline` and `node`. */
const EDGE_RUNTIMES = ['workerd', 'edge-light']

// esbuild keeps these for the order of side effects. Chunks have none, and users' bundlers warn.
const BARE_CHUNK_IMPORT = /^import "\.\/shared-\w+\.js";\n/gm

/**
 * Entries that are built and thrown away, since code that two entries share goes into chunks. The first
 * leaves the main entry with re-exports, so a page that imports only the client gets none of the agent's
 * tables. The second keeps what `Agent` imports at once apart from the core.
 */
const TWINS = [
  { name: 'twin', source: 'ts/index.ts' },
  { name: 'agent-twin', source: 'ts/agent/agent.ts' },
]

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

async function asCommonJs(code) {
  const options = {
    format: 'cjs',
    platform: 'node',
    define: { 'import.meta.url': '__filename' },
    // A chunk is loaded by a late `require`, since Jest cannot run `import()` in CommonJS. A peer
    // that is an ES module still needs it.
    supported: { 'dynamic-import': !code.includes('import("./shared-') },
  }
  return (await transform(code, options)).code
}

/** Writes a module, and its CommonJS twin, so that both formats share chunks in the same way. */
async function writeBothFormats(path, code) {
  write(`dist/esm/${path}`, code)
  write(`dist/cjs/${path}`, await asCommonJs(code))
}

/** Only the core has a build of its own for Node. */
const loaderOf = (name, runtime) =>
  runtime === 'node' && binaryFor(name, runtime) === name ? `${name}.inline` : `${name}.${runtime}`

/**
 * Points `#wasm/NAME` at the glue of a runtime's binary, and `#loader/NAME` at its loader. Only the code
 * that calls a binary imports the loader, so a user's bundler drops the two together.
 */
function loaders(runtime) {
  const toLoader = ({ path }) => ({
    path: `./loaders/${loaderOf(basename(path), runtime)}.js`,
    external: true,
    sideEffects: false,
  })
  const toGlue = ({ path }) => ({
    path: glueFile(binaryFor(basename(path), runtime)),
    sideEffects: false,
  })
  function setup({ onResolve }) {
    onResolve({ filter: /^#loader\// }, toLoader)
    onResolve({ filter: /^#wasm\// }, toGlue)
  }
  return { name: 'loaders', setup }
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
  const used = LOADED.find((binary) => `ts/wasm/${binary}.ts` in metafile.inputs)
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

/** A file of `pkg-template/` with its blank filled. */
function loaderCode(runtime, blank, filling) {
  const template = `pkg-template/${runtime}.js`
  return patched(readFileSync(inProject(template), 'utf8'), blank, filling, template)
}

/** The path and code of the loader that holds a binary as text, under `inline` or `node`. */
function inlinedLoader(name, runtime) {
  const bytes = readFileSync(wasmFile(binaryFor(name, runtime)))
  const loader = loaderOf(name, runtime)
  const code = loader.endsWith('.node')
    ? loaderCode('node', '__TEXT__', bytes.toString('base64'))
    : loaderCode('inline', "'__TEXT__'", JSON.stringify(encode(bytes)))
  return [`loaders/${loader}.js`, code]
}

async function writeLoaders(name) {
  write(`dist/wasm/${name}.wasm`, readFileSync(wasmFile(name)))
  for (const runtime of EDGE_RUNTIMES) {
    write(`dist/esm/loaders/${name}.${runtime}.js`, loaderCode(runtime, '__BINARY__', name))
  }
  await writeBothFormats(...inlinedLoader(name, 'inline'))
  if (binaryFor(name, 'node') !== name) await writeBothFormats(...inlinedLoader(name, 'node'))
}

/** The PDF library brings its own binary, which Node reads from disk and a browser fetches. */
const pdfLoader = (runtime) => readFileSync(inProject(`pkg-template/pdf/${runtime}.js`), 'utf8')

async function writePdfLoaders() {
  await writeBothFormats('loaders/pdf.node.js', pdfLoader('node'))
  for (const runtime of ['browser', ...EDGE_RUNTIMES]) {
    write(`dist/esm/loaders/pdf.${runtime}.js`, pdfLoader(runtime))
  }
}

async function writePdfEntry(code, runtime) {
  const withLoader = (kind) => patched(code, '/pdf.inline.js', `/pdf.${kind}.js`, 'trueshape/pdf')
  if (runtime === 'node') return writeBothFormats('pdf.node.js', withLoader('node'))
  write('dist/cjs/pdf.js', await asCommonJs(withLoader('node')))
  for (const kind of ['browser', ...EDGE_RUNTIMES]) {
    write(`dist/esm/pdf.${kind}.js`, withLoader(kind))
  }
}

/** Not every file has such an import, so the check is that none is left in any other form. */
function withoutBareImports({ path, text }) {
  const code = text.replace(BARE_CHUNK_IMPORT, '')
  if (/^import\s*["']/m.test(code)) throw new Error(`The patch to ${path} left a bare import.`)
  return code
}

/** Writes the entries for one runtime. A chunk's name is its hash, so runtimes share what is alike. */
async function bundleFor(runtime, ...plugins) {
  const entries = runtime === 'node' ? ENTRIES : [...ENTRIES, ...TWINS]
  const { outputFiles, metafile } = await build({
    ...OPTIONS,
    entryPoints: entries.map(({ name, source }) => ({ in: source, out: name })),
    plugins: [...plugins, loaders(runtime), pageAssets(), pdfScript],
    splitting: true,
    outdir: 'dist/esm',
    chunkNames: 'shared-[hash]',
  })
  for (const file of outputFiles) {
    const name = basename(file.path, '.js')
    if (TWINS.some((twin) => twin.name === name)) continue
    const entry = ENTRIES.find((entry) => entry.name === name)
    const path = entry && runtime !== 'inline' ? `${name}.${runtime}.js` : `${name}.js`
    const code = withoutBareImports(file)
    if (EDGE_RUNTIMES.includes(runtime)) {
      if (!entry || entry.wasm) write(`dist/esm/${path}`, code)
    } else if (name === 'pdf') await writePdfEntry(code, runtime)
    else await writeBothFormats(path, code)
  }
  return metafile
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

/** Writes a package to `folder` that Node can import, with only some entries and binaries. */
export async function bundlePart(folder, { entries, binaries }) {
  const chosen = ENTRIES.filter(({ name }) => entries.includes(name))
  const { outputFiles } = await build({
    ...OPTIONS,
    entryPoints: chosen.map(({ name, source }) => ({ in: source, out: name })),
    plugins: [loaders('node'), pageAssets(), pdfScript],
    splitting: true,
    outdir: folder,
  })
  const manifest = {
    name: 'trueshape',
    type: 'module',
    exports: { '.': './index.js', './*': './*.js' },
  }
  const files = [
    ...outputFiles.map(({ path, text }) => [basename(path), text]),
    ...binaries.map((name) => inlinedLoader(name, 'node')),
    [`loaders/${loaderOf('pdf', 'node')}.js`, pdfLoader('node')],
    ['package.json', JSON.stringify(manifest)],
  ]
  for (const [path, contents] of files) write(`${folder}/${path}`, contents)
}

/** Bundles `ts/` into `dist/`. Resolves with the files that went in. */
export async function bundle() {
  await Promise.all(ENTRIES.filter(({ wasm }) => !wasm).map(assertNoWasm))
  const [metafile] = await Promise.all(['inline', ...EDGE_RUNTIMES].map((each) => bundleFor(each)))
  await bundleFor('node', nodeChunks(metafile))
  await Promise.all([...LOADED.map(writeLoaders), writePdfLoaders()])
  await bundleCommand()
  write('dist/cjs/package.json', '{ "type": "commonjs" }\n')
  return Object.keys(metafile.inputs)
}
