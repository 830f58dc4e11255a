import { z } from 'zod'
import { checkSame, compare } from '../lib/measure.mjs'
import { Orders, orders, received } from '../lib/records.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS } from '../lib/report.mjs'
import { chunksOf, stream, streamRun } from '../lib/streaming.mjs'

const SNAPSHOTS = 100

const numbers = (count) => Array.from({ length: count }, (_, index) => 1_000_000 + index)

/** Each has a schema, a value of so many bytes, and a way to copy the first part of that value. */
const SHAPES = {
  Records: [Orders, (bytes) => orders(bytes).value, (value) => listCopier(value.orders)],
  'A flat list of numbers': [z.array(z.number()), (bytes) => numbers(bytes / 8), listCopier],
  'A wide map': [
    z.record(z.string(), z.number()),
    (bytes) => Object.fromEntries(numbers(bytes / 20).map((number) => [`id${number}`, number])),
    mapCopier,
  ],
}

const Tagged = z.discriminatedUnion('kind', [
  z.looseObject({ kind: z.literal('a') }),
  z.looseObject({ kind: z.literal('b') }),
])

/** Values that cannot be shown until near their end, so that each chunk finds more waiting. */
const HELD_BACK = {
  'A long undeclared first key': [
    z.looseObject({ name: z.string() }),
    (bytes) => ({ ['k'.repeat(bytes / 2)]: 'v'.repeat(bytes / 2), name: 'Ada' }),
  ],
  "Records before a union's tag": [Tagged, (bytes) => ({ ...orders(bytes).value, kind: 'b' })],
}

function listCopier(list) {
  return (share) => list.slice(0, Math.round(list.length * share))
}

function mapCopier(map) {
  const [keys, values] = [Object.keys(map), Object.values(map)]
  return (share) => {
    const copy = Object.create(null)
    for (let at = 0; at < keys.length * share; at++) copy[keys[at]] = values[at]
    return Object.setPrototypeOf(copy, Object.prototype)
  }
}

/** The engine's part of the work: the snapshots as bare copies, then `JSON.parse` and Zod. */
function withoutLibrary(schema, text, copy) {
  let draft
  for (let taken = 1; taken <= SNAPSHOTS; taken++) draft = copy(taken / SNAPSHOTS)
  return { draft, data: schema.parse(JSON.parse(text)) }
}

export async function run() {
  await wideContainers()
  await heldBackText()
}

async function wideContainers() {
  const rows = []
  for (const [name, [schema, make, copier]] of Object.entries(SHAPES)) {
    const [small, large] = [1e5, 1e6].map((bytes) => {
      const value = make(bytes)
      const text = received(JSON.stringify(value))
      const chunks = chunksOf(text)
      return {
        value,
        text,
        chunks,
        every: Math.round(chunks.length / SNAPSHOTS),
        copy: copier(value),
      }
    })
    const ways = {
      '`createOutputParser`': ({ chunks, every }) => stream(schema, chunks, every),
      '`partials()`': ({ chunks, every }) => streamRun(schema, chunks, every),
    }
    const growthOf = (work) =>
      compare({ small: () => work(small), large: () => work(large) }, { warmUpMs: 300 })

    for (const [way, work] of Object.entries(ways)) {
      const { draft, data, drafts = SNAPSHOTS } = await work(large)
      checkSame(name, [draft, data], [large.value, large.value])
      const times = await growthOf(work)
      const ratio = atMost(times.large / times.small, 12)
      rows.push([name, way, drafts, duration(times.small), duration(times.large), ...ratio])
    }
    const bare = await growthOf(({ text, copy }) => withoutLibrary(schema, text, copy))
    const [ratio] = atMost(bare.large / bare.small, 12)
    rows.push([
      name,
      'No library',
      SNAPSHOTS,
      duration(bare.small),
      duration(bare.large),
      ratio,
      '',
      '',
    ])
  }
  printTable(
    'Streaming with a snapshot asked for per 1% of the text',
    ['Value', 'Through', 'Snapshots of 1 MB', '100 KB', '1 MB', ...RATIO_COLUMNS],
    rows,
  )
}

async function heldBackText() {
  const rows = []
  for (const [name, [schema, make]] of Object.entries(HELD_BACK)) {
    const [small, large] = [1e5, 1e6].map((bytes) => {
      const value = make(bytes)
      const chunks = chunksOf(JSON.stringify(value))
      checkSame(name, stream(schema, chunks, 1), { draft: value, data: schema.parse(value) })
      return () => stream(schema, chunks, 1)
    })
    const times = await compare({ small, large })
    const ratio = atMost(times.large / times.small, 12)
    rows.push([name, duration(times.small), duration(times.large), ...ratio])
  }
  const columns = ['Value', '100 KB', '1 MB', ...RATIO_COLUMNS]
  printTable('Streaming text that is held back, with a snapshot after each chunk', columns, rows)
}
