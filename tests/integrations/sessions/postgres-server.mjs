import { execFileSync } from 'node:child_process'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { findProgram } from '../../support/programs.mjs'
import { freePort, startProgram } from './server-program.mjs'

const DEBIAN_VERSIONS = '/usr/lib/postgresql'

/** The folder of PostgreSQL's server programs, which Debian keeps off PATH, or undefined. */
export function findPostgres() {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : []
  const debian = versions.map((version) => join(DEBIAN_VERSIONS, version, 'bin/initdb'))
  const initdb = findProgram('initdb') ?? debian.findLast((path) => existsSync(path))
  return initdb && dirname(initdb)
}

/** PostgreSQL does not run as root, so root has `nobody` run it. */
function serverAccount() {
  if (process.getuid?.() !== 0) return undefined
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])))
  return { uid, gid }
}

/** Starts a PostgreSQL server of our own on loopback, in a folder that `stop` removes. */
export async function startPostgres() {
  const program = (name) => join(findPostgres(), name)
  const cwd = mkdtempSync(join(tmpdir(), 'trueshape-postgres-'))
  const account = serverAccount()
  const options = { cwd, ...account }
  const password = crypto.randomUUID()
  writeFileSync(join(cwd, 'password'), password)
  if (account) {
    for (const path of [cwd, join(cwd, 'password')]) chownSync(path, account.uid, account.gid)
  }
  const access = ['--username=trueshape', '--pwfile=password', '--auth=scram-sha-256']
  const storage = ['--pgdata=data', '--encoding=UTF8', '--no-locale', '--no-sync']
  execFileSync(program('initdb'), [...access, ...storage], options)

  const port = await freePort()
  const args = ['-D', 'data', '-h', '127.0.0.1', '-p', port, '-k', '', '-F']
  const end = await startProgram(program('postgres'), args, options)
  return {
    url: `postgres://trueshape:${password}@127.0.0.1:${port}/postgres`,
    async stop() {
      // Unlike SIGKILL, this takes the server's other processes with it.
      await end('SIGQUIT')
      rmSync(cwd, { recursive: true, force: true })
    },
  }
}
