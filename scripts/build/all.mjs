import { installDependencies } from '../setup/dependencies.mjs'
import { BINARIES, buildWasm } from './wasm.mjs'

/** Sets up the toolchain and builds the package, doing only what is missing or out of date. */
export async function buildAll() {
  const binaries = Object.keys(BINARIES).map((name) => buildWasm(name))
  await Promise.all([installDependencies(), ...binaries])
  // The bundler is there only now.
  const { buildPackage } = await import('./package.mjs')
  await buildPackage()
}
