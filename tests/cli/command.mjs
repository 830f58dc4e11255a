import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { inProject } from '../../scripts/lib/paths.mjs'
import { temporaryFolder } from '../support/tarball.mjs'

const root = temporaryFolder()
// So that a schema's module can import Zod and the others.
symlinkSync(inProject('node_modules'), join(root, 'node_modules'), 'junction')

/** A new folder that holds these files. */
export function folderWith(files = {}) {
  return put(mkdtempSync(join(root, 'case-')), files)
}

/** Writes files into a folder. What is not text or bytes is written as JSON. */
export function put(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content)
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content, null, 2))
  }
  return folder
}

/** Starts the command, with none of this machine's keys. `ended` gives its code and output. */
export function start(args, { cwd = root, env, program = inProject('dist/cli.js') } = {}) {
  const child = spawn(process.execPath, [program, ...args], {
    cwd,
    env: { TMPDIR: root, ...env },
  })
  const printed = { stdout: '', stderr: '' }
  for (const name of Object.keys(printed)) {
    child[name].setEncoding('utf8').on('data', (text) => {
      printed[name] += text
    })
  }
  child.stdin.on('error', () => {})
  const ended = once(child, 'close').then(([code]) => ({ code, ...printed }))
  /** Resolves once a stream's text matches, and rejects if the command ends first. */
  const until = async (name, pattern) => {
    const early = ended.then(() => new Error(`It ended without ${pattern}:\n${printed.stderr}`))
    while (!pattern.test(printed[name])) {
      const outcome = await Promise.race([once(child[name], 'data'), early])
      if (outcome instanceof Error) throw outcome
    }
  }
  return { child, ended, until }
}

/** Runs the command to its end. */
export function trueshape(args, { input = '', files, ...options } = {}) {
  const { child, ended } = start(args, { cwd: files && folderWith(files), ...options })
  child.stdin.end(input)
  return ended
}

export const jsonLines = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
