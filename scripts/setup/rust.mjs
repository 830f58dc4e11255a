import { existsSync, readFileSync } from 'node:fs'
import { attempt, findProgram, prependPath, progress, run } from '../lib/commands.mjs'
import { inCache, inProject } from '../lib/paths.mjs'
import { condaCanSupply, condaTools } from './conda.mjs'
import { npm } from './dependencies.mjs'

export const WASM_TARGET = 'wasm32-unknown-unknown'

const CONDA_RUST = {
  folder: 'rust-1.96',
  packages: ['rust=1.96', `rust-std-${WASM_TARGET}=1.96`, 'wasm-pack'],
  programs: ['cargo', 'rustc', 'wasm-pack'],
}

const CONDA_BINARYEN = {
  folder: 'binaryen-121',
  packages: ['binaryen=121'],
  programs: ['wasm-opt'],
}

async function hasWasmTarget() {
  const args = ['--print', 'target-libdir', '--target', WASM_TARGET]
  const { code, stdout } = await attempt('rustc', args, { quiet: true })
  return code === 0 && existsSync(stdout.trim())
}

async function cargoInstall(crate, version, folder) {
  progress(`Compiling ${crate} ${version} into ${folder} (once; a few minutes)`)
  // Unoptimised, a tool compiles far sooner and still does its job in seconds.
  const env = { CARGO_PROFILE_RELEASE_OPT_LEVEL: '0' }
  await run('cargo', ['install', crate, '--version', version, '--root', folder], { env })
}

/** Puts a Rust toolchain that has the wasm target on PATH. */
export async function useRust() {
  if (await hasWasmTarget()) return
  if (condaCanSupply(CONDA_RUST)) {
    prependPath(await condaTools(CONDA_RUST))
  } else if (findProgram('rustup')) {
    progress(`Adding the ${WASM_TARGET} target with rustup`)
    await run('rustup', ['target', 'add', WASM_TARGET])
  } else {
    throw new Error(
      `Building trueshape needs Rust with the ${WASM_TARGET} target. Install rustup (https://rustup.rs) or micromamba, then run this again.`,
    )
  }
}

/** Puts the wasm-bindgen CLI on PATH, at the exact version of the crate. */
export async function useWasmBindgen() {
  const [, version] = readFileSync(inProject('Cargo.toml'), 'utf8').match(
    /^wasm-bindgen = "=(.+)"/m,
  )
  const folder = inCache(`wasm-bindgen-${version}`)
  prependPath(`${folder}/bin`)
  const { stdout } = await attempt('wasm-bindgen', ['--version'], { quiet: true })
  if (stdout.split(/\s/)[1] !== version) await cargoInstall('wasm-bindgen-cli', version, folder)
}

/** Puts wasm-opt on PATH: conda-forge's, or else npm's, which takes over twice as long. */
export async function useWasmOpt() {
  if (condaCanSupply(CONDA_BINARYEN)) return prependPath(await condaTools(CONDA_BINARYEN))
  const folder = inCache('binaryen-npm')
  prependPath(`${folder}/node_modules/.bin`)
  if (existsSync(`${folder}/node_modules/.bin/wasm-opt`)) return
  progress(`Installing binaryen from npm into ${folder}`)
  await npm(['install', 'binaryen@132', '--prefix', folder])
}

/** Puts wasm-pack on PATH. */
export async function useWasmPack() {
  const folder = inCache('wasm-pack')
  prependPath(`${folder}/bin`)
  if (!findProgram('wasm-pack')) await cargoInstall('wasm-pack', '^0.13', folder)
}
