// Plain functions, not node:test, so that the same checks run on Node 20, Node 24 and Bun.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { exchange, savePieces, toolRun } from './runs.mjs'

const reasoned = (data) => [
  { role: 'assistant', content: [{ type: 'reasoning', provider: 'any', data }] },
]

/** What every session store does. Each check gets a driver and an id of its own. */
export const storeContract = {
  async 'an unknown conversation is empty'({ session }, id) {
    assert.deepEqual(await session().load(id), [])
  },

  async 'runs come back in order, and clear forgets one conversation'({ session }, id) {
    const store = session()
    await store.append(id, exchange('one'))
    await store.append(`${id}2`, exchange('other'))
    await store.append(id, [])
    await store.append(id, toolRun('two'))
    await store.append(id, exchange('one'))
    assert.deepEqual(await store.load(id), [
      ...exchange('one'),
      ...toolRun('two'),
      ...exchange('one'),
    ])
    await store.clear(id)
    assert.deepEqual(await store.load(id), [])
    assert.deepEqual(await store.load(`${id}2`), exchange('other'))
  },

  async 'bytes, URLs, reasoning and awkward text are kept intact'({ session }, id) {
    const file = (data) => ({ type: 'file', mediaType: 'image/png', data })
    const bytes = Uint8Array.from({ length: 300_000 }, (_, index) => index % 256)
    const parts = [
      { type: 'text', text: 'nul \0, half \ud83e, whole 🧾, CRLF \r\n, BOM \ufeff' },
      { ...file(bytes), filename: 'all.png' },
      file(bytes.subarray(250, 260)),
      file(new Uint8Array()),
      file('https://example.com/a b.png'),
      file(new URL('https://example.com/a.png?size=2#top')),
    ]
    const reasoning = { type: 'reasoning', provider: 'google', data: [{ signature: 'c2ln+/==' }] }
    const store = session()
    await store.append(id, [
      { role: 'user', content: parts },
      { role: 'assistant', content: [reasoning] },
    ])
    const [user, assistant] = await store.load(id)
    assert.deepEqual(user.content, parts)
    assert.deepEqual(assistant.content, [reasoning])
  },

  async "bytes and URLs in a tool's result are kept intact"({ session }, id) {
    const file = (data) => ({ type: 'file', mediaType: 'image/png', data })
    const bytes = new Uint8Array([137, 80, 78, 71])
    const pages = [file(bytes), file(new URL('gs://bucket/a.png')), file('data:,a')]
    const runs = [bytes, file(bytes), { pages, empty: new Uint8Array() }].map((output) =>
      toolRun('look', output),
    )
    const store = session()
    for (const run of runs) await store.append(id, run)
    const loaded = await store.load(id)
    assert.deepEqual(loaded, runs.flat())
  },

  async "a tool's JSON is never taken for a stored file"({ session }, id) {
    const output = JSON.parse(
      '{"type":"file","mediaType":"a/b","data":{"base64":"AAEC"},"content":[{"type":"file","data":{"url":"https://example.com/"}}],"version":2,"__proto__":{"x":1}}',
    )
    const store = session()
    await store.append(id, toolRun('look', output))
    assert.equal(JSON.stringify(await store.load(id)), JSON.stringify(toolRun('look', output)))
  },

  async 'ids are data'({ session }, id) {
    const endings = ["'; DROP TABLE trueshape_sessions; --", '"', '%', '_', '*', '\r\nFLUSHALL\r\n']
    const ids = [...endings, '\0a', '\0b', '\\0a', 'x', 'X', 'x ', '🧾'].map(
      (ending) => id + ending,
    )
    ids.push('__proto__', '7', '07', '7.0')
    const store = session()
    for (const each of ids) await store.append(each, exchange(each))
    for (const each of ids) {
      assert.deepEqual(await store.load(each), exchange(each))
      await store.clear(each)
    }
  },

  async 'runs saved at the same time stay whole'({ session }, id) {
    const store = session()
    const names = Array.from({ length: 20 }, (_, index) => `run ${index}`)
    await Promise.all(names.map((name) => store.append(id, toolRun(name))))
    const messages = await store.load(id)
    const saved = messages.filter(({ role }) => role === 'user').map(({ content }) => content)
    assert.deepEqual(
      messages,
      saved.flatMap((name) => toolRun(name)),
    )
    assert.deepEqual(saved.toSorted(), names.toSorted())
  },

  async 'a cap keeps the newest whole exchanges, and the last in any case'({ session }, id) {
    const runs = [toolRun('a'), exchange('b'), toolRun('c')]
    const keptForCap = [4, 4, 4, 4, 4, 6, 6, 6, 6, 10, 10]
    for (const [index, kept] of keptForCap.entries()) {
      const store = session({ maxMessages: index + 1 })
      for (const run of runs) await store.append(`${id}${index}`, run)
      assert.deepEqual(await store.load(`${id}${index}`), runs.flat().slice(-kept))
    }
  },

  async 'the pieces of two runs at once do not mix, and each call always has a result'(
    { session },
    id,
  ) {
    const store = session()
    const writers = ['a', 'b'].map((name) => savePieces(store, id, name))
    const outputs = async () =>
      (await store.load(id)).flatMap(({ role, content }) =>
        role === 'tool' ? content[0].output : [],
      )
    for (const writer of writers) await writer.next()
    assert.deepEqual(await outputs(), ['unknown', 'unknown'])
    await writers[1].next()
    assert.deepEqual(await outputs(), ['unknown', 'b'])
    for (const writer of [0, 0, 1]) await writers[writer].next()
    assert.deepEqual(await store.load(id), [...toolRun('a', 'a'), ...toolRun('b', 'b')])
  },

  async 'a cap cuts only where a run began, however many pieces it has'({ session }, id) {
    const [question, call, result, answer] = toolRun('look')
    const file = { type: 'file', mediaType: 'image/png', data: 'data:,a' }
    const withFile = [question, call, result, { role: 'user', content: [file] }, answer]
    const store = session({ maxMessages: 2 })
    await store.append(id, exchange('old'))
    await store.append(id, withFile)
    assert.deepEqual(await store.load(id), withFile)
    for (const [index, message] of withFile.entries()) {
      await store.append(id, [message], { runId: 'r', isFirst: index === 0, latestResults: [] })
    }
    assert.deepEqual(await store.load(id), withFile)
  },

  async 'a pause is claimed once, and not at all if it was never saved or is cleared'(
    { session },
    id,
  ) {
    const store = session()
    const [first, second] = ['a', 'b'].map((name) => ({
      id: id + name,
      suspension: { run: '"é\\' },
    }))
    assert.equal(await store.claimPause(id, first.id), 'unknown')
    for (const pause of [first, second]) await store.savePause(id, pause)
    assert.deepEqual(await store.loadPauses(id), [first, second])
    const claims = await Promise.all([1, 2, 3].map(() => store.claimPause(id, first.id)))
    assert.deepEqual(claims.toSorted(), ['claimed', 'used', 'used'])
    await store.savePause(id, first)
    assert.deepEqual(await store.loadPauses(id), [second])
    assert.equal(await store.claimPause(id, first.id), 'used')
    await store.clear(id)
    assert.deepEqual(await store.loadPauses(id), [])
    assert.equal(await store.claimPause(id, second.id), 'unknown')
  },

  async 'a cap never parts a result from a call in an earlier run'({ session }, id) {
    const [question, call, result, answer] = toolRun('slow')
    const runs = [[question], [call], [{ role: 'user', content: 'Well?' }], [result], [answer]]
    const store = session({ maxMessages: 3 })
    for (const run of [exchange('old'), ...runs]) await store.append(id, run)
    assert.deepEqual(await store.load(id), runs.flat())
  },
}

const version1 = readFileSync(new URL('../fixtures/session-v1.jsonl', import.meta.url), 'utf8')
  .trim()
  .split(/\r?\n/)

const version1Runs = [
  [
    {
      role: 'user',
      content: [
        { type: 'text', text: 'Wie viel ist das? 🧾' },
        {
          type: 'file',
          mediaType: 'image/png',
          data: new Uint8Array([0x89, 0x50, 0x4e, 0x47, 0, 0xff]),
          filename: 'receipt.png',
        },
        {
          type: 'file',
          mediaType: 'application/pdf',
          data: new URL('https://example.com/terms.pdf'),
        },
        { type: 'file', mediaType: 'image/gif', data: 'data:image/gif;base64,R0lG' },
      ],
    },
    {
      role: 'assistant',
      content: [
        {
          type: 'reasoning',
          provider: 'anthropic',
          data: { type: 'thinking', thinking: 'Look up the rate.', signature: 'c2ln+/==' },
        },
        { type: 'tool-call', toolCallId: 'call_1', toolName: 'rate', input: { currency: 'EUR' } },
      ],
    },
    {
      role: 'tool',
      content: [
        {
          type: 'tool-result',
          toolCallId: 'call_1',
          toolName: 'rate',
          output: { base64: 'not a file' },
          isError: false,
        },
      ],
    },
    { role: 'assistant', content: '{"total":12.5}' },
  ],
  [
    { role: 'user', content: 'Thanks' },
    { role: 'assistant', content: '{"total":0}' },
  ],
]

/** What the stores that write to a database do as well. */
export const recordContract = {
  async 'the version 1 fixture is read'({ session, addRecord }, id) {
    const store = session()
    await store.load(id)
    for (const record of version1) await addRecord(id, record)
    assert.deepEqual(await store.load(id), version1Runs.flat())
  },

  async 'version 1 is written as in the fixture'({ session, records }, id) {
    for (const run of version1Runs) await session().append(id, run)
    const withoutId = (record) => record.replace(/"id":"[\da-f-]{36}"/, '')
    assert.deepEqual((await records(id)).map(withoutId), version1.map(withoutId))
  },

  async 'the version 2 fixture is read, with its pauses'({ session, addRecord }, id) {
    const store = session()
    await store.load(id)
    const lists = JSON.parse(readFileSync(new URL('../fixtures/session-v2.json', import.meta.url)))
    for (const [list, records] of Object.entries(lists)) {
      for (const record of records) await addRecord(list.replace(/kim$/, id), record)
    }
    const outputs = (await store.load(id)).flatMap(({ role, content }) =>
      role === 'tool' ? content.map(({ output }) => output.slice(0, 13)) : role,
    )
    assert.deepEqual(outputs, [
      ...['user', 'assistant', 'paid', 'assistant'],
      ...['user', 'assistant', 'found', 'No result yet', 'No result yet'],
    ])
    const [pause, ...others] = await store.loadPauses(id)
    assert.deepEqual([pause.suspension.version, others], [2, []])
  },

  async 'a claimed pause leaves no copy of the conversation behind'({ session, records }, id) {
    await session().savePause(id, { id, suspension: { run: 'private' } })
    assert.equal((await records(`trueshape:pauses:${id}`)).length, 1)
    await session().claimPause(id, id)
    assert.deepEqual(await records(`trueshape:pauses:${id}`), [])
    await assert.rejects(session().clear(`trueshape:claim:${id}`), { code: 'invalid_config' })
  },

  async 'an ArrayBuffer and a Buffer come back as the same bytes'({ session }, id) {
    const file = (data) => ({ type: 'file', mediaType: 'image/png', data })
    const bytes = new Uint8Array([1, 2, 255])
    const content = [file(bytes.buffer), file(Buffer.from(bytes))]
    await session().append(id, [{ role: 'user', content }])
    assert.deepEqual((await session().load(id))[0].content, [file(bytes), file(bytes)])
  },

  async 'a record that a client sent twice counts once'({ session, records, addRecord }, id) {
    await session().append(id, exchange('once'))
    await addRecord(id, (await records(id))[0])
    assert.deepEqual(await session().load(id), exchange('once'))
  },

  async 'a cap deletes nothing'({ session }, id) {
    const capped = session({ maxMessages: 2 })
    for (const text of 'abcde') await capped.append(id, exchange(text))
    assert.deepEqual(await capped.load(id), exchange('e'))
    assert.deepEqual(await session().load(id), [...'abcde'].flatMap(exchange))
  },

  async 'a corrupt or newer record is a typed error, and stays'(driver, id) {
    const run = (messages) => JSON.stringify({ version: 1, id: 'x', messages })
    const withPart = (part) => run([{ role: 'user', content: [part] }])
    const withFile = (data) => withPart({ type: 'file', mediaType: 'a/b', data })
    const cases = [
      ['session_too_new', '{"version":3,"anything":"secret"}'],
      ...[
        version1[0].slice(0, -20),
        '',
        'secret',
        'null',
        '[]',
        '{"version":"2"}',
        '{"version":0,"id":"x","messages":[]}',
        '{"version":1,"messages":[]}',
        '{"version":2,"id":"x","messages":[]}',
        run('secret'),
        run([null]),
        run([{ role: 'secret', content: '' }]),
        run([{ role: 'user' }]),
        withPart({ type: 'constructor' }),
        withPart({ type: 'tool-result', toolName: 'look' }),
        ...[null, 7, {}, { base64: '%%' }, { url: 'secret' }].map(withFile),
      ].map((record) => ['session_corrupt', record]),
    ]
    const store = driver.session()
    for (const [code, record] of cases) {
      await store.append(id, exchange('before'))
      await driver.addRecord(id, record)
      const before = await driver.records(id)
      await assert.rejects(store.load(id), (error) => {
        assert.deepEqual([error.name, error.code], ['SessionError', code], record)
        return !JSON.stringify(error).includes('secret')
      })
      await store.append(id, exchange('after'))
      assert.deepEqual((await driver.records(id)).slice(0, -1), before)
      await store.clear(id)
    }
  },

  async 'bytes in reasoning data come back as bytes'({ session }, id) {
    const bytes = new Uint8Array([0, 255, 7])
    const run = [...reasoned({ blocks: [{ bytes, like: 'AP8H' }] }), ...reasoned(bytes)]
    await session().append(id, run)
    assert.deepEqual(await session().load(id), run)
  },

  async 'what could not be read back is refused before it is written'({ session }, id) {
    const store = session()
    const unreadable = [
      toolRun('big', 1n),
      toolRun('map', new Map([['a', 1]])),
      toolRun('fetch', { body: new Response('a') }),
      reasoned({ seen: new Map([['a', 1]]) }),
      reasoned([Number.NaN]),
      [{ role: 'robot', content: 'beep' }],
      [{ role: 'user', content: [{ type: 'file', mediaType: 'a/b', data: new Blob(['x']) }] }],
      'hello',
    ]
    for (const run of unreadable) {
      await assert.rejects(store.append(id, run), { code: 'invalid_config' })
    }
    await assert.rejects(store.append(`${id}\ud800`, exchange('x')), { code: 'invalid_config' })
    await assert.rejects(store.load(undefined), { code: 'invalid_config' })
    assert.deepEqual(await store.load(id), [])
  },
}
