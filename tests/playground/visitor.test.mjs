// The playground with what visitors bring: long replies, other kinds of schema, and Back.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { EXAMPLES } from '../../playground/examples.js'
import { describeInChromium } from '../support/chromium.mjs'
import { block, json, pick, playgroundOpener, show, verdict } from './page.mjs'

const TICKET = JSON.parse(EXAMPLES[0].schema)
const ticket = (summary) => `{"category": "bug", "severity": "2", "summary": "${summary}"}`
const HUGE = ticket(`${'日本語の🍜'.repeat(170_000)}おわり`)

/** The characters that the browser has been given to lay out. */
const drawn = (page) =>
  page.evaluate(() => {
    const inEditors = [...document.querySelectorAll('textarea')].map(({ value }) => value)
    return [document.body.textContent, ...inEditors].join('').length
  })

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText())

async function paste(page, selector, text, moveBy = 'ControlOrMeta+a') {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text)
  await page.press(selector, moveBy)
  await page.press(selector, 'ControlOrMeta+v')
}

describeInChromium("the playground with a visitor's own text", (newPage) => {
  const open = playgroundOpener(newPage)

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

  test('a long reply can be edited, and it and its value can be copied whole', async (t) => {
    const page = await open(t)
    for (const summary of ['語🍜'.repeat(8000), 'word '.repeat(30_000)]) {
      const reply = ticket(summary)
      await paste(page, '#reply', reply.slice(1))
      await verdict(page, 'Refused')
      await paste(page, '#reply', '{', 'ControlOrMeta+Home')
      await verdict(page, 'Valid after 1 fix')
      await page.getByRole('button', { name: /^Copy all/ }).click()
      await page.getByText('Copied').waitFor()
      assert.equal(JSON.parse(await clipboard(page)).summary, summary)

      if (await page.isVisible('#reply-held')) {
        // Typing in the note that stands for the hidden text must not lose that text.
        await page.$eval('#reply', (area) => {
          const at = area.value.indexOf('not shown')
          area.setSelectionRange(at, at)
        })
        await page.press('#reply', 'Backspace')
      } else assert.equal(await page.inputValue('#reply'), reply)
      await page.press('#reply', 'ControlOrMeta+a')
      await page.press('#reply', 'ControlOrMeta+c')
      assert.equal(await clipboard(page), reply)
    }
  })

  test("an example loses none of the visitor's texts, and Ctrl+Z mixes none", async (t) => {
    const page = await open(t)
    for (const [index, summary] of ['First', 'Second'].entries()) {
      await paste(page, '#reply', ticket(summary))
      await pick(page, EXAMPLES[index + 1].name)
      await page.press('#reply', 'ControlOrMeta+z')
      assert.equal(await page.inputValue('#reply'), EXAMPLES[index + 1].reply)
    }
    await page.reload()
    await pick(page, 'Your text')
    assert.equal((await json(page, 'Value')).summary, 'First')
    await page.fill('#reply', ticket('Edited'))
    await pick(page, 'Your text 2')
    assert.equal(await page.inputValue('#reply'), ticket('Second'))
    assert.equal(await page.inputValue('#schema'), EXAMPLES[1].schema)
    await pick(page, 'Your text')
    assert.equal(await page.inputValue('#reply'), ticket('Edited'))
    assert.equal(await page.getByRole('button', { name: 'Your text' }).count(), 2)
  })

  test('an exception replaces the last verdict, and the next edit recovers', async (t) => {
    const page = await open(t)
    const original = await page.evaluateHandle(() => TextEncoder.prototype.encodeInto)
    await page.evaluate(() => {
      TextEncoder.prototype.encodeInto = () => {
        throw new Error('Out of memory')
      }
    })
    await page.fill('#reply', ticket('Größe'))
    await verdict(page, 'Failed')
    assert.match(await page.locator('#result').textContent(), /^The page could not.*core failed/)
    await original.evaluate(
      (encodeInto) => Object.assign(TextEncoder.prototype, { encodeInto }) && 0,
    )
    await page.fill('#reply', ticket('Again'))
    await verdict(page, 'Valid after 1 fix')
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

  test("a huge paste over the visitor's text leaves that text on the shelf", async (t) => {
    const page = await open(t)
    await page.fill('#reply', '{"mine": 1}')
    await paste(page, '#reply', HUGE)
    await page.locator('#reply-held').waitFor()
    await pick(page, 'Your text')
    assert.equal(await page.inputValue('#reply'), '{"mine": 1}')
  })

  test('a schema that checks nothing or has a misspelt keyword gets no green verdict', async (t) => {
    const page = await open(t)
    await page.fill('#reply', '{"name": 7}')
    const idle = ['', 'true', '{"name": "string"}', '{"properties": {"name": {"is": "string"}}}']
    for (const schema of idle) {
      await page.fill('#schema', '{"properties": {"name": {"type": "integer"}}}')
      await verdict(page, 'Valid as written')
      await page.fill('#schema', schema)
      await verdict(page, 'not checked')
      assert.match(await page.locator('#schema-advice').innerText(), /checks nothing/)
      assert.equal(await page.locator('[data-tone=valid]').count(), 0)
    }
    for (const [schema, hasText] of [
      [{ type: 'object', propertes: {} }, 'Did you mean "properties"?'],
      [{ type: 'object', requierd: ['age'] }, 'Did you mean "required"?'],
      [{ properties: { to: { format: 'emial' } } }, 'Did you mean "email"?'],
      [{ anyOf: [{ type: 'object', min: 1 }] }, '"min" at #/anyOf/0 is no keyword'],
    ]) {
      await page.fill('#schema', JSON.stringify(schema))
      await page.locator('#schema-advice').filter({ hasText }).waitFor()
      assert.equal(await page.locator('[data-tone=valid]').count(), 0)
    }
    await verdict(page, 'checked only in part')
    const data = { requierd: 1 }
    const sound = { type: 'object', properties: { propertes: { const: data } }, 'x-note': data }
    await page.fill('#schema', JSON.stringify(sound))
    await verdict(page, 'Valid as written')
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
    for (const [reply, expected] of [
      [`<think>Hm. ${answer('A')}`, '<think> is never closed'],
      [`<think>${answer('A')}</think>`, 'No JSON follows </think>'],
      ['<p>Sorry.', 'The reply holds no JSON'],
    ]) {
      await page.fill('#reply', reply)
      await page.locator('#result .notice').filter({ hasText: expected }).waitFor()
    }
    await page.fill('#reply', answer('C'))
    await page.getByRole('note').waitFor({ state: 'detached' })
  })
})
