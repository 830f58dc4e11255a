import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'

/** A loopback port that nothing listens on. */
export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const port = String(probe.address().port)
  await once(probe.close(), 'close')
  return port
}

/**
 * Starts Redis or PostgreSQL, and waits for the words that both log when they are ready. Resolves
 * with a function that ends it by a signal.
 */
export async function startProgram(command, args, options) {
  const server = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] })
  const exited = once(server, 'exit')
  await new Promise((resolve, reject) => {
    let log = ''
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (text) => {
        log = (log + text).slice(-4000)
        if (/ready to accept connections/i.test(log)) resolve()
      })
    }
    exited.then(() => reject(new Error(`${command} did not start:\n${log}`)), reject)
  })
  return async (signal) => {
    server.kill(signal)
    await exited
  }
}
