// The main path through each of our pages. Their other tests run in Chromium.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { parseStructuredOutput, repairPrompt } from 'trueshape'
import { readReview } from 'trueshape/extract'
import { jsonSchema } from 'trueshape/json-schema'
import { scriptedModel } from '../../examples/streaming/scripted-model.mjs'
import { serveExample } from '../../examples/streaming/server.mjs'
import { EXAMPLES } from '../../playground/examples.js'
import { inProject } from '../../scripts/lib/paths.mjs'
import { startServer } from '../../scripts/lib/server.mjs'
import { chosenLine, isSeen, opener, press, valueAt } from '../extract/open-page.mjs'
import { block, json, pick, playgroundOpener, show } from '../playground/page.mjs'
import { temporaryFolder } from '../support/tarball.mjs'
import { describeInFirefox, savedFile } from './firefox.mjs'

describeInFirefox('our pages in Firefox', (newPage) => {
  // Its options ask for the clipboard, and Firefox has no such permission.
  const openPlayground = playgroundOpener(() => newPage())
  const openEvidence = opener(newPage)

  /** Opens the page of an example's server. An uncaught error fails the test. */
  async function openExample(t, { url, close }) {
    const page = await newPage()
    const errors = []
    page.on('pageerror', (error) => errors.push(error))
    t.after(async () => {
      await page.close()
      await close()
      assert.deepEqual(errors, [])
    })
    await page.goto(url)
    return page
  }

  test('the playground shows for each example what the package returns in Node', async (t) => {
    const page = await openPlayground(t)
    for (const { name, reply, schema, cut } of EXAMPLES) {
      const finishReason = cut ? 'length' : 'stop'
      const result = parseStructuredOutput(reply, jsonSchema(JSON.parse(schema)), { finishReason })
      await pick(page, name)
      if (result.success) assert.deepEqual(await json(page, 'Value'), result.data)
      else assert.equal(await block(page, 'Repair message').textContent(), repairPrompt(result))
    }
  })

  test("the playground shows a provider's schema, and plays a reply as a stream", async (t) => {
    const page = await openPlayground(t)
    const value = await json(page, 'Value')
    await show(page, 'Providers')
    await page.getByLabel('strict').check()
    assert.equal((await json(page, 'Schema as sent')).additionalProperties, false)
    await show(page, 'Stream')
    await pick(page, 'Play')
    await page.locator('#replay .notice').waitFor()
    assert.deepEqual(await json(page, 'Snapshot'), value)
  })

  test('the evidence page finds one of thousands of values, and shows its place', async (t) => {
    const rows = Array.from({ length: 2000 }, (_, at) => ({ code: `K${at}`, sum: 5000.25 + at }))
    const source = rows.map(({ code, sum }) => `${code}   ${sum}`).join('\n')
    const page = await openEvidence(t, { source, output: { rows }, doubts: [] })
    await page.fill('#search', 'rows[1234]')
    await valueAt(page, 'rows[1234].sum').click()
    const mark = page.locator('#source mark.current')
    assert.equal(await mark.textContent(), '6234.25')
    assert.ok((await isSeen(mark)) && (await isSeen(chosenLine(page))))
  })

  test('on the evidence page a value is corrected, and the answer is signed off and saved', async (t) => {
    const source = 'Al   10.50\nBo   20.00'
    const rowsWith = (sum) => [
      { name: 'Al', sum: 10.5 },
      { name: 'Bo', sum },
    ]
    const answer = { source, output: { rows: rowsWith(2) }, doubts: [], title: 'March.pdf' }
    const page = await openEvidence(t, answer)
    await press(page, 'n', 'e', '2', '0', 'Enter')
    await page.click('#sign-off')
    await page.click('#confirm-signing')
    const file = await savedFile('March.corrected.json')
    const { output, signedOff } = readReview(JSON.parse(file), source)
    assert.deepEqual({ output, signedOff }, { output: { rows: rowsWith(20) }, signedOff: true })
  })

  test('the streaming example fills in an invoice, and totals it', async (t) => {
    const page = await openExample(t, await serveExample(scriptedModel))
    await page.getByRole('button', { name: 'Write invoice' }).click()
    await page.getByText('Total 229.50', { exact: true }).waitFor()
    assert.equal(await page.getByText('Tray of eggs', { exact: true }).count(), 1)
  })

  test('the chat example pays a refund that is approved after a reload', async (t) => {
    const unset = { TRUESHAPE_BASE_URL: '', TRUESHAPE_MODEL: '' }
    const env = { ...unset, CHAT_DATABASE: join(temporaryFolder(), 'chat.db') }
    const launch = (port) => ({
      command: process.execPath,
      args: [inProject('examples/chat/main.mjs')],
      env: { ...env, PORT: String(port) },
    })
    const { url, stop } = await startServer(launch, { ready: '/' })
    const page = await openExample(t, { url, close: stop })
    await page.locator('[role=log][aria-busy=false]').waitFor({ state: 'attached' })
    // React does not notice what Playwright's `fill` does in Firefox.
    await page.getByRole('textbox').pressSequentially('Refund 1042')
    await page.getByRole('textbox').press('Enter')
    await page.getByText('Needs your approval').waitFor()
    await page.reload()
    await page.getByRole('button', { name: 'Approve', exact: true }).click()
    await page.getByText('Done: $18.00 is on its way back to your card.').waitFor()
  })
})
