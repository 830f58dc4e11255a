import { Agent, memorySession, tool } from 'trueshape'
import { postgresSession } from 'trueshape/sessions'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { checkSame, compare } from '../lib/measure.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS, verdict } from '../lib/report.mjs'

const sessionId = 'bench'

/** A client that keeps one conversation's rows in a list, so that only our own work is measured. */
function listClient() {
  const records = []
  async function query(sql, [id, record]) {
    if (sql.startsWith('INSERT')) return [records.push(record)]
    if (id === undefined) return [['the table exists']]
    return id === sessionId ? records.map((each) => [each]).reverse() : []
  }
  return { records, query }
}

/** One run whose calls end one after another, so that no two results share a write. */
function runWith(calls, session) {
  const definition = { name: 'look', description: '', inputSchema: z.object({}), concurrent: false }
  const toolCalls = Array.from({ length: calls }, () => ({ toolName: 'look', input: {} }))
  const model = mockProvider([...(calls > 0 ? [{ toolCalls }] : []), { text: 'Done.' }])
  const tools = [tool({ ...definition, execute: () => 'found' })]
  return new Agent({ name: 'bench', model, tools, session }).run('Look.', { sessionId })
}

async function writes(calls) {
  const client = listClient()
  await runWith(calls, postgresSession(client))
  const most = 1 + 2 * calls
  return [calls, client.records.length, most, verdict(client.records.length <= most)]
}

/** A store that holds this many copies of one run with a tool call. */
async function filled(store, runs) {
  const appends = []
  await runWith(1, { ...memorySession(), append: (...args) => appends.push(args) })
  for (let count = 0; count < runs; count++) {
    for (const [id, messages, piece] of appends) {
      await store.append(id, messages, { ...piece, runId: `${count}` })
    }
  }
  checkSame('load', (await store.load(sessionId)).length, 4 * runs)
  return store
}

export async function run() {
  printTable(
    'Writes of a run with one turn',
    ['Calls', 'Writes', 'At most', 'Result'],
    await Promise.all([0, 1, 5].map(writes)),
  )
  const rows = []
  const stores = { memory: memorySession, database: () => postgresSession(listClient()) }
  for (const [name, newStore] of Object.entries(stores)) {
    const [few, many] = [await filled(newStore(), 2000), await filled(newStore(), 20_000)]
    const { small, large } = await compare({
      small: () => few.load(sessionId),
      large: () => many.load(sessionId),
    })
    rows.push([name, duration(small), duration(large), ...atMost(large / small, 15)])
  }
  printTable(
    'Loading runs that each have a tool call',
    ['Store', '2,000 runs', '20,000 runs', ...RATIO_COLUMNS],
    rows,
  )
}
