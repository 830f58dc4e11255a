import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { attempt } from '../../../scripts/lib/commands.mjs'

const cwd = fileURLToPath(new URL('..', import.meta.url))

/**
 * Builds better-sqlite3's addon unless it loads, since test dependencies are installed without
 * their scripts. Gives the reason if it cannot.
 */
export async function buildBetterSqlite3() {
  const open = "new (require('better-sqlite3'))(':memory:')"
  const load = () => attempt(process.execPath, ['-e', open], { cwd, quiet: true })
  if ((await load()).code === 0) return undefined

  // With Node's own headers the build needs no download, and unoptimised it takes under a minute.
  const prefix = join(process.execPath, '../..')
  const env = existsSync(join(prefix, 'include/node/node.h'))
    ? {
        npm_config_build_from_source: 'true',
        npm_config_nodedir: prefix,
        CFLAGS: '-O0',
        CXXFLAGS: '-O0',
      }
    : {}
  // `allowScripts` in our manifest lets npm run this one package's script.
  const args = ['rebuild', 'better-sqlite3', '--ignore-scripts=false']
  const build = await attempt('npm', args, { cwd, env, quiet: true })
  if ((await load()).code === 0) return undefined
  return `better-sqlite3 did not build; install a C++ compiler, make and Python\n${build.output.slice(-2000)}`
}
