import assert from 'node:assert/strict'
import { once } from 'node:events'
import { get } from 'node:http'
import { test } from 'node:test'
import { parseStructuredOutput, repairPrompt } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { EXAMPLES } from '../../playground/examples.js'
import { FIX_MEANINGS } from '../../playground/fix-meanings.js'
import { servePlayground } from '../../scripts/lib/playground-server.mjs'
import { describeInChromium } from '../support/chromium.mjs'
import { assertCompiles } from '../support/tsc.mjs'
import { block, json, pick, playgroundOpener, show, verdict } from './page.mjs'

test('every kind of fix, and nothing else, has its meaning in playground/fix-meanings.js', () =>
  assertCompiles('tests/playground/tsconfig.json'))

test('the server gives the page and the package, and nothing else of the project', async (t) => {
  const server = await servePlayground(0)
  t.after(server.close)
  const { hostname, port } = new URL(server.url)
  for (const [path, status] of [
    ['/', 302],
    ['/playground/', 200],
    ['/dist/esm/index.js?v=1', 200],
    ['/playground/absent.js', 404],
    ['/package.json', 404],
    ['/playground/../pkg-template/inline.js', 404],
    ['/playground/%2e%2e/pkg-template/inline.js', 404],
  ]) {
    const [response] = await once(get({ hostname, port, path }), 'response')
    assert.equal(response.resume().statusCode, status, path)
  }
})

describeInChromium('the playground', (newPage) => {
  const open = playgroundOpener(newPage)

  test('shows for each example what the package returns', async (t) => {
    const page = await open(t)
    const outcomes = []
    for (const { name, reply, schema, cut } of EXAMPLES) {
      const finishReason = cut ? 'length' : 'stop'
      const result = parseStructuredOutput(reply, jsonSchema(JSON.parse(schema)), { finishReason })
      outcomes.push(result.reason ?? (result.fixes.length > 0 ? 'mended' : 'valid'))
      await pick(page, name)
      if (result.success) assert.deepEqual(await json(page, 'Value'), result.data)
      else assert.equal(await block(page, 'Repair message').textContent(), repairPrompt(result))
      for (const [index, { kind, span }] of (result.fixes ?? []).entries()) {
        assert.equal(await block(page, 'Marked reply').textContent(), reply)
        const row = page.locator('button.row').nth(index)
        await row.focus()
        assert.equal(await row.locator('span').last().textContent(), FIX_MEANINGS[kind])
        assert.equal(await row.locator('.kind').textContent(), kind)
        const lit = await page.locator('mark.lit').allTextContents()
        assert.ok(lit.length > 0)
        assert.equal(lit.join(''), reply.slice(...span))
      }
    }
    const refusals = ['invalid', 'ambiguous', 'truncated']
    assert.deepEqual(outcomes, ['mended', 'valid', 'mended', 'mended', ...refusals])
  })

  test('pasted text stays text in every view', async (t) => {
    const page = await open(t)
    const markup = '<img src=x class=pasted></pre><b class=pasted>😀'
    const description = '</pre><i class=pasted>A tag'
    const properties = { [markup]: { type: 'string', minLength: 1, description } }
    await page.fill('#schema', JSON.stringify({ type: 'object', properties }))
    const reply = `${markup}\n{"${markup}": '${markup}'}`
    await page.fill('#reply', reply)
    await verdict(page, 'Valid after 1 fix')
    assert.equal(await block(page, 'Marked reply').textContent(), reply)
    assert.deepEqual(await json(page, 'Value'), { [markup]: markup })
    await show(page, 'Providers')
    assert.ok(markup in (await json(page, 'Schema as sent')).properties)
    await show(page, 'Stream')
    await page.locator('#position').press('End')
    assert.deepEqual(await json(page, 'Snapshot'), { [markup]: markup })
    assert.equal(await page.locator('.pasted').count(), 0)
  })

  test('says what is wrong with a bad schema, and recovers', async (t) => {
    const page = await open(t)
    for (const [schema, hasText] of [
      ['{"type": ', 'This is not JSON'],
      ['\n\n{\n"type" 1}', 'line 4 column 8'],
      ['{"type": "text"}', 'type'],
    ]) {
      await page.fill('#schema', schema)
      await page.locator('#schema-advice').filter({ hasText }).waitFor()
      await verdict(page, 'Bad schema')
    }
    await page.fill('#schema', '{"type": "object"}')
    await verdict(page, 'Valid after')
    assert.equal(await page.locator('#schema-advice').isVisible(), false)
  })

  test('follows the mend option', async (t) => {
    const page = await open(t)
    await page.getByLabel('none').check()
    await verdict(page, 'Refused: invalid')
  })

  test('shows the schema as each provider gets it', async (t) => {
    const page = await open(t)
    await show(page, 'Providers')
    assert.ok(await page.getByLabel('auto').isChecked())
    await page.getByLabel('strict').check()
    assert.equal((await json(page, 'Schema as sent')).required.length, 5)
    await page.getByLabel('Anthropic').check()
    assert.equal((await json(page, 'Schema as sent')).required.length, 3)
    const unenforced = page.getByRole('region', { name: 'Left to your validator' })
    assert.match(await unenforced.textContent(), /maximum#\/properties\/severity/)
    await page.getByLabel('prompt').check()
    assert.match(await block(page, 'Instructions').textContent(), /needsReply/)
  })

  test('replays a reply as a stream, forwards and back', async (t) => {
    const page = await open(t)
    await pick(page, 'After reasoning')
    const value = await json(page, 'Value')
    await show(page, 'Stream')
    for (const vendor of ['Northwind Pa', 'North']) {
      await page.fill('#position', String(EXAMPLES[1].reply.indexOf(vendor) + vendor.length))
      assert.deepEqual(await json(page, 'Snapshot'), { vendor })
    }
    await pick(page, 'Play')
    await page.locator('#replay .notice').waitFor()
    assert.deepEqual(await json(page, 'Snapshot'), value)
  })

  test('the tabs follow the arrow keys', async (t) => {
    const page = await open(t)
    await page.getByRole('tab', { name: 'Result' }).focus()
    for (const [key, id] of [
      ['ArrowLeft', 'stream'],
      ['ArrowRight', 'result'],
      ['ArrowRight', 'providers'],
    ]) {
      await page.keyboard.press(key)
      assert.equal(await page.getByRole('tabpanel').getAttribute('id'), id)
    }
  })

  test('on a phone, the verdict is on the first screen and leads to the result', async (t) => {
    const page = await open(t, { width: 375, height: 600 })
    const isOnScreen = async (locator) => {
      const { y, height } = await locator.boundingBox()
      return y >= 0 && y + height <= 600
    }
    const tab = page.getByRole('tab', { name: 'Result' })
    assert.ok(await isOnScreen(page.getByRole('status')))
    assert.ok(!(await isOnScreen(tab)))
    await pick(page, 'Show details')
    assert.ok(await isOnScreen(tab))
  })

  test('fits a narrow screen', async (t) => {
    const page = await open(t, { width: 340, height: 700 })
    for (const name of ['Result', 'Providers', 'Stream']) {
      await show(page, name)
      const overflowing = await page.$$eval('html, .card, .panel', (boxes) =>
        boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className),
      )
      assert.deepEqual(overflowing, [], name)
    }
  })
})
