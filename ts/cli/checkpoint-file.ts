import { existsSync, mkdtempSync, readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Checkpoint } from 'trueshape/extract'
import { InputError, messageOf } from './exit.js'
import { causeOf } from './input.js'
import { replaceFile } from './output-files.js'
import { counted } from './terminal.js'

/** Each write is of all parts so far, so a checkpoint longer than this is written by the clock. */
const LARGE = 1_000_000
const LARGE_INTERVAL_MS = 5000

/**
 * What another run would meet: `passing` if the cause may be gone by then, `lasting` if something
 * must change first, and `in-the-parts` if the finished parts themselves are the cause.
 */
export type Outlook = 'passing' | 'lasting' | 'in-the-parts'

const ADVICE: Record<Outlook, (flag: string) => string> = {
  passing: (flag) => `To carry on, run the command again with ${flag}`,
  lasting: (flag) => `Once you have removed the cause, carry on with ${flag}`,
  'in-the-parts': () =>
    'They do not join into a valid answer. Change the schema, the instructions or the model, and start without this checkpoint.',
}

/** Keeps an extraction's finished parts in the file of `--checkpoint`, if there is one. */
export class CheckpointFile {
  readonly #file: string | undefined
  #latest: Checkpoint | undefined
  #nextWriteAt = 0

  constructor(file: string | undefined) {
    this.#file = file
  }

  /** What the file holds. An empty one, as `mktemp` makes, holds nothing yet. */
  read(): Checkpoint | undefined {
    if (this.#file === undefined || !existsSync(this.#file)) return undefined
    try {
      const text = new TextDecoder().decode(readFileSync(this.#file))
      return text === '' ? undefined : JSON.parse(text)
    } catch (error) {
      const cause = error instanceof SyntaxError ? 'it is damaged, or is none' : causeOf(error)
      throw new InputError(
        `Cannot read the checkpoint ${this.#file}: ${cause}. Name another file to start afresh.`,
      )
    }
  }

  /** Takes the newest checkpoint, and writes it when that is due. */
  update(checkpoint: Checkpoint): void {
    this.#latest = checkpoint
    if (performance.now() >= this.#nextWriteAt) this.write()
  }

  /** Writes the newest checkpoint now. */
  write(): void {
    if (this.#file === undefined || !this.#latest?.parts.length) return
    const text = JSON.stringify(this.#latest)
    replaceFile(this.#file, text)
    if (text.length > LARGE) this.#nextWriteAt = performance.now() + LARGE_INTERVAL_MS
  }

  /**
   * Saves the parts of an extraction that has stopped, and says how to carry on. They were paid
   * for, so with no file, or one that cannot be written, they go to a temporary folder.
   */
  rescue(outlook: Outlook, checkpoint = this.#latest): string | undefined {
    if (!checkpoint?.parts.length) return undefined
    const text = JSON.stringify(checkpoint)
    const saved = `Saved ${counted(checkpoint.parts.length, 'finished part')}`
    try {
      if (this.#file !== undefined) {
        replaceFile(this.#file, text)
        return `${saved} in ${this.#file}. ${ADVICE[outlook]('the same --checkpoint')}`
      }
    } catch {
      // The temporary folder may be on another disk.
    }
    try {
      const file = join(mkdtempSync(join(tmpdir(), 'trueshape-')), 'checkpoint.json')
      replaceFile(file, text)
      return `${saved} in ${file}. ${ADVICE[outlook](`--checkpoint ${file}`)}`
    } catch (error) {
      return `The finished parts could not be saved. ${messageOf(error)}`
    }
  }
}
