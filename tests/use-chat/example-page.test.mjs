// examples/chat in Chromium, with the real useChat of each major of the AI SDK.
import assert from 'node:assert/strict'
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { bundlePage } from '../../examples/chat/server.mjs'
import { inProject } from '../../scripts/lib/paths.mjs'
import { describeInChromium } from '../support/chromium.mjs'
import { temporaryFolder } from '../support/tarball.mjs'

const PACKAGES = { 6: inProject('tests/use-chat'), 7: inProject('examples/chat') }
const requireIn = (folder) => createRequire(join(folder, 'package.json'))

const ASK = 'A mug in order 1042 arrived cracked. Can I have a refund?'
const UP_TO_REFUND = [
  ASK,
  'Let me look up order 1042.',
  'Looked up order 1042',
  'I am sorry about the mug. I will pass you to billing.',
  'Billing joined the chat',
  'Billing here. I can refund the mug, and you need not send it back.',
]
const DONE = 'Done: $18.00 is on its way back to your card. It takes three to five days to show.'

describeInChromium('the chat example', (newPage) => {
  const database = join(temporaryFolder(), 'chat.db')
  let child
  let url

  async function start() {
    child = fork(inProject('tests/use-chat/server.mjs'), [database, url ? new URL(url).port : '0'])
    const exited = once(child, 'exit').then(() => [undefined])
    url = (await Promise.race([once(child, 'message'), exited]))[0]
    assert.ok(url, 'the server did not start')
  }
  async function restart() {
    child.kill('SIGKILL')
    await once(child, 'exit')
    await start()
  }
  const holdAt = (word) => child.send(word) && once(child, 'message')
  before(start)
  after(() => child.kill())

  for (const [major, folder] of Object.entries(PACKAGES)) {
    describe(`on ai ${major}`, () => {
      let script
      before(async () => {
        assert.match(requireIn(folder)('ai/package.json').version, new RegExp(`^${major}\\.`))
        script = await bundlePage(folder)
        assert.ok(script.includes(requireIn(folder)('ai/package.json').version))
      })

      async function visit(t) {
        const page = await newPage({ reducedMotion: 'reduce' })
        const errors = []
        page.on('pageerror', (error) => errors.push(error))
        t.after(() => page.close())
        await page.route('**/main.js', (route) =>
          route.fulfill({ body: script, contentType: 'text/javascript' }),
        )
        await page.goto(url)
        const box = page.getByRole('textbox')
        const sees = (text) => page.getByText(text).waitFor()
        const isIdle = () =>
          page.locator('[role=log][aria-busy=false]').waitFor({ state: 'attached' })

        async function assertShows(lines) {
          await page.getByRole('log').getByText(lines.at(-1)).last().waitFor()
          await isIdle()
          assert.deepEqual(
            await page.locator('article > :not(.refund), .badge').allTextContents(),
            lines,
          )
          assert.deepEqual(errors, [])
        }
        /** Checks the page, the page after a reload, and the refunds in the database. */
        async function assertEnds(lines, payments) {
          await assertShows(lines)
          await page.reload()
          await assertShows(lines)
          const [{ value: customer }] = await page.context().cookies()
          const db = new (requireIn(PACKAGES[7])('libsql'))(database)
          const paid = db.prepare('SELECT cents FROM refunds WHERE customer = ?').all(customer)
          db.close()
          assert.deepEqual(
            paid.map(({ cents }) => cents),
            payments,
          )
        }
        async function say(text) {
          await isIdle()
          await box.fill(text)
          await box.press('Enter')
        }
        const button = (name) => page.getByRole('button', { name, exact: true })
        return { page, box, sees, say, button, assertShows, assertEnds }
      }

      test('a refund is paid once through double clicks, and reloads in mid-stream and while it waits', async (t) => {
        const { page, box, sees, button, assertShows, assertEnds } = await visit(t)
        await holdAt('look')
        await box.fill(ASK)
        await button('Send').dblclick()
        await sees('Let me')
        await page.reload()
        await sees('Let me')
        await holdAt('three')
        await assertShows([...UP_TO_REFUND, 'Needs your approval'])
        await page.reload()
        await assertShows([...UP_TO_REFUND, 'Needs your approval'])

        await button('Approve').dblclick()
        await sees('It takes')
        await page.reload()
        await sees('It takes')
        await holdAt('')
        await assertEnds([...UP_TO_REFUND, 'Paid', DONE], [1800])
      })

      test('a refund is paid once through restarts in mid-stream, while it waits and after it is paid', async (t) => {
        const { box, sees, say, button, assertShows, assertEnds } = await visit(t)
        await holdAt('look')
        await say(ASK)
        await sees('Let me')
        await restart()
        await sees('back in the box')
        assert.equal(await box.inputValue(), ASK)
        await say(ASK)
        await assertShows([...UP_TO_REFUND, 'Needs your approval'])

        await restart()
        await holdAt('three')
        await button('Approve').press('Enter')
        await sees('It takes')
        await restart()
        await sees('The reply was cut off')
        await say('Refund my mug')
        const again = [
          'Refund my mug',
          ...UP_TO_REFUND.slice(1, 3),
          'Order 1042 has had a refund already.',
        ]
        await assertEnds([...UP_TO_REFUND, 'Paid', ...again], [1800])
      })

      test('a stale tab that declines a paid refund is told so', async (t) => {
        const { page, sees, say, button } = await visit(t)
        await say('My teapot arrived broken, of orders 1042 1057 1042 1057')
        await sees('I can refund the teapot')
        await button('Approve').waitFor()
        const [, { parts }] = await (await page.request.get(`${url}/api/chat`)).json()
        const approval = { ...parts.at(-1).approval, approved: true }
        const message = { role: 'assistant', parts: [{ state: 'approval-responded', approval }] }
        await page.request.post(`${url}/api/chat`, { data: { message } })
        await button('Decline').click()
        await sees('decided in another tab')
        await sees('$48.00 is on its way')
      })

      test('a card number is not kept, a stopped message is, and a declined refund is not paid', async (t) => {
        const { sees, say, button, assertEnds } = await visit(t)
        await say('My card is 4242 4242 4242 4242')
        await sees('Please do not send card numbers.')
        await holdAt('script,')
        await say('Hello')
        await sees('I am a')
        await button('Stop').click()
        await sees('Stopped.')
        await holdAt('')
        await say(ASK)
        await button('Decline').click()
        await assertEnds(
          [
            'Hello',
            ...UP_TO_REFUND,
            'Declined',
            'No refund was made. Is there anything else that I can do?',
          ],
          [],
        )
      })
    })
  }
})
