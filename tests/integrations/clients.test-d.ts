// Real models, clients and tracers must fit our own descriptions of them without a cast.
import { DatabaseSync } from 'node:sqlite'
import * as openai4 from '@ai-sdk/openai'
import { PGlite } from '@electric-sql/pglite'
import { trace } from '@opentelemetry/api'
import { Redis as Upstash } from '@upstash/redis'
import * as ai7 from 'ai'
import * as ai6 from 'ai6'
import Database from 'better-sqlite3'
import { Redis } from 'ioredis'
import * as openai3 from 'openai3'
import { Client, Pool } from 'pg'
import postgres from 'postgres'
import { createClient, createCluster } from 'redis'
import { Agent } from 'trueshape'
import { fromLanguageModel, trueshapeMiddleware } from 'trueshape/ai-sdk'
import { postgresSession, redisSession, sqliteSession } from 'trueshape/sessions'
import { z } from 'zod'

const middleware = trueshapeMiddleware({ schema: z.object({ urgency: z.number() }) })

fromLanguageModel(ai6.wrapLanguageModel({ model: openai3.openai('gpt-5'), middleware }))
fromLanguageModel(ai7.wrapLanguageModel({ model: openai4.openai('gpt-5'), middleware }))
ai6.wrapLanguageModel({ model: openai3.openai('gpt-5'), middleware: [middleware] })
ai7.wrapLanguageModel({ model: openai3.openai('gpt-5'), middleware: [middleware] })
// @ts-expect-error: an embedding model writes no text
fromLanguageModel(openai4.openai.embedding('text-embedding-3-small'))

sqliteSession(new DatabaseSync(':memory:'))
sqliteSession(new Database(':memory:'))
postgresSession(new Pool())
postgresSession(await new Pool().connect())
postgresSession(new Client(), { table: 'app.chats' })
postgresSession(new PGlite())
postgresSession(postgres())
// @ts-expect-error: the database has not been awaited
postgresSession(PGlite.create())
redisSession(createCluster({ rootNodes: [] }))
redisSession(new Redis())
redisSession(Upstash.fromEnv())
// @ts-expect-error: the client has not been awaited
redisSession(createClient().connect())

new Agent({
  name: 'triage',
  model: fromLanguageModel(openai4.openai('gpt-5')),
  session: redisSession(await createClient().connect()),
  telemetry: { tracer: trace.getTracer('app') },
})
