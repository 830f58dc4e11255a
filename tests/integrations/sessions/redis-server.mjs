import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'

/** Starts a Redis server of our own on loopback, which writes nothing to disk. */
export async function startRedis() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const port = String(probe.address().port)
  await once(probe.close(), 'close')

  const args = ['--bind', '127.0.0.1', '--port', port, '--save', '', '--dbfilename', `${port}.rdb`]
  const server = spawn('redis-server', args, {
    cwd: tmpdir(),
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(server, 'exit')
  await new Promise((resolve, reject) => {
    let log = ''
    server.stdout.on('data', (text) => {
      log += text
      if (/Ready to accept connections/i.test(log)) resolve()
    })
    exited.then(() => reject(new Error(`redis-server did not start:\n${log}`)), reject)
  })
  return {
    port,
    async stop() {
      server.kill('SIGKILL')
      await exited
    },
  }
}
