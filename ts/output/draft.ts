import type { Path } from '../model/issue.js'
import type { OutputPatch } from '../model/patch.js'
import { type Container, put, reviveDates } from './values.js'

/** From this width, engines keep an object as a hash table, which is slow to copy whole. */
const WIDE = 32

/** An object or list that is still being written. */
interface Frame {
  /** Its members so far. No snapshot holds this very object while it can still change. */
  members: Container
  /** An object's finished keys. */
  keys: (string | number)[]
  /** Its key in its parent. */
  key: string | number
}

/** The answer so far, built from patches. Snapshots are immutable and share finished parts. */
export class Draft {
  /** Told of each value as it is set or closed. The path is valid only during the call. */
  onFinished: ((path: Readonly<Path>, value: unknown) => void) | undefined
  /** The first frame holds the root, at index zero. */
  #frames: Frame[] = [holder()]
  #string: { key: string | number; text: string } | undefined
  #snapshot: unknown
  #isStale = false

  /** What the next snapshot would copy: the width of the open containers. */
  get cost(): number {
    return this.#frames.reduce(
      (sum, { members, keys }) => sum + (Array.isArray(members) ? members : keys).length,
      0,
    )
  }

  apply(patches: readonly OutputPatch[]): void {
    for (const patch of patches) {
      this.#isStale = true
      if (patch[0] === 'append') {
        if (this.#string) this.#string.text += patch[1]
      } else if (patch[0] === 'close') {
        this.#close()
      } else if (patch[0] === 'set') {
        const [, key, value, dates] = patch
        // Several drafts may share one patch, so it is never changed.
        this.#finish(key ?? 0, dates?.length ? reviveDates(structuredClone(value), dates) : value)
      } else if (patch[2] === '') {
        this.#string = { key: patch[1] ?? 0, text: '' }
      } else {
        const members = (Array.isArray(patch[2]) ? [] : {}) as Container
        this.#frames.push({ members, keys: [], key: patch[1] ?? 0 })
      }
    }
  }

  reset(): void {
    this.#frames = [holder()]
    this.#string = this.#snapshot = undefined
    this.#isStale = false
  }

  /** The same object until the next patch. */
  snapshot(): unknown {
    if (!this.#isStale) return this.#snapshot
    let key = this.#string?.key
    let value: unknown = this.#string?.text
    for (let depth = this.#frames.length - 1; depth > 0; depth--) {
      const frame = this.#frames[depth] as Frame
      const { members } = frame
      // The open child takes its place before the copy, which then never has to grow.
      if (key !== undefined) place(members, key, value)
      value = Array.isArray(members) ? members.slice() : copy(frame, key)
      key = frame.key
    }
    this.#isStale = false
    this.#snapshot = key === undefined ? this.#frames[0]?.members[0] : value
    return this.#snapshot
  }

  #close(): void {
    const string = this.#string
    this.#string = undefined
    if (string) {
      this.#finish(string.key, string.text)
    } else if (this.#frames.length > 1) {
      const { key, members } = this.#frames.pop() as Frame
      this.#finish(key, members)
    }
  }

  #finish(key: string | number, value: unknown): void {
    const frames = this.#frames
    const parent = frames[frames.length - 1] as Frame
    if (!place(parent.members, key, value)) parent.keys.push(key)
    if (!this.onFinished) return
    const path = frames.slice(2).map((frame) => frame.key)
    if (frames.length > 1) path.push(key)
    this.onFinished(path, value)
  }
}

/** Returns whether the container is a list. Lists have a store of their own, which stays quick. */
function place(members: Container, key: string | number, value: unknown): boolean {
  const isList = typeof key === 'number' && Array.isArray(members)
  if (isList) members[key] = value
  else put(members, key, value)
  return isList
}

function copy({ members, keys }: Frame, openKey: string | number | undefined): Container {
  // Quicker than a spread over many shapes, but it would take `__proto__` for the prototype.
  if (keys.length < WIDE && openKey !== '__proto__' && !keys.includes('__proto__'))
    return Object.assign({}, members)
  const result: Container = {}
  for (const key of keys) put(result, key, members[key])
  if (openKey !== undefined) put(result, openKey, members[openKey])
  return result
}

function holder(): Frame {
  return { members: {}, keys: [], key: 0 }
}
