export { type PostgresClient, type PostgresSessionOptions, postgresSession } from './postgres.js'
export { type RedisClient, type RedisSessionOptions, redisSession } from './redis.js'
export { type SqliteDatabase, type SqliteSessionOptions, sqliteSession } from './sqlite.js'
export type { SharedSessionOptions } from './store.js'
