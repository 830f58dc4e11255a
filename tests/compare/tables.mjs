// Tables with planted changes, for the tests and the benchmark.

/** Whole numbers below a limit, the same ones for the same seed. */
export function seeded(seed) {
  let state = seed
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0
    return Math.floor((mixed / 2 ** 32) * limit)
  }
}

export function shuffled(items, below) {
  const result = [...items]
  for (let at = result.length - 1; at > 0; at--) {
    const other = below(at + 1)
    ;[result[at], result[other]] = [result[other], result[at]]
  }
  return result
}

const ITEMS = ['Hex bolt', 'Flat washer', 'Lock nut', 'Drive belt', 'Oil filter']
const SAME = { code: 'A-100', item: 'Hex bolt', date: '2024-03-14', count: 12, total: 1250.5 }

/** Each makes the row at an index. */
export const TABLES = {
  'Every row differs': (at, below) => ({
    code: `A-${100 + at}`,
    item: ITEMS[below(5)],
    date: `2024-03-${10 + below(19)}`,
    count: 1 + below(97),
    total: below(1e7) / 100,
  }),
  'Only the code differs': (at) => ({ ...SAME, code: `A-${100 + at}` }),
  'Eight fields of five values each': (_, below) =>
    Object.fromEntries(
      [...'abcdefgh'].map((key, at) => [key, at % 2 ? below(5) : ITEMS[below(5)]]),
    ),
  'Every row is the same': () => ({ ...SAME }),
}

/**
 * A table, and a shuffled copy in which each tenth row has `changesPerRow` changes. Each change
 * writes a new value, or with `reusesValues` the value that another row has in that field.
 */
export function plantedTable(rowAt, size, { changesPerRow = 1, reusesValues, seed = 1 } = {}) {
  const below = seeded(seed)
  const expected = Array.from({ length: size }, (_, at) => rowAt(at, below))
  let changes = 0
  const actual = expected.map((row, at) => {
    const keys = at % 10 === 0 ? shuffled(Object.keys(row), below).slice(0, changesPerRow) : []
    const copy = { ...row }
    for (const key of keys) {
      const fresh = typeof row[key] === 'number' ? -1 - at : `Other ${at}`
      copy[key] = reusesValues ? expected[below(size)][key] : fresh
      if (copy[key] !== row[key]) changes++
    }
    return copy
  })
  return { expected, actual: shuffled(actual, below), changes }
}
