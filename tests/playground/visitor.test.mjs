// The playground with what visitors bring: long replies, other kinds of schema, and Back.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { EXAMPLES } from '../../playground/examples.js'
import { describeInChromium } from '../support/chromium.mjs'
import { block, json, openPlayground, pick, show, verdict } from './page.mjs'

const TICKET = JSON.parse(EXAMPLES[0].schema)
const ticket = (summary) => `{"category": "bug", "severity": "2", "summary": "${summary}"}`
const HUGE = ticket(`${'日本語の🍜'.repeat(170_000)}おわり`)

/** The characters that the browser has been given to lay out. */
const drawn = (page) =>
  page.evaluate(() => {
    const inEditors = [...document.querySelectorAll('textarea')].map(({ value }) => value)
    return [document.body.textContent, ...inEditors].join('').length
  })

async function paste(page, selector, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text)
  await page.press(selector, 'ControlOrMeta+a')
  await page.press(selector, 'ControlOrMeta+v')
}

describeInChromium("the playground with a visitor's own text", (newPage) => {
  const permissions = ['clipboard-read', 'clipboard-write']
  const open = async (t) => openPlayground(t, await newPage({ permissions }))

  test('a line of a million characters is read whole and drawn in part', async (t) => {
    const page = await open(t)
    await paste(page, '#reply', HUGE)
    await verdict(page, 'Valid after 1 fix')
    assert.match(await page.locator('#reply-held').textContent(), /1,020,054 characters/)
    assert.match(await block(page, 'Value').textContent(), /characters not shown.*おわり"\n}$/s)
    assert.ok((await drawn(page)) < 50_000)

    await paste(page, '#reply', HUGE.replace('"2"', `"${'語'.repeat(500_000)}"`))
    await verdict(page, 'Refused: invalid')
    assert.ok((await drawn(page)) < 50_000)

    await pick(page, 'Clear')
    await page.keyboard.insertText(ticket('Short'))
    await verdict(page, 'Valid after 1 fix')
    assert.equal((await json(page, 'Value')).summary, 'Short')
  })

  test('a long reply of many fixes is drawn in part too', async (t) => {
    const page = await open(t)
    await page.fill('#schema', '{"type": "array"}')
    await paste(page, '#reply', `[${`'${'語🍜'.repeat(1000)}',`.repeat(300)}1]`)
    await verdict(page, 'Valid after 300 fixes')
    assert.ok((await drawn(page)) < 70_000)
  })

  test('each tick of a long replay draws only a little', async (t) => {
    const page = await open(t)
    await page.locator('#reply').selectText()
    await page.keyboard.insertText(HUGE)
    await show(page, 'Stream')
    await verdict(page, 'Valid after 1 fix')
    await page.fill('#position', String(HUGE.length - 100_000))
    await page.$eval('#replay', (replay) => {
      window.ticks = []
      const record = () => window.ticks.push(replay.textContent.length)
      new MutationObserver(record).observe(replay, { childList: true })
    })
    await pick(page, 'Play')
    await page.locator('#replay .notice').waitFor()
    const ticks = await page.evaluate(() => window.ticks.slice(0, -1))
    assert.ok(ticks.length > 10 && Math.max(...ticks) < 7000, String(ticks))
    assert.match(await block(page, 'Snapshot').textContent(), /おわり"\n}$/)
  })

  const ways = {
    Reload: (page) => page.reload(),
    Back: (page) => page.goto('about:blank').then(() => page.goBack()),
  }
  for (const [way, leaveAndReturn] of Object.entries(ways)) {
    test(`after ${way}, the visitor's work stands beside its own verdict`, async (t) => {
      const page = await open(t)
      await page.getByLabel('syntax').check()
      await show(page, 'Providers')
      await page.fill('#reply', ticket('Mine'))
      await leaveAndReturn(page)
      assert.equal(await page.inputValue('#reply'), ticket('Mine'))
      assert.equal(await page.getByRole('status').textContent(), 'Refused: invalid')
      assert.ok(await page.getByLabel('syntax').isChecked())
      assert.equal(await page.getByRole('tabpanel').getAttribute('id'), 'providers')
      assert.equal(await page.getByRole('button', { pressed: true }).count(), 0)
    })
  }

  test('a reply too large to keep brings back no older one, and no other verdict', async (t) => {
    const page = await open(t)
    await page.fill('#reply', ticket('Older'))
    await verdict(page, 'Valid after 1 fix')
    await paste(page, '#reply', 'x'.repeat(6_000_000))
    await verdict(page, 'no-json')
    await page.reload()
    assert.equal(await page.inputValue('#reply'), EXAMPLES[0].reply)
    await verdict(page, 'Valid after 7 fixes')
  })

  test('a schema that checks nothing gets no green verdict', async (t) => {
    const page = await open(t)
    await page.fill('#reply', '{"name": 7}')
    const idle = ['', 'true', '{"name": "string"}', '{"properties": {"name": {"typ": "string"}}}']
    for (const schema of idle) {
      await page.fill('#schema', '{"properties": {"name": {"type": "integer"}}}')
      await verdict(page, 'Valid as written')
      await page.fill('#schema', schema)
      await verdict(page, 'not checked')
      assert.match(await page.locator('#schema-advice').innerText(), /checks nothing/)
      assert.equal(await page.locator('[data-tone=valid]').count(), 0)
    }
  })

  test("a schema in a provider's envelope is found, and can be taken out", async (t) => {
    const page = await open(t)
    const format = { name: 'ticket', strict: true, schema: TICKET }
    for (const [path, envelope] of Object.entries({
      schema: format,
      'json_schema.schema': { type: 'json_schema', json_schema: format },
      'function.parameters': { type: 'function', function: { name: 'file', parameters: TICKET } },
      input_schema: { name: 'file', input_schema: TICKET },
    })) {
      await page.fill('#schema', JSON.stringify(envelope))
      await page.getByText(`under "${path}"`).waitFor()
      assert.doesNotMatch(await page.getByRole('status').textContent(), /Valid/)
      await pick(page, 'Use that schema')
      assert.deepEqual(JSON.parse(await page.inputValue('#schema')), TICKET)
      await verdict(page, 'Valid after 7 fixes')
    }
  })

  test('Zod code is answered with the call that converts it', async (t) => {
    const page = await open(t)
    await page.fill('#schema', 'const Ticket = z.object({\n  summary: z.string(),\n})')
    await page.getByText(/Zod code.*z\.toJSONSchema/).waitFor()
  })

  test('says what was passed over, and why an example is refused', async (t) => {
    const page = await open(t)
    const note = (hasText) => page.getByRole('note').filter({ hasText }).waitFor()
    await pick(page, 'Unclear number')
    await note(/"1,234".*comma/)
    await pick(page, 'After reasoning')
    await note('reasoning up to </think> was skipped')

    const answer = (vendor) => JSON.stringify({ vendor, lines: [] })
    for (const [reply, expected] of [
      [`<p>Here:</p>${answer('A')}`, 'text around the JSON'],
      [`[THINK]Hm.[/THINK]${answer('B').replace('[]', '[],')}`, 'up to [/THINK]'],
      [`Here: ${answer('</think>')}`, 'text around the JSON'],
    ]) {
      await page.fill('#reply', reply)
      await note(expected)
    }
    await page.fill('#reply', answer('C'))
    await page.getByRole('note').waitFor({ state: 'detached' })
  })
})
