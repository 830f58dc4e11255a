import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { basename } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const START_TIMEOUT_MS = 180_000
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  return port
}

/**
 * Starts a program on a free loopback port, and waits until it answers at the path `ready`.
 * `launch(port)` gives its `{ command, args, env, cwd }`. It ends with `stop()` or this process.
 */
export async function startServer(launch, { ready }) {
  const port = await freePort()
  const { command, args, env, cwd } = launch(port)
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env } })
  let log = ''
  const keep = (text) => {
    log = (log + text).slice(-4000)
  }
  child.stdout.on('data', keep)
  child.stderr.on('data', keep)
  child.on('error', keep)
  let running = true
  const closed = new Promise((resolve) => child.on('close', resolve)).then(() => {
    running = false
  })

  const kill = () => child.kill()
  const exit = () => process.exit(130)
  process.on('exit', kill)
  for (const signal of SIGNALS) process.on(signal, exit)
  async function stop() {
    process.off('exit', kill)
    for (const signal of SIGNALS) process.off(signal, exit)
    kill()
    await closed
  }

  const url = `http://127.0.0.1:${port}`
  for (const deadline = Date.now() + START_TIMEOUT_MS; running && Date.now() < deadline; ) {
    const response = await fetch(url + ready).catch(() => undefined)
    await response?.body?.cancel()
    if (response?.ok) return { url, stop }
    await sleep(200)
  }
  await stop()
  throw new Error(`${basename(command)} did not start:\n${log}`)
}
