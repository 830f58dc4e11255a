// The React example, and so `useOutput`, in a real browser. The test writes the model's chunks.
import assert from 'node:assert/strict'
import { EventEmitter, on, once } from 'node:events'
import { test } from 'node:test'
import { buildSync } from 'esbuild'
import { scriptedModel } from '../../examples/streaming/scripted-model.mjs'
import { serveExample } from '../../examples/streaming/server.mjs'
import { inProject } from '../../scripts/lib/paths.mjs'
import { fault } from '../agent/support.mjs'
import { describeInChromium } from '../support/chromium.mjs'

/** A model whose calls wait for the test to write them. */
function puppet() {
  const emitter = new EventEmitter()
  const calls = on(emitter, 'call')
  function generate({ onDelta, signal, messages }) {
    return new Promise((resolve, fail) => {
      let text = ''
      function write(chunk) {
        text += chunk
        onDelta({ type: 'text', text: chunk })
      }
      const end = () => resolve({ text, finishReason: 'stop' })
      emitter.emit('call', { write, end, fail, messages, aborted: once(signal, 'abort') })
    })
  }
  const nextCall = async () => (await calls.next()).value[0]
  return { name: 'puppet', modelId: 'puppet', generate, nextCall }
}

const invoice = (customer, quantity = 2) =>
  JSON.stringify({ customer, lines: [{ description: 'Rye', quantity, unitPrice: 4 }], note: '' })

/** React is installed with the example only, so the page is bundled against that copy. */
function bundleHookPage() {
  return buildSync({
    entryPoints: [inProject('tests/streaming/hook-page.jsx')],
    nodePaths: [inProject('examples/streaming/node_modules')],
    bundle: true,
    jsx: 'automatic',
    write: false,
  }).outputFiles[0].text
}

describeInChromium('the streaming example', (newPage) => {
  async function open(t, model = puppet()) {
    const { url, close } = await serveExample(model)
    const page = await newPage()
    const pageErrors = []
    page.on('pageerror', (error) => pageErrors.push(error))
    t.after(async () => {
      await page.close()
      close()
      assert.deepEqual(pageErrors, [])
    })
    await page.goto(url)
    const click = (name) => page.getByRole('button', { name }).click()
    return {
      page,
      url,
      close,
      model,
      click,
      shows: (text) => page.getByText(text, { exact: true }).waitFor(),
      start: () => click('Write invoice').then(model.nextCall),
    }
  }

  test('the page fills in as the model writes, and totals only the validated answer', async (t) => {
    const { page, shows, start } = await open(t)
    await page.getByLabel('Order').fill('Rye for Harbour')
    assert.equal(await page.getByRole('note').count(), 0)
    const call = await start()
    assert.equal(call.messages[0].content, 'Rye for Harbour')
    call.write('Sure:\n```json\n{"customer": "Harb')
    await shows('Harb')
    call.write('our <b>", "lines": [{"description": "Rye", "quantity": 1')
    await shows('Rye')
    assert.deepEqual(await page.locator('td').allTextContents(), ['Rye', '', ''])
    call.write('2, "unitPrice": "2.5",}], "note": "Thanks"}\n```')
    await shows('Thanks')
    assert.deepEqual(await page.locator('td').allTextContents(), ['Rye', '12', '2.50'])
    assert.equal(await page.getByText('Total').count(), 0)
    call.end()
    await shows('Total 30.00')
    await shows('Validated')
    await shows('Harbour <b>')
  })

  test('a repair clears the draft', async (t) => {
    const { page, model, shows, start } = await open(t)
    const first = await start()
    first.write(invoice('First', -2))
    await shows('First')
    first.end()
    const repair = await model.nextCall()
    await page.locator('article').waitFor({ state: 'detached' })
    repair.write(invoice('Second'))
    repair.end()
    await shows('Total 8.00')
  })

  test('Stop aborts the model call, keeps the draft and is no error', async (t) => {
    const { page, click, shows, start } = await open(t)
    const call = await start()
    call.write('{"customer": "Harb')
    await shows('Harb')
    await click('Stop')
    await call.aborted
    await shows('Stopped midway')
    await shows('Harb')
    assert.equal(await page.getByRole('alert').count(), 0)
    await start()
    await click('Stop')
    await shows('Stopped')
  })

  test('a second request replaces the first, and leaving the page ends it', async (t) => {
    const { page, shows, start } = await open(t)
    const first = await start()
    const second = await start()
    await first.aborted
    second.write('{"customer": "Second')
    await shows('Second')
    await shows('Writing')
    await page.goto('about:blank')
    await second.aborted
  })

  test("a failed run is put in words, without the provider's own or the draft", async (t) => {
    const log = t.mock.method(console, 'error', () => {})
    const { page, shows, start } = await open(t)
    const call = await start()
    call.write('{"customer": "Harb')
    await shows('Harb')
    call.fail(fault('quota_exceeded', { retryable: false, providerMessage: 'org-123 is broke' }))
    await shows("The model's account is out of credit.")
    await shows('Failed')
    assert.equal(await page.locator('article').count(), 0)

    const next = await start()
    next.fail(fault('bad_response', { retryable: false }))
    await shows("The invoice failed. The server's log says why.")
    const logged = log.mock.calls.map((call) => call.arguments[1].code)
    assert.deepEqual(logged, ['quota_exceeded', 'bad_response'])
  })

  test('an empty order, a bad status, a broken stream and a stopped server are told apart', async (t) => {
    const { page, close, click, shows } = await open(t)
    for (const [response, words] of [
      [{ status: 502 }, "This page's server answered with status 502. See its log."],
      [{ body: ': waiting\n\n' }, 'The answer broke off before it was complete. Try again.'],
    ]) {
      await page.route('**/api/invoice', (route) => route.fulfill(response), { times: 1 })
      await click('Write invoice')
      await shows(words)
    }
    await page.getByLabel('Order').fill('')
    await click('Write invoice')
    await shows('The order is empty. Say who is billed, and for what.')
    close()
    await click('Write invoice')
    await shows("This page's server cannot be reached. Check that it is running.")
  })

  test('useOutput under StrictMode', async (t) => {
    const page = await newPage()
    t.after(() => page.close())
    await page.setContent('<main></main>')
    await page.addScriptTag({ content: bundleHookPage() })
    const shows = (state) => page.getByText(JSON.stringify(state), { exact: true }).waitFor()
    const send = (event) => page.evaluate((event) => window.requests.at(-1).send(event), event)
    const aborts = () => page.evaluate(() => window.requests.map(({ signal }) => signal.aborted))
    async function mountWithDraft(isGuarded) {
      await page.evaluate((isGuarded) => window.mount(isGuarded), isGuarded)
      await shows({ isLoading: true })
      await send({ type: 'output.delta', patches: [['set', null, 'Hi']] })
      await shows({ partial: 'Hi', isLoading: true })
    }

    for (const isGuarded of [true, false]) {
      const effect = isGuarded ? 'submits once' : 'submits each time it runs'
      await t.test(`an effect that ${effect} makes one request, which is answered`, async () => {
        await mountWithDraft(isGuarded)
        await send({ type: 'run.finish', text: '"Hi"', dates: [] })
        await shows({ partial: 'Hi', output: 'Hi', isLoading: false })
        assert.deepEqual(await aborts(), [false])
      })
    }

    await t.test('a real unmount aborts the request', async () => {
      await mountWithDraft(true)
      await page.evaluate(() => window.unmount())
      assert.deepEqual(await aborts(), [true])
    })

    await t.test('clear() aborts the request and empties the draft', async () => {
      await mountWithDraft(true)
      await page.evaluate(() => window.hook.clear())
      await shows({ isLoading: false })
      assert.deepEqual(await aborts(), [true])
    })

    await t.test('what a headers function throws is the error, until clear()', async () => {
      const headers = await page.evaluateHandle(() => () => Promise.reject(new Error('Signed out')))
      await page.evaluate((headers) => window.mount(true, { headers }), headers)
      await shows({ error: 'Signed out', isLoading: false })
      assert.deepEqual(await aborts(), [])
      await page.evaluate(() => window.hook.clear())
      await shows({ isLoading: false })
    })
  })

  test('a scripted page says so, and bills no order but its own', async (t) => {
    t.mock.method(console, 'error', () => {})
    const { page, url, click, shows } = await open(t, scriptedModel)
    assert.match(await page.getByRole('note').textContent(), /scripted reply/)
    assert.equal(await page.getByLabel('Order').isEditable(), false)
    await click('Write invoice')
    await shows('Total 229.50')

    const body = JSON.stringify({ order: 'One bun for Ann' })
    const events = await (await fetch(`${url}/api/invoice`, { method: 'POST', body })).text()
    assert.match(events, /run\.error/)
    assert.doesNotMatch(events, /Harb/)
  })
})
