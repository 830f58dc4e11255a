import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { InputError } from '../exit.js'
import { cannotWrite } from '../output-files.js'

/** Holds a lock file until this process ends. One that a killed process left is taken over. */
export function lock(file: string, what: string): void {
  for (let tries = 0; ; tries++) {
    try {
      writeFileSync(file, String(process.pid), { flag: 'wx' })
      break
    } catch (error) {
      if (Object(error).code !== 'EEXIST') throw cannotWrite(file, error)
      const holder = Number(readFileSync(file, 'utf8'))
      if (tries > 0 || isAnotherProcess(holder)) {
        throw new InputError(
          `Another run, process ${holder}, is at work in ${what}. If it is not, delete ${file}.`,
        )
      }
      rmSync(file, { force: true })
    }
  }
  process.on('exit', () => rmSync(file, { force: true }))
}

function isAnotherProcess(id: number): boolean {
  // In a container, each run may have the same id.
  if (!(id > 0) || id === process.pid || id === process.ppid) return false
  try {
    return process.kill(id, 0)
  } catch (error) {
    return Object(error).code === 'EPERM'
  }
}
