import { z } from 'zod'
import { agentOf, limitedModel, listWriter, quoted } from '../../tests/long-answers/models.mjs'
import { checkSame, median } from '../lib/measure.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS, size } from '../lib/report.mjs'

const Row = z.object({ id: z.number(), date: z.string(), payee: z.string(), amount: z.number() })
const Statement = z.object({ rows: z.array(Row) })
const ROWS_PER_REPLY = 100

const rowsOf = (count) =>
  Array.from({ length: count }, (_, at) => ({
    id: 100_000 + at,
    date: `2026-03-${10 + (at % 19)}`,
    payee: `Shop ${100 + (at % 899)}`,
    amount: 100.25 + (at % 800),
  }))

/** The model corrects the rows that it is shown, or else all of them. */
async function outputTokens(badPlace, repairScope) {
  const rows = rowsOf(400)
  function write(request, call) {
    if (call === 0) {
      const spoil = (row, at) => (at === badPlace ? { ...row, amount: 'see note' } : row)
      return JSON.stringify({ rows: rows.map(spoil) })
    }
    const shown = repairScope === 'answer' ? rows : JSON.parse(quoted(request)).rows
    return JSON.stringify({ rows: shown.map(({ id }) => rows.find((row) => row.id === id)) })
  }
  const agent = agentOf(limitedModel(write, Infinity), Statement, { repairScope })
  const { output, usage } = await agent.run('Go.')
  checkSame('the repaired answer', output, { rows })
  return usage.outputTokens
}

async function continued(count, isStreamed) {
  const rows = rowsOf(count)
  const limit = (JSON.stringify(rows[0]).length + 1) * (ROWS_PER_REPLY + 1)
  const times = []
  let model
  for (let round = 0; round < 5; round++) {
    model = limitedModel(listWriter(rows, 'rows', 2 * ROWS_PER_REPLY), limit, { chunk: 16 })
    const agent = agentOf(model, Statement)
    const before = process.cpuUsage()
    const { output } = await (isStreamed
      ? agent.stream('Go.', { partials: true })
      : agent.run('Go.'))
    const { user, system } = process.cpuUsage(before)
    times.push((user + system) / 1000)
    checkSame('the continued answer', output, { rows })
  }
  const request = Math.max(...model.calls.map(({ messages }) => JSON.stringify(messages).length))
  return { ms: median(times), continuations: model.calls.length - 1, request }
}

export async function run() {
  const clean = await outputTokens()
  const [whole, items] = [await outputTokens(137, 'answer'), await outputTokens(137)]
  printTable(
    'One bad row among 400, in output tokens of four characters',
    ['Clean', "repairScope: 'answer'", 'By default', 'Extra', ...RATIO_COLUMNS],
    [
      [
        clean,
        whole,
        items,
        `${((items / clean - 1) * 100).toFixed(2)}%`,
        ...atMost(items / clean, 1.01),
      ],
    ],
  )

  const rows = []
  for (const isStreamed of [false, true]) {
    // The larger size goes first, and so warms up the smaller.
    const [large, small] = [await continued(10_000, isStreamed), await continued(2500, isStreamed)]
    rows.push([
      isStreamed ? 'Streamed' : 'Whole',
      ...[small, large].map(({ ms, continuations }) => `${duration(ms)} (${continuations})`),
      size(large.request),
      ...atMost(large.ms / small.ms, 6),
    ])
  }
  printTable(
    'CPU time of a continued list (continuations). Linear growth is 4×, and quadratic 16×',
    ['Run', '2,500 rows', '10,000 rows', 'Longest messages', ...RATIO_COLUMNS],
    rows,
  )
}
