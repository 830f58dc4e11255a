import { readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { gzipSync } from 'node:zlib'
import { progress, run } from '../lib/commands.mjs'
import { inProject } from '../lib/paths.mjs'
import { unlessFresh } from '../lib/stamp.mjs'
import { inTurns } from '../lib/tasks.mjs'
import { useRust, useWasmBindgen, useWasmOpt, WASM_TARGET } from '../setup/rust.mjs'
import { crateNotices } from './notices.mjs'
import { patched } from './patch.mjs'

/**
 * The binaries of the crate: the cargo feature that selects each, its optimisation level, and whether
 * JavaScript calls back into it, as after a fetch.
 */
export const BINARIES = {
  // A page downloads its core, so that one is built for size. A server's is built for speed.
  core: { feature: 'core', level: 'z' },
  'core-node': { feature: 'core', level: '3' },
  validator: { feature: 'validate', level: 's', hasCallbacks: true },
  evidence: { feature: 'evidence', level: '3' },
}

/** The names that `ts/wasm` loads binaries by. */
export const LOADED = ['core', 'validator', 'evidence']

/** The binary that a runtime is given under one of those names. */
export const binaryFor = (name, runtime) =>
  runtime === 'node' && name === 'core' ? 'core-node' : name

const INPUTS = [
  'src',
  'Cargo.toml',
  'Cargo.lock',
  '.cargo/config.toml',
  'scripts/build/patch.mjs',
  'scripts/build/wasm.mjs',
  'scripts/setup/rust.mjs',
]

/** Where a binary is built. */
export const wasmFile = (name) => inProject('build/wasm', name, 'trueshape_bg.wasm')

/** The script that wasm-bindgen writes to call a binary. */
export const glueFile = (name) => inProject('build/wasm', name, 'trueshape.js')

/** Where the notices of a binary's crates are kept, so that bundling needs no Rust. */
export const noticesFile = (name) => inProject('build/wasm', name, 'notices.json')

// Cargo writes every binary to the same file. One is optimised while the next compiles.
const inTurn = inTurns()

/**
 * Builds one binary and its glue, unless they are up to date. `fast` skips LTO and wasm-opt, and keeps
 * a full build that is up to date.
 */
export async function buildWasm(name, { fast = false } = {}) {
  const profile = fast ? 'fast' : 'release'
  const stamp = inProject('build/wasm', name, '.stamp')
  const freshness = { stamp, inputs: INPUTS, settings: profile, alsoGood: ['release'] }
  await unlessFresh(freshness, async (files) => {
    const sources = await inTurn(() => compile(name, profile))
    if (!fast) await optimise(name)
    // A module that this binary leaves out can only join it through an edit to one that is in.
    return files.filter((file) => !file.endsWith('.rs') || sources.includes(file))
  })
  const bytes = readFileSync(wasmFile(name))
  const kilobytes = ({ length }) => `${(length / 1000).toFixed(1)} KB`
  progress(`${name} wasm: ${kilobytes(bytes)}, ${kilobytes(gzipSync(bytes, { level: 9 }))} gzipped`)
}

/** Writes a binary, its glue and its notices. Resolves with cargo's list of the files that it read. */
async function compile(name, profile) {
  const { feature, level, hasCallbacks } = BINARIES[name]
  const folder = inProject('build/wasm', name)
  await useRust()
  progress(`Compiling the ${name} wasm`)
  // Cargo leaves out LTO when it builds an rlib too, so only the cdylib is asked for.
  const compiling = run('cargo', [
    ...['rustc', '--lib', '--crate-type', 'cdylib', '--target', WASM_TARGET],
    ...['--profile', profile, '--no-default-features', '--features', feature],
    ...(profile === 'release'
      ? ['--config', withoutHomePaths(), '--', `-Copt-level=${level}`]
      : []),
  ])
  await Promise.all([compiling, useWasmBindgen()])
  const target = process.env.CARGO_TARGET_DIR ?? 'target'
  const output = resolve(inProject(), target, WASM_TARGET, profile, 'trueshape')
  await run('wasm-bindgen', [
    `${output}.wasm`,
    ...['--out-dir', folder, '--target', 'web'],
    ...['--omit-default-module-path', '--experimental-reset-state-function'],
  ])
  writeFileSync(noticesFile(name), JSON.stringify(await crateNotices(feature)))
  if (hasCallbacks) silenceStaleCallbacks(glueFile(name))
  return readFileSync(`${output}.d`, 'utf8')
}

/** A panic's location names its source file, which for a dependency is in the builder's home. */
function withoutHomePaths() {
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), '.cargo')
  const flags = [`--remap-path-prefix=${cargoHome}=cargo`]
  return `target.${WASM_TARGET}.rustflags=${JSON.stringify(flags)}`
}

async function optimise(name) {
  await useWasmOpt()
  progress(`Optimising the ${name} wasm`)
  const strip = ['--strip-debug', '--strip-producers', '--strip-target-features']
  await run('wasm-opt', [wasmFile(name), '-Os', ...strip, '-o', wasmFile(name)])
}

/**
 * A fetch may settle after a trap has replaced the instance that began it. The glue would then throw
 * where nobody can catch it, though the shim has already rejected that load.
 */
function silenceStaleCallbacks(glue) {
  const stale = "throw new Error('Cannot invoke closure from previous WASM instance');"
  writeFileSync(glue, patched(readFileSync(glue, 'utf8'), stale, 'return;', glue))
}
