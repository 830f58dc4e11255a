import { Redis } from 'ioredis'

export const QUEUE = 'tickets'

/** A worker waits on Redis for as long as it takes, so BullMQ wants no limit on retries. */
export function connect() {
  return new Redis(process.env.REDIS_URL ?? 'redis://127.0.0.1:6379', {
    maxRetriesPerRequest: null,
  })
}
