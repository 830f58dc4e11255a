import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { inProject } from './paths.mjs'

/** Tells the user what is happening. It goes to stderr, since npm reads the stdout of `prepack`. */
export function progress(message) {
  console.error(`› ${message}`)
}

/** The path of a program on PATH, or undefined. */
export function findProgram(name) {
  const file = process.platform === 'win32' ? `${name}.exe` : name
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, file))
    .find((path) => existsSync(path))
}

/** Puts a folder first on PATH, for this process and the commands that it runs. */
export function prependPath(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`
}

/**
 * Runs a command to its end, in the project's root unless `cwd` says otherwise. Resolves with its
 * exit code and what it printed, which is also shown as it comes unless `quiet` is set.
 */
export function attempt(command, args, { cwd = inProject(), env, quiet = false, timeout } = {}) {
  return new Promise((resolve) => {
    const child = spawn(command, args, {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout,
    })
    const result = { code: 1, stdout: '', output: '' }
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        if (stream === child.stdout) result.stdout += text
        result.output += text
        if (!quiet) process.stderr.write(text)
      })
    }
    child.on('error', (error) => resolve({ ...result, output: error.message }))
    child.on('close', (code) => resolve({ ...result, code: code ?? 1 }))
  })
}

/** Like `attempt`, but resolves with stdout and throws if the command fails. */
export async function run(command, args, options) {
  const { code, stdout, output } = await attempt(command, args, options)
  if (code === 0) return stdout
  const tail = output.trim().split('\n').slice(-40).join('\n')
  throw new Error(`\`${[command, ...args].join(' ')}\` failed:\n${tail}`)
}

/** Runs a script's work, and turns a failure into its message and a failing exit code. */
export async function main(work) {
  try {
    await work()
  } catch (error) {
    console.error(`\n${error.message}`)
    process.exitCode = 1
  }
}
