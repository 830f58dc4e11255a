import type { Path } from '../data/issue.js'
import type { OutputPatch, PatchSink } from '../data/patch.js'
import { type Container, reviveDates } from './values.js'

type Key = Path[number]

/** From this width, an object is quicker to fill while it has no prototype to look keys up in. */
const WIDE = 128

/** An object or list that is still being written. Its open member, if it has one, is the last. */
interface Frame {
  /** An object's keys. */
  keys: Key[] | undefined
  /** No snapshot holds this very array while it can still change. */
  values: unknown[]
  /** Whether a key is `__proto__`, which assignment would take for the prototype. */
  hasProtoKey: boolean
}

/** The answer so far, built from patches. Snapshots are immutable and share finished parts. */
export class Draft implements PatchSink {
  /** Told of each value as it is set or closed. */
  onFinished: ((path: Path, value: unknown) => void) | undefined
  /** The frames around the innermost. The first of all frames is a list that holds the root. */
  #outer: Frame[] = []
  #inner: Frame = frameOf(undefined)
  #string: string | undefined
  #snapshot: unknown
  #isStale = false

  /** What the next snapshot would copy: the width of the open containers. */
  get cost(): number {
    return this.#outer.reduce((sum, { values }) => sum + values.length, this.#inner.values.length)
  }

  /** How many values have been opened and not closed. */
  get openCount(): number {
    return this.#outer.length + (this.#string === undefined ? 0 : 1)
  }

  /** What there is of the string that is being written. */
  get openString(): string | undefined {
    return this.#string
  }

  /** The members of the open container at this depth. At 0 that is a list which holds the root. */
  membersAt(depth: number): { keys?: readonly Key[]; values: readonly unknown[] } {
    return this.#outer[depth] ?? this.#inner
  }

  apply(patches: readonly OutputPatch[]): void {
    for (const patch of patches) {
      if (patch[0] === 'append') this.append(patch[1])
      else if (patch[0] === 'close') this.close()
      else if (patch[0] === 'set') this.set(patch[1], patch[2], patch[3])
      else this.open(patch[1], patch[2])
    }
  }

  reset(): void {
    this.#outer = []
    this.#inner = frameOf(undefined)
    this.#string = undefined
    this.#isStale = true
  }

  open(key: Key | null, empty: object | ''): void {
    this.#add(key, empty)
    if (empty === '') {
      this.#string = ''
    } else {
      this.#outer.push(this.#inner)
      this.#inner = frameOf(Array.isArray(empty) ? undefined : [])
    }
  }

  set(key: Key | null, value: unknown, dates?: Path[]): void {
    // Several drafts may share one patch, so it is never changed.
    this.#add(key, dates?.length ? reviveDates(structuredClone(value), dates) : value)
    this.#tell()
  }

  append(text: string): void {
    if (this.#string === undefined) return
    this.#string += text
    this.#isStale = true
  }

  close(): void {
    if (this.#string !== undefined) {
      replaceLast(this.#inner.values, this.#string)
      this.#string = undefined
    } else {
      const parent = this.#outer.pop()
      if (!parent) return
      // Otherwise the parent holds the latest snapshot's copy, which is the finished value.
      if (this.#isStale) replaceLast(parent.values, copyOf(this.#inner))
      this.#inner = parent
    }
    this.#tell()
  }

  /** The same object until a patch adds something. */
  snapshot(): unknown {
    if (!this.#isStale) return this.#snapshot
    let frame = this.#inner
    if (this.#string !== undefined) replaceLast(frame.values, this.#string)
    for (let depth = this.#outer.length - 1; depth >= 0; depth--) {
      const copy = copyOf(frame)
      frame = this.#outer[depth] as Frame
      replaceLast(frame.values, copy)
    }
    this.#isStale = false
    this.#snapshot = frame.values[frame.values.length - 1]
    return this.#snapshot
  }

  #add(key: Key | null, value: unknown): void {
    const frame = this.#inner
    frame.values.push(value)
    if (frame.keys) {
      frame.keys.push(key ?? 0)
      frame.hasProtoKey ||= key === '__proto__'
    }
    this.#isStale = true
  }

  #tell(): void {
    this.onFinished?.(
      [...this.#outer, this.#inner]
        .slice(1)
        .map(({ keys, values }) => keys?.at(-1) ?? values.length - 1),
      this.#inner.values.at(-1),
    )
  }
}

function replaceLast(values: unknown[], value: unknown): void {
  values[values.length - 1] = value
}

function frameOf(keys: Key[] | undefined): Frame {
  return { keys, values: [], hasProtoKey: false }
}

function copyOf({ keys, values, hasProtoKey }: Frame): unknown {
  if (!keys) return values.slice()
  const isBare = hasProtoKey || keys.length >= WIDE
  const object: Container = isBare ? Object.create(null) : {}
  for (let at = 0; at < keys.length; at++) object[keys[at] as Key] = values[at]
  return isBare ? Object.setPrototypeOf(object, Object.prototype) : object
}
