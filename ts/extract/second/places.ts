// Where the records and values of one reading stand, by their paths.

import type { Path } from '../../data/issue.js'
import { indexAt } from '../../data/lists.js'
import { isSameValue } from '../../output/values.js'
import type { Range } from '../../wasm/evidence-places.js'
import type { JoinedDraft } from '../draft.js'
import type { PlacedRecord, PlacedValue } from '../placing.js'

/** An item of a list in one reading. A plain item inside a record has no `record` and no `part`. */
export interface ReadingRow {
  path: Path
  value: unknown
  record: PlacedRecord | undefined
  /** The part that gave it. */
  part: Range | undefined
}

/** The places of a joined answer. */
export class ReadingPlaces {
  readonly #records: Map<string, PlacedRecord>
  readonly #parts: Map<string, Range>
  /** The lines of the lists' records, in order. */
  readonly #lines: Range[]
  readonly #starts: number[]

  constructor(readonly draft: JoinedDraft) {
    const { records } = draft.placing
    this.#records = new Map(records.map((record) => [JSON.stringify(record.path), record]))
    this.#parts = new Map(
      draft.records.map(({ path, item: { reading } }) => [
        JSON.stringify(path),
        [reading.part.start, reading.part.end],
      ]),
    )
    this.#lines = records
      .flatMap(({ isItem, range }) => (isItem && range ? [range] : []))
      .sort((a, b) => a[0] - b[0])
    this.#starts = this.#lines.map(([start]) => start)
  }

  rowsOf(list: readonly unknown[], listPath: Path): ReadingRow[] {
    return list.map((value, index) => {
      const path = [...listPath, index]
      const key = JSON.stringify(path)
      const record = this.#records.get(key)
      return { path, value, record, part: record && this.#parts.get(key) }
    })
  }

  /** The innermost record that holds a path. */
  recordOf(path: Path): PlacedRecord {
    return this.#records.get(JSON.stringify(path)) ?? this.recordOf(path.slice(0, -1))
  }

  valueIn(path: Path): PlacedValue | undefined {
    return this.recordOf(path).values.find((value) => isSameValue(value.path, path))
  }

  /** The lines of a path's record or, outside the lists, its value's own place. */
  linesOf(path: Path): Range | undefined {
    const { range, isItem } = this.recordOf(path)
    if (isItem) return range
    const [place] = this.valueIn(path)?.places ?? []
    return place && [place[0], place[1]]
  }

  /** The part that gave a value, as far as that is known. */
  partOf(path: Path): Range | undefined {
    const { isItem, path: ofRecord } = this.recordOf(path)
    if (isItem) return this.#parts.get(JSON.stringify(ofRecord))
    const { fields, parts } = this.draft
    const [only] = parts.length === 1 ? parts : []
    return only
      ? [only.start, only.end]
      : fields.find((field) => isSameValue(field.path, path))?.ranges[0]
  }

  /** The lines of the record of a list that stands at an offset. */
  linesAt(offset: number): Range | undefined {
    const lines = this.#lines[indexAt(this.#starts, offset)]
    return lines && offset >= lines[0] && offset < lines[1] ? lines : undefined
  }
}

export function overlap(a: Range | undefined, b: Range | undefined): boolean {
  return !!a && !!b && a[0] < b[1] && b[0] < a[1]
}
