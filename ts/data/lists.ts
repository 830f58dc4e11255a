/** Adds a value to the list that a map has for a key. */
export function addTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key)
  if (list) list.push(value)
  else lists.set(key, [value])
}

/** The items by their key, in order. Node 20 has no `Map.groupBy`. */
export function groupBy<Key, Item>(items: readonly Item[], keyOf: (item: Item) => Key) {
  const groups = new Map<Key, Item[]>()
  for (const item of items) addTo(groups, keyOf(item), item)
  return groups
}

/** How many items a list has before the first that fails a test, if all after that one fail too. */
export function countWhile<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let [low, high] = [0, items.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (test(items[middle] as Item)) low = middle + 1
    else high = middle
  }
  return low
}

/** The index of the last of some ascending starts that is at or before `offset`, or 0. */
export function indexAt(starts: readonly number[], offset: number): number {
  return Math.max(countWhile(starts, (start) => start <= offset) - 1, 0)
}
