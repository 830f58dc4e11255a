// One process with one client: `agent-worker.mjs DRIVER ADDRESS JOB SESSION_ID EFFECTS_FILE [POINT]`.
import { once } from 'node:events'
import { drivers } from './drivers.mjs'
import { seeThrough, supportAgent } from './support-agent.mjs'

const [driverName, address, job, sessionId, effectsFile, fatalPoint] = process.argv.slice(2)
const { db, session, close } = await drivers[driverName](address)

const points = []
function pass(point) {
  if (points.push(point) - 1 === Number(fatalPoint)) process.kill(process.pid, 'SIGKILL')
}

/** Passes a point before a write, one while a server has it, and one once it is done. */
function watched(write) {
  return (...args) => {
    pass('before a write')
    const result = write(...args)
    if (!result?.then) return pass('after a write')
    return new Promise(setImmediate)
      .then(() => pass('during a write'))
      .then(() => result)
      .finally(() => pass('after a write'))
  }
}

const isWrite = (sql) => /^(INSERT|DELETE)/.test(sql)
if (db.prepare) {
  const prepare = db.prepare.bind(db)
  db.prepare = (sql) => {
    const statement = prepare(sql)
    return isWrite(sql) ? { run: watched(statement.run.bind(statement)) } : statement
  }
} else if (db.query) {
  const query = db.query.bind(db)
  db.query = (sql, values) => (isWrite(sql) ? watched(query) : query)(sql, values)
} else {
  for (const command of ['rpush', 'eval']) db[command] = watched(db[command].bind(db))
}

const { agent } = supportAgent(session({ timeoutMs: 120_000 }), effectsFile, pass)
if (job === 'run') {
  await seeThrough(agent, sessionId)
  console.log(JSON.stringify(points))
} else {
  const [{ toolCallId }] = await agent.pendingApprovals(sessionId)
  // Waits for the word, so that the workers really overlap.
  console.log('ready')
  await once(process.stdin.resume(), 'end')
  const resuming = agent.resumeApproval({ sessionId }, { approvals: { [toolCallId]: true } })
  console.log(
    await resuming.then(
      ({ output }) => output,
      ({ code }) => code,
    ),
  )
}
await close()
