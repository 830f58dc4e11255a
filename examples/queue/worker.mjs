import { UnrecoverableError, Worker } from 'bullmq'
import { agent } from './agent.mjs'
import { connect, QUEUE } from './settings.mjs'

// A dead worker's jobs go to another once their locks lapse. A live one renews its locks.
const lockMs = Number(process.env.LOCK_MS ?? 30_000)
const redis = connect()

async function triage(job) {
  try {
    const context = { redis, jobId: job.id }
    const { output, usage } = await agent.run(job.data.text, { context, timeoutMs: 120_000 })
    return { output, usage }
  } catch (error) {
    // A wrong key or a refusal would cost as much on each attempt, and end the same way.
    if (error.retryable || error.code === 'timeout') throw error
    throw new UnrecoverableError(`${error.code}: ${error.message}`)
  }
}

const worker = new Worker(QUEUE, triage, {
  connection: redis,
  concurrency: 4,
  lockDuration: lockMs,
  stalledInterval: lockMs,
  maxStalledCount: 3,
})
worker.on('completed', (job, { output }) => console.log(job.id, JSON.stringify(output)))
worker.on('failed', (job, error) => console.error(job?.id, error.message))
worker.on('error', (error) => console.error(error.message))

// On a deploy, finish the jobs in hand and take no more.
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, async () => {
    await worker.close()
    await redis.quit()
  })
}
