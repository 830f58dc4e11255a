import assert from 'node:assert/strict'
import { test } from 'node:test'
import { extract, findDoubts } from 'trueshape/extract'
import { z } from 'zod'
import { sharedData } from '../support/shared.mjs'
import { readRows, recordRanges } from './field-score.mjs'
import { reader } from './scripted-reader.mjs'

const lists = sharedData('field/lists.jsonl')
const outputSchema = z.array(z.record(z.string(), z.union([z.string(), z.number()])))

/** Gives every record whose first line it is shown, in its part or in the context. */
function greedyReader(list) {
  const ranges = recordRanges(list)
  const firstLine = ([start]) => /.*/.exec(list.source.slice(start, start + 1000))[0].trim()
  const byLine = new Map(ranges.map((range, index) => [firstLine(range), list.gold[index]]))
  return reader((_, passages) =>
    passages.flatMap(({ text }) =>
      text.split('\n').flatMap((line) => byLine.get(line.trim()) ?? []),
    ),
  )
}

const pathsOf = (doubts) => doubts.map(({ kind, path }) => `${kind} ${path}`)

const SIZES = process.env.PART_SIZES?.split(',').map(Number) ?? [
  700,
  1999,
  3001,
  8000,
  12_345,
  50_000,
  Infinity,
]

for (const list of lists.skip ? [{ id: 'long lists' }] : readRows(lists.path)) {
  test(`${list.id}: each record comes back once, in order`, { skip: lists.skip }, async () => {
    const model = greedyReader(list)
    const pages = list.source.split(/^(?=# Page )/m)
    for (const [nth, partSize] of SIZES.entries()) {
      const source = nth % 2 ? pages : list.source
      const result = await extract({ model, source, outputSchema, partSize })
      assert.equal(result.output.length, list.gold.length, `partSize ${partSize}`)
      assert.deepEqual(result.output, list.gold, `partSize ${partSize}`)
      // A few labels differ from what the source prints, and so have doubts without any joining.
      assert.deepEqual(
        pathsOf(result.doubts),
        pathsOf(findDoubts(list.gold, source)),
        `partSize ${partSize}`,
      )
    }
  })
}
