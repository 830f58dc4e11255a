import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, relative } from 'node:path'
import { build, transform } from 'esbuild'
import { inProject } from '../lib/paths.mjs'
import { ENTRIES } from './entries.mjs'
import { BINARIES, wasmFile } from './wasm.mjs'

/** The ways to get a compiled module, each a file of `pkg-template/`. */
const RUNTIMES = ['inline', 'workerd', 'edge-light']

// esbuild keeps these for the order of side effects. Chunks have none, and users' bundlers warn.
const BARE_CHUNK_IMPORT = /^import "\.\/shared-\w+\.js";\n/gm

const OPTIONS = {
  absWorkingDir: inProject(),
  bundle: true,
  format: 'esm',
  platform: 'neutral',
  mainFields: ['module', 'main'],
  target: 'es2022',
  external: ['react', './loaders/*'],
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
  write(`dist/cjs/${path}`, (await transform(code, { format: 'cjs', platform: 'node' })).code)
}

/** The binaries that an entry's code can call. */
async function binariesOf({ name, source, wasm }) {
  const { metafile } = await build({ ...OPTIONS, entryPoints: [source] })
  const used = Object.keys(BINARIES).filter((binary) => `ts/core/${binary}.ts` in metafile.inputs)
  if (used.length > 0 && !wasm) {
    throw new Error(`trueshape/${name} must carry no wasm, but imports ts/core/${used[0]}.ts.`)
  }
  return used
}

/** The lines that give each binary its loader: on import, or where a bundler keeps `wasmUser`. */
function providing(binaries, { source, wasmUser }) {
  const calls = binaries.map((binary) => `${binary}.provide(load_${binary})`)
  if (!wasmUser) return calls
  return [
    `import { ${wasmUser} as unprovided } from '../../${source}'`,
    `export const ${wasmUser} = /* @__PURE__ */ (() => { ${calls.join('; ')}; return unprovided })()`,
  ]
}

/** Writes an entry's files for each runtime: they only say how that runtime gets its modules. */
async function runtimeEntries(entry) {
  const binaries = await binariesOf(entry)
  if (!entry.wasm) return [{ in: entry.source, out: entry.name }]
  return RUNTIMES.map((runtime) => {
    const out = runtime === 'inline' ? entry.name : `${entry.name}.${runtime}`
    const lines = binaries.flatMap((binary) => [
      `import { ${binary} } from '../../ts/core/${binary}.ts'`,
      `import load_${binary} from './loaders/${binary}.${runtime}.js'`,
    ])
    lines.push(...providing(binaries, entry))
    if (entry.directive) lines.unshift(`'${entry.directive}'`)
    write(`build/entries/${out}.js`, [...lines, `export * from '../../${entry.source}'`].join('\n'))
    return { in: `build/entries/${out}.js`, out }
  })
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
    const code = readFileSync(inProject(`pkg-template/${runtime}.js`), 'utf8')
      .replace('__BINARY__', binary)
      .replace("'__TEXT__'", () => JSON.stringify(encode(bytes)))
    const path = `loaders/${binary}.${runtime}.js`
    if (runtime === 'inline') await writeBothFormats(path, code)
    else write(`dist/esm/${path}`, code)
  }
}

/** Bundles `ts/` into `dist/`. Resolves with the files that went in. */
export async function bundle() {
  const entryPoints = (await Promise.all(ENTRIES.map(runtimeEntries))).flat()
  const { outputFiles, metafile } = await build({
    ...OPTIONS,
    entryPoints,
    splitting: true,
    outdir: 'dist/esm',
    chunkNames: 'shared-[hash]',
  })
  for (const file of outputFiles) {
    const path = relative(inProject('dist/esm'), file.path)
    const code = file.text.replace(BARE_CHUNK_IMPORT, '')
    const edgeOnly = /\.(workerd|edge-light)\.js$/.test(path)
    if (edgeOnly) write(`dist/esm/${path}`, code)
    else await writeBothFormats(path, code)
  }
  await Promise.all(Object.keys(BINARIES).map(writeLoaders))
  write('dist/cjs/package.json', '{ "type": "commonjs" }\n')
  return Object.keys(metafile.inputs)
}
