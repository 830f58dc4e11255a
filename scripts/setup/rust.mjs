import { existsSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { attempt, findProgram, prependPath, progress, run } from '../lib/commands.mjs'
import { inCache, inProject } from '../lib/paths.mjs'
import { once } from '../lib/tasks.mjs'
import { condaCanSupply, condaTools } from './conda.mjs'
import { npm } from './dependencies.mjs'

export const WASM_TARGET = 'wasm32-unknown-unknown'

// Pinned, so that every machine builds with the same compiler, optimiser and lints.
const RUST_VERSION = '1.96.0'
const BINARYEN_VERSION = '121'

const CONDA_RUST = {
  folder: `rust-${RUST_VERSION.replace(/\.0$/, '')}`,
  packages: [`rust=${RUST_VERSION}`, `rust-std-${WASM_TARGET}=${RUST_VERSION}`, 'wasm-pack'],
  programs: ['cargo', 'rustc', 'wasm-pack'],
}

const CONDA_BINARYEN = {
  folder: `binaryen-${BINARYEN_VERSION}`,
  packages: [`binaryen=${BINARYEN_VERSION}`],
  programs: ['wasm-opt'],
}

/** Whether a compiler is the pinned one, and has the wasm target. */
async function isPinnedRust(rustc) {
  const ask = async (...args) => (await attempt(rustc, args, { quiet: true })).stdout.trim()
  if ((await ask('--version')).split(' ')[1] !== RUST_VERSION) return false
  return existsSync(await ask('--print', 'target-libdir', '--target', WASM_TARGET))
}

/** Resolves with the folder of rustup's pinned toolchain. The user's default stays as it is. */
async function rustupTools() {
  const which = ['which', '--toolchain', RUST_VERSION, 'rustc']
  const findRustc = async () => (await attempt('rustup', which, { quiet: true })).stdout.trim()
  const rustc = await findRustc()
  if (rustc && (await isPinnedRust(rustc))) return dirname(rustc)
  progress(`Installing Rust ${RUST_VERSION} with rustup (once)`)
  await run('rustup', [
    ...['toolchain', 'install', RUST_VERSION, '--no-self-update', '--profile', 'minimal'],
    ...['--target', WASM_TARGET, '--component', 'clippy,rustfmt'],
  ])
  return dirname(await findRustc())
}

async function cargoInstall(crate, version, folder, ...flags) {
  progress(`Compiling ${crate} ${version} into ${folder} (once; a minute or two)`)
  // Unoptimised, a tool compiles far sooner and still does its job in seconds.
  const env = { CARGO_PROFILE_RELEASE_OPT_LEVEL: '0' }
  await run('cargo', ['install', crate, '--version', version, '--root', folder, ...flags], { env })
}

/** Puts the pinned Rust toolchain, with the wasm target, on PATH. */
export const useRust = once(async () => {
  if (await isPinnedRust('rustc')) return
  if (condaCanSupply(CONDA_RUST)) {
    prependPath(await condaTools(CONDA_RUST))
  } else if (findProgram('rustup')) {
    prependPath(await rustupTools())
  } else {
    throw new Error(
      `Building trueshape needs Rust ${RUST_VERSION} with the ${WASM_TARGET} target. Install rustup (https://rustup.rs) or micromamba, then run this again.`,
    )
  }
})

/** Puts the wasm-bindgen CLI on PATH, at the exact version of the crate. */
export const useWasmBindgen = once(async () => {
  const [, version] = readFileSync(inProject('Cargo.toml'), 'utf8').match(
    /^wasm-bindgen = "=(.+)"/m,
  )
  const folder = inCache(`wasm-bindgen-${version}`)
  prependPath(`${folder}/bin`)
  const { stdout } = await attempt('wasm-bindgen', ['--version'], { quiet: true })
  if (stdout.split(/\s/)[1] === version) return
  // Its default features are TLS, which only a browser on another machine needs.
  const programs = ['--bin', 'wasm-bindgen', '--bin', 'wasm-bindgen-test-runner']
  await cargoInstall('wasm-bindgen-cli', version, folder, '--no-default-features', ...programs)
})

/** Puts wasm-opt on PATH: conda-forge's, or else npm's, which takes over twice as long. */
export const useWasmOpt = once(async () => {
  if (condaCanSupply(CONDA_BINARYEN)) return prependPath(await condaTools(CONDA_BINARYEN))
  const folder = inCache(`binaryen-npm-${BINARYEN_VERSION}`)
  prependPath(`${folder}/node_modules/.bin`)
  if (existsSync(`${folder}/node_modules/.bin/wasm-opt`)) return
  progress(`Installing binaryen from npm into ${folder}`)
  await npm(['install', `binaryen@${BINARYEN_VERSION}.0.0`, '--prefix', folder])
})

/** Puts wasm-pack on PATH. */
export async function useWasmPack() {
  const folder = inCache('wasm-pack')
  prependPath(`${folder}/bin`)
  if (!findProgram('wasm-pack')) await cargoInstall('wasm-pack', '^0.13', folder)
}
