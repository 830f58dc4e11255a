import { readFile } from 'node:fs/promises'
import { Queue, QueueEvents } from 'bullmq'
import { connect, QUEUE } from './settings.mjs'

const file = process.argv[2] ?? new URL('tickets.json', import.meta.url)
const tickets = JSON.parse(await readFile(file, 'utf8'))

const connection = connect()
const queue = new Queue(QUEUE, { connection })
const events = new QueueEvents(QUEUE, { connection })
await events.waitUntilReady()

// BullMQ ignores a job whose id it has, so submitting a ticket twice pays for it once.
const retries = { attempts: 5, backoff: { type: 'exponential', delay: 1000 } }
const jobs = await queue.addBulk(
  tickets.map(({ id, text }) => ({
    name: 'triage',
    data: { text },
    opts: { jobId: id, ...retries },
  })),
)

events.setMaxListeners(0)
queue.setMaxListeners(0)
await Promise.all(
  jobs.map(async (job) => {
    const ending = await job.waitUntilFinished(events).catch(({ message }) => ({ error: message }))
    if (ending.error) process.exitCode = 1
    console.log(JSON.stringify({ id: job.id, ...ending }))
  }),
)
await Promise.all([events.close(), queue.close()])
await connection.quit()
