import { installDependencies } from '../setup/dependencies.mjs'
import { BINARIES, buildWasm } from './wasm.mjs'

/** Sets up the toolchain and builds the package, doing only what is missing or out of date. */
export async function buildAll() {
  await installDependencies()
  for (const name of Object.keys(BINARIES)) await buildWasm(name)
  // The bundler is there only now.
  const { buildPackage } = await import('./package.mjs')
  await buildPackage()
}
