import assert from 'node:assert/strict'
import { test } from 'node:test'
import { evidencePage, findEvidence } from 'trueshape/extract'
import { describeInChromium } from '../support/chromium.mjs'

const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true }

/** 2,000 rows in 200 KB. The sum of row 1,500 is not in the source. */
function ledger() {
  const rows = Array.from({ length: 2000 }, (_, at) => ({ code: `K${at}`, sum: 5000.25 + at }))
  const line = ({ code, sum }) => `${code.padEnd(90)}${sum.toLocaleString('en')}`
  const source = rows.map(line).join('\n')
  rows[1500].sum = 1.23
  return { source, output: { rows } }
}

test('evidence that is of another source, or is no evidence, is refused', () => {
  const evidence = findEvidence('b', 'a b')
  assert.throws(() => evidencePage({ source: 'a', output: 'b', evidence }), /points outside/)
  assert.throws(() => evidencePage({ source: 'a', output: 'b' }), /the list that `findEvidence`/)
})

describeInChromium('the evidence page', (newPage) => {
  async function open(t, { source, output, ...rest }, device) {
    const page = await newPage({ offline: true, ...device })
    const surprises = []
    page.on('pageerror', (error) => surprises.push(error))
    page.on('request', (request) => surprises.push(request.url()))
    page.on('console', (message) => surprises.push(message.text()))
    t.after(async () => {
      await page.close()
      assert.deepEqual(surprises, [])
    })
    await page.setContent(
      evidencePage({ source, output, evidence: findEvidence(output, source), ...rest }),
    )
    return page
  }

  const chosenText = async (page) => (await page.locator('mark.current').allTextContents()).join('')

  /** Whether an element is what a person sees at its own middle. */
  const isSeen = (locator) =>
    locator.evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect()
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2))
    })

  for (const [name, device] of Object.entries({ 'a desktop': {}, 'a phone': PHONE })) {
    test(`on ${name}, choosing one of thousands of values shows its place beside it`, async (t) => {
      const page = await open(t, ledger(), device)
      const value = page.locator('button.value').nth(2469)
      await value.click()
      assert.equal(await chosenText(page), '6,234.25')
      assert.ok((await isSeen(page.locator('mark.current'))) && (await isSeen(value)))
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth))

      await page.locator('#next-missing').click()
      const missing = page.locator('button.none[aria-current]')
      assert.equal(await missing.textContent(), 'sum 1.23 no place')
      assert.ok((await isSeen(missing)) && (await isSeen(page.locator('mark.sibling'))))
    })
  }

  test('the keyboard reaches each value, each place and each value with no place', async (t) => {
    const page = await open(t, {
      source: ['Al\n1\n2\n3\n9.00', 'x 9'],
      output: { a: 'Al', b: 9, c: 'Zed' },
    })
    const focused = () => page.evaluate(() => document.activeElement.textContent)
    for (let tabs = 0; tabs < 9 && (await focused()) !== 'a Al'; tabs++)
      await page.keyboard.press('Tab')
    const seen = []
    for (const key of ['Enter', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'n', 'Home']) {
      await page.keyboard.press(key)
      seen.push(await chosenText(page))
    }
    assert.deepEqual(seen, ['Al', '9.00', '9', '9.00', '', 'Al'])
  })

  test('a place leads back to its values, overlapping ones too', async (t) => {
    const page = await open(t, {
      source: 'New York City',
      output: { a: 'New York', b: 'York City' },
    })
    await page.locator('mark', { hasText: 'York' }).click()
    assert.equal(await chosenText(page), 'New York')
    await page.locator('mark', { hasText: 'York' }).click()
    assert.equal(await chosenText(page), 'York City')
  })

  test('the filters keep the records that match, or the values with no place', async (t) => {
    const page = await open(t, {
      source: 'Al 1\nBo 2',
      output: [
        { a: 'Al', n: 7 },
        { a: 'Bo', n: 2 },
      ],
    })
    const shown = () => page.locator('.value:visible bdi').allTextContents()
    await page.locator('#search').fill('bo')
    assert.deepEqual(await shown(), ['Bo', '2'])
    await page.locator('#search').fill('')
    await page.locator('#only-missing').check()
    assert.deepEqual(await shown(), ['7'])
  })

  test('the source, the values, their keys and the title stay text', async (t) => {
    const markup = `</div></script><img src=x onerror="document.title=1"><!-- &amp; '$&`
    const source = `\n${markup}\r\n😀 end`
    const page = await open(t, {
      source,
      output: { [markup]: { [markup]: markup, last: 'end' } },
      title: markup,
    })
    assert.equal(await page.locator('#source').textContent(), source)
    assert.deepEqual(await page.locator('bdi').allTextContents(), [markup, 'end'])
    assert.equal(await page.title(), markup)
    assert.equal(await page.locator('img').count(), 0)
    await page.locator('button.value').last().click()
    assert.equal(await chosenText(page), 'end')
  })
})
