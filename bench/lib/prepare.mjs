import { buildAll } from '../../scripts/build/all.mjs'
import { installDependencies } from '../../scripts/setup/dependencies.mjs'

/** Builds the package, unless `--no-build` is given, and installs the peers. */
export async function prepare() {
  if (!process.argv.includes('--no-build')) await buildAll()
  // The lock file lists BAML's binary for one platform only, which `npm ci` refuses.
  await installDependencies('bench', ['install', '--no-save'])
}
