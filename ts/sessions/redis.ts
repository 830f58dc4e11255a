import { ConfigError } from '../errors.js'
import type { SessionStore } from '../model/session.js'
import { checkOptions, type Rules } from '../options/check-options.js'
import {
  COUNT,
  DEFAULT_TIMEOUT_MS,
  recordStore,
  SHARED_RULES,
  type SharedSessionOptions,
} from './store.js'

/** What trueshape uses of a node-redis or an ioredis client. */
export type RedisClient =
  | {
      lRange(key: string, start: number, stop: number): Promise<unknown[]>
      eval(script: string, options: { keys: string[]; arguments: string[] }): Promise<unknown>
      rPush(key: string, record: string): Promise<unknown>
      del(key: string): Promise<unknown>
    }
  | {
      lrange(key: string, start: number, stop: number): Promise<unknown[]>
      eval(script: string, keyCount: number, ...keysAndArguments: string[]): Promise<unknown>
      rpush(key: string, record: string): Promise<unknown>
      del(key: string): Promise<unknown>
    }

/** The options of `redisSession`. */
export interface RedisSessionOptions extends SharedSessionOptions {
  /** What stands before the id in a conversation's key. The default is `trueshape:session:`. */
  prefix?: string
  /** Redis forgets a conversation this long after its last run. By default it is kept. */
  ttlSeconds?: number
}

const RULES: Rules = {
  ...SHARED_RULES,
  prefix: [(value) => typeof value === 'string', 'a string'],
  ttlSeconds: COUNT,
}

// Unlike MULTI, a script stops at a failed push, so a key of another type never gets an expiry.
const PUSH_AND_EXPIRE =
  "redis.call('RPUSH', KEYS[1], ARGV[1]) return redis.call('EXPIRE', KEYS[1], ARGV[2])"

/**
 * Keeps conversations in Redis, one list each, so that many workers can share them. Connecting and
 * closing the client is left to you.
 *
 * @example
 * const session = redisSession(await createClient().connect(), { ttlSeconds: 86_400 })
 */
export function redisSession(client: RedisClient, options: RedisSessionOptions = {}): SessionStore {
  checkOptions(options, RULES, 'redisSession()')
  const { prefix = 'trueshape:session:', ttlSeconds, timeoutMs = DEFAULT_TIMEOUT_MS } = options
  const commands = commandsOf(client)

  // While a server is down, both clients queue commands instead of failing them.
  async function inTime<Result>(send: () => Promise<Result>): Promise<Result> {
    let timer: ReturnType<typeof setTimeout> | undefined
    const silence = new Promise<never>((_, reject) => {
      const giveUp = () => reject(new Error(`Redis did not answer within ${timeoutMs} ms.`))
      timer = setTimeout(giveUp, timeoutMs)
    })
    try {
      return await Promise.race([send(), silence])
    } finally {
      clearTimeout(timer)
    }
  }

  return recordStore(
    {
      name: 'Redis',
      corruption: /WRONGTYPE/,
      read: (id, count) => inTime(() => commands.readFrom(prefix + id, count ? -count : 0)),
      add: (id, record) =>
        inTime(() =>
          ttlSeconds
            ? commands.evaluate(PUSH_AND_EXPIRE, prefix + id, [record, String(ttlSeconds)])
            : commands.push(prefix + id, record),
        ),
      remove: (id) => inTime(() => client.del(prefix + id)),
    },
    options,
  )
}

interface Commands {
  readFrom(key: string, start: number): Promise<unknown[]>
  push(key: string, record: string): Promise<unknown>
  evaluate(script: string, key: string, values: string[]): Promise<unknown>
}

/** Named commands, unlike raw ones, keep a client's own key prefix and cluster routing. */
function commandsOf(client: RedisClient): Commands {
  if (Object(client) === client && 'lRange' in client) {
    return {
      readFrom: (key, start) => client.lRange(key, start, -1),
      push: (key, record) => client.rPush(key, record),
      evaluate: (script, key, values) => client.eval(script, { keys: [key], arguments: values }),
    }
  }
  if (Object(client) === client && 'lrange' in client) {
    return {
      readFrom: (key, start) => client.lrange(key, start, -1),
      push: (key, record) => client.rpush(key, record),
      evaluate: (script, key, values) => client.eval(script, 1, key, ...values),
    }
  }
  throw new ConfigError(
    'redisSession needs a node-redis or an ioredis client. If you have a promise of one, await it.',
  )
}
