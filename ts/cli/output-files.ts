import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { InputError, WriteError } from './exit.js'
import { causeOf } from './input.js'

/** Where a file is or would be, past any links. */
export function placeOf(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync(file)
  return join(fs.realpathSync(dirname(file)), basename(file))
}

/** Refuses, before any token is spent, an output that cannot be written or would replace an input. */
export function checkOutputs(
  outputs: Record<string, string | undefined>,
  inputs: (string | undefined)[],
): void {
  const stats = (file: string) => fs.statSync(file, { throwIfNoEntry: false })
  const taken = inputs.flatMap((file) => (file && stats(file)?.isFile() ? [placeOf(file)] : []))
  for (const [flag, file] of Object.entries(outputs)) {
    if (file === undefined) continue
    try {
      if (/^-?$|\/$/.test(file) || stats(file)?.isFile() === false) {
        throw new Error('it must name a plain file')
      }
      const place = placeOf(file)
      if (taken.includes(place)) throw new Error('another argument names the same file')
      fs.accessSync(dirname(place), fs.constants.W_OK)
      taken.push(place)
    } catch (error) {
      throw new InputError(`Cannot write ${flag} ${file}: ${causeOf(error)}.`)
    }
  }
}

/** The end of the name of a draft, which `replaceFile` leaves behind if it is killed. */
export const DRAFT = /\.\d+\.tmp$/

/** Writes a file so that, however the process ends, it is whole: the old text or the new. */
export function replaceFile(file: string, text: string): void {
  let draft: string | undefined
  try {
    const place = placeOf(file)
    // Whoever made the file private meant it to stay so.
    const mode = fs.statSync(place, { throwIfNoEntry: false })?.mode
    draft = `${place}.${process.pid}.tmp`
    fs.writeFileSync(draft, text, { flush: true, mode })
    fs.renameSync(draft, place)
  } catch (error) {
    if (draft && fs.existsSync(draft)) fs.rmSync(draft)
    throw cannotWrite(file, error)
  }
}

/** The error for a write that the system refused. */
export function cannotWrite(file: string, error: unknown): WriteError {
  return new WriteError(`Cannot write ${file}: ${causeOf(error)}.`)
}
