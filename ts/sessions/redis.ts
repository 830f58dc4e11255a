import type { PauseStore, SessionStore } from '../data/session.js'
import { ConfigError } from '../errors.js'
import { checkOptions, type Rules } from '../options/check-options.js'
import {
  answerWithin,
  COUNT,
  DEFAULT_TIMEOUT_MS,
  recordStore,
  SHARED_RULES,
  type SharedSessionOptions,
  surviveErrorEvents,
} from './store.js'

/** What trueshape uses of a node-redis, an ioredis or an `@upstash/redis` client. */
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
  | {
      lrange(key: string, start: number, stop: number): Promise<unknown[]>
      eval(script: string, keys: string[], values: string[]): Promise<unknown>
      rpush(key: string, record: string): Promise<unknown>
      del(key: string): Promise<unknown>
      /** Never called. It tells Upstash's client from ioredis. */
      createScript: unknown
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
const PUSH_IF_EMPTY = `if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
redis.call('RPUSH', KEYS[1], ARGV[1])
if ARGV[2] then redis.call('EXPIRE', KEYS[1], ARGV[2]) end
return 1`
const REMOVE_RECORD = "return redis.call('LREM', KEYS[1], 0, ARGV[1])"

/**
 * Keeps conversations in Redis, one list each, so that many workers can share them. Connecting and
 * closing the client is left to you.
 *
 * @example
 * const session = redisSession(await createClient().connect(), { ttlSeconds: 86_400 })
 */
export function redisSession(
  client: RedisClient,
  options: RedisSessionOptions = {},
): SessionStore & PauseStore {
  checkOptions(options, RULES, 'redisSession()')
  const { prefix = 'trueshape:session:', ttlSeconds, timeoutMs = DEFAULT_TIMEOUT_MS } = options
  const commands = commandsOf(Object(client))
  const expiry = ttlSeconds ? [String(ttlSeconds)] : []
  surviveErrorEvents(client)

  // While a server is down, clients queue or retry commands instead of failing them.
  const inTime = <Result>(send: () => Promise<Result>) => answerWithin('Redis', timeoutMs, send)

  return recordStore(
    {
      name: 'Redis',
      // Upstash's errors go on to quote the command as a JSON list, and a record can say anything.
      isCorruption: (error) => /^[^[]*WRONGTYPE/.test(String(error)),
      read: (id, count) => inTime(() => commands.readFrom(prefix + id, count ? -count : 0)),
      add: (id, record) =>
        inTime(() =>
          ttlSeconds
            ? commands.evaluate(PUSH_AND_EXPIRE, prefix + id, [record, ...expiry])
            : commands.push(prefix + id, record),
        ),
      addFirst: (id, record) =>
        inTime(() => commands.evaluate(PUSH_IF_EMPTY, prefix + id, [record, ...expiry])),
      remove: (id) => inTime(() => commands.remove(prefix + id)),
      removeRecord: (id, record) =>
        inTime(() => commands.evaluate(REMOVE_RECORD, prefix + id, [record])),
    },
    options,
  )
}

interface Commands {
  readFrom(key: string, start: number): Promise<unknown[]>
  push(key: string, record: string): Promise<unknown>
  evaluate(script: string, key: string, values: string[]): Promise<unknown>
  remove(key: string): Promise<unknown>
}

/** Named commands, unlike raw ones, keep a client's own key prefix and cluster routing. */
function commandsOf(client: RedisClient): Commands {
  if ('lRange' in client) {
    return {
      readFrom: (key, start) => client.lRange(key, start, -1),
      push: (key, record) => client.rPush(key, record),
      evaluate: (script, key, values) => client.eval(script, { keys: [key], arguments: values }),
      remove: (key) => client.del(key),
    }
  }
  if ('createScript' in client) {
    return {
      // Unless it is told not to, this client parses every string that holds JSON.
      readFrom: async (key, start) =>
        (await client.lrange(key, start, -1)).map((record) =>
          typeof record === 'string' ? record : JSON.stringify(record),
        ),
      push: (key, record) => client.rpush(key, record).then(expectCount),
      evaluate: (script, key, values) => client.eval(script, [key], values).then(expectCount),
      remove: (key) => client.del(key).then(expectCount),
    }
  }
  if ('lrange' in client) {
    return {
      readFrom: (key, start) => client.lrange(key, start, -1),
      push: (key, record) => client.rpush(key, record),
      evaluate: (script, key, values) => client.eval(script, 1, key, ...values),
      remove: (key) => client.del(key),
    }
  }
  throw new ConfigError(
    'redisSession needs a node-redis, an ioredis or an @upstash/redis client. If you have a promise of one, await it.',
  )
}

/** Once its `signal` is aborted, Upstash's client resolves commands that it never sent. */
function expectCount(reply: unknown): void {
  if (typeof reply !== 'number') throw new Error(`The command was not run: ${reply}`)
}
