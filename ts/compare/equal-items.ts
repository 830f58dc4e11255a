/** For each written item, the index of an earlier one with the same key that no other has taken, or -1. */
export function matchEqual<Item>(
  items: readonly Item[],
  written: readonly Item[],
  keyOf: (item: Item) => string | number,
): number[] {
  const firstFree = new Map<string | number, number>()
  const nextEqual = new Int32Array(items.length)
  for (let at = items.length - 1; at >= 0; at--) {
    const key = keyOf(items[at] as Item)
    nextEqual[at] = firstFree.get(key) ?? -1
    firstFree.set(key, at)
  }
  return written.map((item) => {
    const key = keyOf(item)
    const at = firstFree.get(key) ?? -1
    if (at >= 0) firstFree.set(key, nextEqual[at] as number)
    return at
  })
}
