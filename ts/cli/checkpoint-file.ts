import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Checkpoint } from 'trueshape/extract'
import { counted } from '../data/wording.js'
import { InputError, messageOf } from './exit.js'
import { causeOf } from './input.js'
import { cannotWrite, replaceFile } from './output-files.js'

/**
 * To write all parts again after each would take quadratic time. So past this length, what is new
 * goes to a journal beside the file: one line for each step, in the form of a checkpoint.
 */
const LARGE = 1_000_000
const JOURNAL = '.journal'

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
  #isLarge = false

  constructor(file: string | undefined) {
    this.#file = file
  }

  /** What the file holds. An empty one, as `mktemp` makes, holds nothing yet. */
  read(): Checkpoint | undefined {
    if (this.#file === undefined || !existsSync(this.#file)) return undefined
    try {
      const text = new TextDecoder().decode(readFileSync(this.#file))
      return text === '' ? undefined : withJournal(JSON.parse(text), this.#file + JOURNAL)
    } catch (error) {
      const cause = error instanceof SyntaxError ? 'it is damaged, or is none' : causeOf(error)
      throw new InputError(
        `Cannot read the checkpoint ${this.#file}: ${cause}. Name another file to start afresh.`,
      )
    }
  }

  /** Saves the newest checkpoint. */
  update(checkpoint: Checkpoint): void {
    const before = this.#latest
    this.#latest = checkpoint
    if (this.#file === undefined || !before || !this.#isLarge) {
      this.write()
      return
    }
    try {
      const line = `${JSON.stringify(newIn(checkpoint, before))}\n`
      appendFileSync(this.#file + JOURNAL, line, { flush: true, mode: statSync(this.#file).mode })
    } catch (error) {
      throw cannotWrite(this.#file + JOURNAL, error)
    }
  }

  /** Writes the newest checkpoint as one file. */
  write(): void {
    if (this.#file === undefined || !this.#latest?.parts.length) return
    const text = JSON.stringify(this.#latest)
    replaceFile(this.#file, text)
    rmSync(this.#file + JOURNAL, { force: true })
    this.#isLarge = text.length > LARGE
  }

  /** Deletes the file, so that the extraction starts afresh. */
  remove(): void {
    if (this.#file === undefined) return
    for (const file of [this.#file + JOURNAL, this.#file]) rmSync(file, { force: true })
  }

  /**
   * Saves the parts of an extraction that has stopped, and says how to carry on. They were paid
   * for, so with no file, or one that cannot be written, they go to a temporary folder.
   */
  rescue(outlook: Outlook, checkpoint = this.#latest): string | undefined {
    if (!checkpoint?.parts.length) return undefined
    this.#latest = checkpoint
    const saved = `Saved ${counted(checkpoint.parts.length, 'finished part')}`
    try {
      if (this.#file !== undefined) {
        this.write()
        return `${saved} in ${this.#file}. ${ADVICE[outlook]('the same --checkpoint')}`
      }
    } catch {
      // The temporary folder may be on another disk.
    }
    try {
      const file = join(mkdtempSync(join(tmpdir(), 'trueshape-')), 'checkpoint.json')
      replaceFile(file, JSON.stringify(checkpoint))
      return `${saved} in ${file}. ${ADVICE[outlook](`--checkpoint ${file}`)}`
    } catch (error) {
      return `The finished parts could not be saved. ${messageOf(error)}`
    }
  }
}

function newIn(checkpoint: Checkpoint, before: Checkpoint): Checkpoint {
  const known = new Set(before.parts.map(({ start }) => start))
  const followUps = Object.entries(checkpoint.followUps ?? {})
  return {
    ...checkpoint,
    parts: checkpoint.parts.filter(({ start }) => !known.has(start)),
    followUps: Object.fromEntries(followUps.filter(([key]) => !before.followUps?.[key])),
  }
}

function withJournal(checkpoint: Checkpoint, journal: string): Checkpoint {
  if (!existsSync(journal) || !Array.isArray(checkpoint?.parts)) return checkpoint
  const parts = new Map(checkpoint.parts.map((part) => [part.start, part]))
  const followUps = { ...checkpoint.followUps }
  let { usage } = checkpoint
  // A line without its end was cut by a crash.
  for (const line of readFileSync(journal, 'utf8').split('\n').slice(0, -1)) {
    const step: Checkpoint = JSON.parse(line)
    const digests = ['source', 'schema', 'instructions'] as const
    if (digests.some((digest) => step[digest] !== checkpoint[digest])) continue
    for (const part of step.parts) parts.set(part.start, part)
    Object.assign(followUps, step.followUps)
    if (step.usage.totalTokens > usage.totalTokens) usage = step.usage
  }
  const inOrder = [...parts.values()].sort((a, b) => a.start - b.start)
  return { ...checkpoint, parts: inOrder, followUps, usage }
}
