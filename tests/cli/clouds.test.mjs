// The command against each cloud's paths and headers, as docs/clouds.md gives them, on loopback.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ANTHROPIC, COMPATIBLE, GOOGLE, OPENAI } from '../providers/apis/index.mjs'
import { json, serveReplies } from '../providers/support/loopback.mjs'
import { trueshape } from './command.mjs'

const files = {
  'note.txt': 'There are 3.',
  'count.json': { type: 'object', properties: { count: { type: 'number' } }, required: ['count'] },
}
const extract = (args, env) =>
  trueshape(['extract', 'note.txt', '--schema', 'count.json', ...args], { files, env })

const VERTEX = '/v1/projects/p/locations/global/publishers/google'
const KEYED = { TRUESHAPE_API_KEY: 'secret' }
const BEARER = { authorization: 'Bearer secret' }
const CLOUDS = [
  ['Azure', OPENAI, 'openai/gpt-5.5', '/openai/v1', '/responses', KEYED, BEARER],
  [
    'Vertex',
    GOOGLE,
    'google/m',
    VERTEX,
    '/models/m:generateContent',
    { TRUESHAPE_HEADERS: 'Authorization: Bearer secret\r\nx-goog-user-project: p\r\n' },
    { ...BEARER, 'x-goog-user-project': 'p', 'x-goog-api-key': undefined },
  ],
  [
    'Bedrock',
    ANTHROPIC,
    'anthropic/anthropic.claude-opus-4-7',
    '/anthropic/v1',
    '/messages',
    KEYED,
    { 'x-api-key': 'secret' },
  ],
]

for (const [cloud, { api }, model, base, path, env, headers] of CLOUDS) {
  test(`the command reaches ${cloud} by --base-url`, async (t) => {
    const { url, requests } = await serveReplies(t, [api.reply({ text: '{"count":3}' })])
    const { code, stdout, stderr } = await extract(
      ['--model', model, '--base-url', url + base],
      env,
    )
    assert.equal(code, 0, stderr)
    assert.deepEqual([JSON.parse(stdout), requests[0].url], [{ count: 3 }, base + path])
    for (const [name, value] of Object.entries(headers))
      assert.equal(requests[0].headers[name], value)
  })
}

test('the command takes a gateway and its key from the environment, and prints no header', async (t) => {
  const { url, requests } = await serveReplies(t, [
    json(COMPATIBLE.api.error('Not p-0123456789'), 401),
  ])
  // Should the variable be ignored, this `fetch` keeps the call from leaving the machine.
  const guard = `const real = fetch; globalThis.fetch = (to, init) => to.startsWith('${url}/') ? real(to, init) : process.exit(99)`
  const { code, stderr } = await extract(['--model', 'openai-compatible/m'], {
    NODE_OPTIONS: `--import="data:text/javascript,${encodeURIComponent(guard)}"`,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: 'secret',
    TRUESHAPE_HEADERS: 'x-team: p-0123456789',
  })
  const { authorization, 'x-team': team } = requests[0].headers
  assert.deepEqual([code, authorization, team], [3, 'Bearer secret', 'p-0123456789'])
  assert.match(stderr, /Not \[redacted\]/)
})

test('a line of TRUESHAPE_HEADERS that is no header is refused without being quoted', async (t) => {
  const { url } = await serveReplies(t, [json({})])
  const args = ['--model', 'openai-compatible/m', '--base-url', url]
  const { code, stderr } = await extract(args, { TRUESHAPE_HEADERS: 'Bearer 0123456789' })
  assert.equal(code, 2)
  assert.match(stderr, /TRUESHAPE_HEADERS takes one header/)
  assert.doesNotMatch(stderr, /0123456789/)
})
