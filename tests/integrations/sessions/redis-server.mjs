import { tmpdir } from 'node:os'
import { freePort, startProgram } from './server-program.mjs'

/** Starts a Redis server of our own on loopback, which writes nothing to disk. */
export async function startRedis() {
  const port = await freePort()
  const args = ['--bind', '127.0.0.1', '--port', port, '--save', '', '--dbfilename', `${port}.rdb`]
  const end = await startProgram('redis-server', args, { cwd: tmpdir() })
  return { port, stop: () => end('SIGKILL') }
}
