import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ConfigError } from 'trueshape'
import { loadJsonSchema } from 'trueshape/json-schema'
import { serve } from './serve.mjs'

const $schema = 'https://json-schema.org/draft/2020-12/schema'
const text = { type: 'string' }
const accepts = (schema, value) => !schema['~standard'].validate(value).issues
const described = (schema) => schema['~standard'].jsonSchema.input({ target: 'draft-2020-12' })
const redirect = (location) => (response) => response.writeHead(302, { location }).end()
const failed = (message) => ({ name: 'SchemaError', code: 'schema_load_failed', message })

async function site(t, routes) {
  const server = await serve(routes)
  t.after(server.close)
  return { ...server, load: (path, options) => loadJsonSchema(server.origin + path, options) }
}

test('documents are fetched once each and bundled, leaving out what is not reached', async (t) => {
  const { load, requests } = await site(t, {
    '/order.json': {
      properties: {
        to: { $ref: 'parts/address.json' },
        note: { $ref: 'parts/common.json#/$defs/line' },
      },
    },
    '/parts/address.json': {
      properties: { street: { $ref: 'common.json#/$defs/line' }, last: { $ref: '../order.json' } },
    },
    '/parts/common.json': { $defs: { line: text, unused: { $ref: 'absent.json' } } },
  })
  const schema = await load('/order.json')
  assert.deepEqual(described(schema), {
    $schema,
    properties: { to: { $ref: '#/$defs/address' }, note: { $ref: '#/$defs/line' } },
    $defs: {
      line: text,
      address: { properties: { street: { $ref: '#/$defs/line' }, last: { $ref: '#' } } },
    },
  })
  assert.equal(requests.length, 3)
  assert.ok(accepts(schema, { to: { last: { note: 'a' } } }))
  assert.ok(!accepts(schema, { to: { last: { note: 1 } } }))
})

test('a fragment picks one schema of a larger document', async (t) => {
  const schemas = { Pet: { items: { $ref: '#/components/schemas/Name' } }, Name: text, Other: {} }
  const { load } = await site(t, { '/api.json': { openapi: '3.1.0', components: { schemas } } })
  assert.deepEqual(described(await load('/api.json#/components/schemas/Pet')), {
    $schema,
    items: { $ref: '#/$defs/Name' },
    $defs: { Name: text },
  })
})

test('each document keeps the meaning of its own draft', async (t) => {
  const { load } = await site(t, {
    '/a.json': {
      $schema: 'http://json-schema.org/draft-04/schema#',
      items: [
        { minimum: 1, exclusiveMinimum: true },
        { $ref: 'b.json', maxItems: 0 },
      ],
    },
    '/b.json': { $schema, prefixItems: [text] },
  })
  const schema = await load('/a.json')
  assert.ok(accepts(schema, [2, ['a']]))
  assert.ok(!accepts(schema, [1, ['a']]))
  assert.ok(!accepts(schema, [2, [1]]))
})

test('documents that share an id or a name are kept apart', async (t) => {
  const $id = 'urn:example:copied'
  const { load } = await site(t, {
    '/a.json': { prefixItems: [{ $ref: 'x/part.json' }, { $ref: 'y/part.json' }] },
    '/x/part.json': { $id, type: 'string' },
    '/y/part.json': { $id, type: 'number' },
  })
  const schema = await load('/a.json')
  assert.ok(accepts(schema, ['a', 1]))
  assert.ok(!accepts(schema, ['a', 'a']))
})

test('references are relative to where a redirect led, and a BOM is skipped', async (t) => {
  const { load } = await site(t, {
    '/latest': redirect('/v2/a.json'),
    '/v2/a.json': { items: { $ref: 'b.json' } },
    '/v2/b.json': (response) => response.end('\ufeff{"type":"string"}\r\n'),
  })
  assert.ok(!accepts(await load('/latest'), [1]))
})

for (const [name, route] of [
  ['a $ref', (url) => ({ $ref: url })],
  ['a redirect', redirect],
]) {
  test(`${name} reaches another origin only if it is allowed, and then without the headers`, async (t) => {
    const other = await site(t, { '/b.json': text })
    const own = await site(t, { '/a.json': route(`${other.origin}/b.json`) })
    const headers = { authorization: 'Bearer secret' }
    await assert.rejects(
      own.load('/a.json', { headers }),
      failed(/another origin.*`allowedOrigins`/),
    )
    assert.equal(other.requests.length, 0)
    assert.ok(!accepts(await own.load('/a.json', { headers, allowedOrigins: [other.origin] }), 1))
    assert.equal(own.requests[0].headers.authorization, 'Bearer secret')
    assert.equal(other.requests[0].headers.authorization, undefined)
  })
}

test('the number of documents is bounded', async (t) => {
  const chain = Array.from({ length: 9 }, (_, index) => [
    `/${index}`,
    { items: { $ref: `${index + 1}` } },
  ])
  const { load, requests } = await site(t, { ...Object.fromEntries(chain), '/9': text })
  await assert.rejects(
    load('/0', { maxDocuments: 9 }),
    failed(/more than 9 documents.*`maxDocuments`/),
  )
  assert.equal(requests.length, 9)
  await load('/0', { maxDocuments: 10 })
})

test('an endless body is dropped at the size limit', async (t) => {
  const { load } = await site(t, {
    '/a.json'(response) {
      const write = () => response.write(' '.repeat(65_536))
      response.on('drain', write)
      write()
    },
  })
  await assert.rejects(load('/a.json'), failed(/more than 4194304 bytes.*`maxBytes`/))
})

test('the size limit covers all documents together', async (t) => {
  const title = 'x'.repeat(600)
  const { load } = await site(t, { '/a.json': { title, $ref: 'b.json' }, '/b.json': { title } })
  await assert.rejects(load('/a.json', { maxBytes: 1000 }), failed(/b\.json: .*`maxBytes`/))
})

test('a small document cannot swell into a vast bundle', async (t) => {
  let items = { title: 'x'.repeat(1_000_000) }
  const anyOf = []
  for (let depth = 1; depth <= 40; depth++) {
    items = { items }
    anyOf.push({ $ref: `#${'/items'.repeat(depth)}` })
  }
  const { load } = await site(t, { '/a.json': { items, anyOf } })
  await assert.rejects(load('/a.json'), failed(/larger than 32 MiB/))
})

test('a load can time out or be aborted', async (t) => {
  const controller = new AbortController()
  const { load } = await site(t, {
    '/stalls': (response) => response.write('{'),
    '/aborts': () => controller.abort(),
  })
  await assert.rejects(load('/stalls', { timeoutMs: 50 }), failed(/more than 50 ms.*`timeoutMs`/))
  const aborted = { name: 'AbortError', code: 'aborted' }
  await assert.rejects(load('/aborts', { signal: controller.signal }), aborted)
  await assert.rejects(load('/stalls', { signal: controller.signal }), aborted)
})

test('each fault is named, and no query is shown', async (t) => {
  const { load } = await site(t, {
    '/page': (response) => response.end('<!doctype html>'),
    '/loop': redirect('/loop'),
    '/reset': (response) => response.destroy(),
    '/cut': (response) =>
      response.writeHead(200, { 'content-length': 9 }).write('{', () => response.destroy()),
    '/bad': { type: 'text' },
    '/list': [],
    '/lost': { $ref: 'absent?key=secret' },
    '/nowhere': { $ref: '#/$defs/a' },
    '/urn': { $ref: 'urn:example:a' },
  })
  const cases = {
    '/absent': /HTTP 404/,
    '/page': /It is not JSON/,
    '/loop': /redirects more than 5 times/,
    '/reset': /The request failed/,
    '/cut': /The connection broke|The request failed/,
    '/bad': /"text" is not a type/,
    '/list': /Not a valid JSON Schema/,
    '/lost': /\/absent: The server answered with HTTP 404/,
    '/nowhere': /where there is nothing/,
    '/urn': /Only http and https/,
  }
  for (const [path, message] of Object.entries(cases)) {
    const loading = load(`${path}?key=secret`)
    await assert.rejects(loading, failed(message))
    await assert.rejects(loading, (error) => !error.message.includes('secret'))
  }
})

test('a bad URL or option is refused before any request', async (t) => {
  const { load, origin, requests } = await site(t, { '/a.json': text })
  for (const url of ['a.json', '', undefined])
    await assert.rejects(loadJsonSchema(url), ConfigError)
  for (const options of [
    { maxBytes: 0 },
    { timeoutMs: '5' },
    { allowedOrigins: ['*'] },
    { allowedOrigins: origin },
    { headers: { a: 'b\nc' } },
  ]) {
    await assert.rejects(load('/a.json', options), ConfigError)
  }
  const withPassword = `${origin.replace('//', '//user:secret@')}/a.json`
  await assert.rejects(
    loadJsonSchema(withPassword),
    failed(/^(?!.*secret).*Pass them in `headers`/),
  )
  assert.equal(requests.length, 0)
})
