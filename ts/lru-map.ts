/** A map of at most `maxSize` entries. Past that, it forgets the one unused for longest. */
export class LruMap<Key, Value> {
  // A Map keeps the order of insertion, so its first key is the one unused for longest.
  readonly #entries = new Map<Key, Value>()

  constructor(private readonly maxSize: number) {}

  get(key: Key): Value | undefined {
    const value = this.#entries.get(key)
    if (value !== undefined) this.set(key, value)
    return value
  }

  set(key: Key, value: Value): void {
    this.#entries.delete(key)
    this.#entries.set(key, value)
    if (this.#entries.size > this.maxSize) this.delete(this.#entries.keys().next().value as Key)
  }

  delete(key: Key): void {
    this.#entries.delete(key)
  }
}
