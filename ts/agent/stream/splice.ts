import type { Path } from '../../data/issue.js'
import type { OutputPatch, PatchKey } from '../../data/patch.js'
import type { Draft } from '../../output/draft.js'
import { isContainer } from '../../output/values.js'
import { setPatch } from '../../views/patches.js'

/**
 * Turns the patches of a reply that repeats some of what has been shown into those that add the
 * rest. It is told where the two meet. Where they do not fit it gives no more,
 * and leaves the matter to the validated answer.
 */
export class Splice {
  readonly #shown: Draft
  readonly #place: (path: Path) => Path
  #fresh: OutputPatch[] = []
  /** The keys of the reply's open values that are open in `shown` too, from the root's `null` on. */
  readonly #entered: PatchKey[] = []
  /** Within a value that is all old or all new: which it is, and how many of its parts are open. */
  #within = { isNew: false, depth: 0 }
  /** What the reply has written of a string that was cut. */
  #string: string | undefined
  #isStalled = false

  /** `place` gives the path in the answer of a path in the reply. */
  constructor(shown: Draft, place: (path: Path) => Path) {
    this.#shown = shown
    this.#place = place
  }

  /** Gives the patches that are new, having applied them to `shown`. */
  take(patches: readonly OutputPatch[]): OutputPatch[] {
    this.#fresh = []
    for (const patch of patches) this.#take(patch)
    return this.#fresh
  }

  #take(patch: OutputPatch): void {
    const within = this.#within
    if (this.#isStalled) return
    if (within.depth > 0) {
      if (within.isNew) this.#add(patch)
      if (patch[0] === 'open') within.depth++
      if (patch[0] === 'close') within.depth--
    } else if (patch[0] === 'append') {
      this.#append(patch[1])
    } else if (patch[0] === 'close') {
      this.#close()
    } else {
      this.#begin(patch)
    }
  }

  #begin(patch: Extract<OutputPatch, ['open' | 'set', ...unknown[]]>): void {
    const depth = this.#entered.length
    const { keys, values } = this.#shown.membersAt(depth)
    const own = [...this.#entered, patch[1]].slice(1) as Path
    const key = this.#place(own).at(-1) ?? null
    const known = keys ? keys.lastIndexOf(key as string) : Number(key)
    const position = keys && known < 0 ? values.length : known
    const hasOpen = this.#shown.openCount > depth

    if (hasOpen && position === values.length - 1) {
      const value = patch[2]
      this.#isStalled = kindOf(value) !== kindOf(values[position])
      this.#entered.push(patch[1])
      if (typeof value === 'string') this.#string = ''
      if (patch[0] === 'set' && !this.#isStalled) this.#takeParts(value, patch[3] ?? [])
    } else if (position < values.length || (position === values.length && !hasOpen)) {
      const isNew = position === values.length
      if (isNew)
        this.#add(patch[0] === 'set' ? setPatch(key, patch[2], patch[3]) : ['open', key, patch[2]])
      this.#within = { isNew, depth: patch[0] === 'open' ? 1 : 0 }
    } else {
      this.#isStalled = true
    }
  }

  /** A value that came in one patch, though it is open in `shown`. */
  #takeParts(value: unknown, dates: Path[]): void {
    if (isContainer(value)) {
      const datesOf = new Map<string, Path[]>()
      for (const [key, ...rest] of dates) {
        const list = datesOf.get(`${key}`) ?? []
        datesOf.set(`${key}`, list)
        list.push(rest)
      }
      // What is shown comes first, since its open member must be finished before another starts.
      const shown = this.#shown.membersAt(this.#entered.length).keys ?? []
      const own = shown.filter((key) => Object.hasOwn(value, key))
      const keys = Array.isArray(value) ? value.keys() : new Set([...own, ...Object.keys(value)])
      for (const key of keys) this.#take(setPatch(key, value[key], datesOf.get(`${key}`)))
    } else {
      this.#take(['append', value as string])
    }
    this.#take(['close'])
  }

  #append(text: string): void {
    const shown = this.#shown.openString ?? ''
    const written = (this.#string ?? '') + text
    this.#string = written
    if (written.length <= shown.length) return
    this.#isStalled = !written.startsWith(shown)
    this.#add(['append', written.slice(shown.length)])
    this.#entered.pop()
    this.#string = undefined
    this.#within = { isNew: true, depth: 1 }
  }

  #close(): void {
    const written = this.#string
    this.#isStalled ||= written !== undefined && written !== this.#shown.openString
    this.#isStalled ||= this.#shown.openCount !== this.#entered.length
    this.#add(['close'])
    this.#entered.pop()
    this.#string = undefined
  }

  #add(...patches: OutputPatch[]): void {
    if (this.#isStalled) return
    this.#shown.apply(patches)
    this.#fresh.push(...patches)
  }
}

function kindOf(value: unknown): string {
  return Array.isArray(value) ? 'list' : value === null ? 'null' : typeof value
}
