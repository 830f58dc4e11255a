// Finds a text that is only the start of its cell, as "Rent" is of "Rent Hill Lets".
import { addTo } from '../data/lists.js'
import type { RawDoubt } from './doubts.js'
import type { HeadedTable, ValueInColumn } from './tables.js'

/** A field is copied whole if this many of its cells are, for each one that is not. */
const MIN_WHOLE_PER_CLIPPED = 9

/** The texts that leave out the last words of their cell, in a field that others fill with a whole cell. */
export function clipped(tables: HeadedTable[]): RawDoubt[] {
  const fields = new Map<number, ValueInColumn[]>()
  for (const { record, values } of tables.flatMap(({ rows }) => rows)) {
    for (const it of record.isItem ? values : []) {
      if (!it.value.isNumber) addTo(fields, it.value.field, it)
    }
  }
  return [...fields.values()].flatMap((cells) => {
    const partial = cells.filter((it) => !isWhole(it))
    if (partial.length * (MIN_WHOLE_PER_CLIPPED + 1) > cells.length) return []
    // A cell of one word is whole also for a model that keeps only first words.
    const long = cells.filter((it) => it.value.text.includes(' ') && isWhole(it))
    return long.length * 2 > cells.length ? partial.filter(lacksWords).map(doubtAbout) : []
  })
}

const hasText = (text: string) => /[\p{L}\p{N}]/u.test(text)
const isWhole = ({ before, after }: ValueInColumn) => !hasText(before + after)

/** A rest with a number, a bracket or a comma may rightly be tidied away, as in "TESCO STORES 2041". */
function lacksWords({ value, row, column, before, after }: ValueInColumn): boolean {
  const goesOn = /^( \p{L}[\p{L}\p{M}'’&.-]*)+[\s"*]*$/u.test(after) && !hasText(before)
  const isShared = row.values.some((it) => it.value !== value && it.column === column)
  return goesOn && !isShared && !/\d/.test(value.text)
}

function doubtAbout({ value, row, column, heading }: ValueInColumn): RawDoubt {
  const message = `This is only the start of "${row.cells[column]}" under "${heading}", where the other records have the whole cell.`
  return { kind: 'apart', message, path: value.path, ranges: [row.range], isAside: true }
}
