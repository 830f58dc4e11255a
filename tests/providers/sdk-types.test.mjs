import { existsSync } from 'node:fs'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { cannotRun } from '../support/cannot-run.mjs'
import { assertCompiles } from '../support/tsc.mjs'
import { COMPATIBLE, connect, SSE_PROVIDERS } from './apis/index.mjs'
import { ask, FORMAT, LOOKUP, QUESTION, sentBy, turnOf } from './support/calls.mjs'
import { CHART, returning, UNTIDY, WITH_FILES, WITH_TOOLS } from './support/conversations.mjs'

const MODULES = fileURLToPath(new URL('node_modules', import.meta.url))
const TITLE = "request bodies have the official SDKs' types"

const PRELUDE = `
import type Anthropic from '@anthropic-ai/sdk'
import * as gemini from '@google/genai'
import type OpenAI from 'openai'

type openai = OpenAI.Responses.ResponseCreateParams
type openaiCompatible = OpenAI.ChatCompletionCreateParams
// The SDK describes a later API version than the one we ask for, which still has temperature.
type anthropic = Anthropic.MessageCreateParams & { temperature?: number }
// The SDK has a type for each field of the REST body, but none for the body.
interface google {
  contents: gemini.Content[]
  systemInstruction?: gemini.Content
  tools?: gemini.Tool[]
  toolConfig?: gemini.ToolConfig
  generationConfig?: gemini.GenerationConfig
}
`

const CONFIG = {
  compilerOptions: {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'NodeNext',
    types: [],
  },
  files: ['bodies.mts'],
}

async function requestsFor(t, entry) {
  const calls = [{ id: 'a', name: 'lookup', arguments: '{"id":1}' }]
  // OpenAI's own Chat Completions has no reasoning to echo.
  const thought = entry === COMPATIBLE ? undefined : 'pondering'
  const { provider } = await connect(t, entry, entry.api.reply({ thought, text: 'Hm.', calls }))
  const tools = [LOOKUP, { ...LOOKUP, name: 'exact', inputSchema: FORMAT.schema, strict: true }]
  const choices = ['auto', 'none', 'required', { type: 'tool', name: 'lookup' }]
  return [
    {},
    { system: 'Be brief.', maxOutputTokens: 99, temperature: 0.5, streamed: true },
    { responseFormat: FORMAT },
    { responseFormat: { ...FORMAT, strict: false }, tools },
    ...choices.map((toolChoice) => ({ tools, toolChoice })),
    ...[[WITH_FILES], WITH_TOOLS, UNTIDY].map((messages) => ({ messages })),
    entry === COMPATIBLE
      ? { messages: [{ role: 'user', content: [{ ...CHART, mediaType: 'audio/wav' }] }] }
      : { messages: returning(['A chart', CHART]) },
    { tools, streamed: true },
    ...[[QUESTION], [WITH_FILES], WITH_TOOLS].map((messages) => {
      return { promptCache: true, system: 'Be brief.', tools, messages }
    }),
    { messages: [QUESTION, ...turnOf(await ask(provider))] },
  ]
}

async function checkTypes(t) {
  const lines = [PRELUDE]
  const declare = (type, body) => {
    const literal = JSON.stringify(body).replace(
      /"mode":"(\w+)"/,
      'mode:gemini.FunctionCallingConfigMode.$1',
    )
    lines.push(`export const body${lines.length}: ${type} = ${literal}`)
  }
  // Ollama's bodies are checked by a real one, in tests/live.
  for (const entry of SSE_PROVIDERS) {
    for (const request of await requestsFor(t, entry)) {
      declare(entry.name, (await sentBy(entry.factory, entry.modelId, {}, request)).body)
    }
    // The check must be able to fail, on a field deep inside too.
    const { body } = await sentBy(entry.factory, entry.modelId)
    lines.push('// @ts-expect-error')
    declare(entry.name, JSON.parse(JSON.stringify(body).replace('"role"', '"stray":1,"role"')))
  }
  const folder = await mkdtemp(join(MODULES, '.bodies-'))
  t.after(() => rm(folder, { recursive: true }))
  await writeFile(join(folder, 'bodies.mts'), lines.join('\n'))
  await writeFile(join(folder, 'tsconfig.json'), JSON.stringify(CONFIG))
  await assertCompiles(join(folder, 'tsconfig.json'))
}

if (existsSync(MODULES)) test(TITLE, checkTypes)
else cannotRun(TITLE, 'run `npm ci` in tests/providers')
