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

test('doubts that are of another source, or are no doubts, are refused', () => {
  const page = (doubts) => () => evidencePage({ source: 'a', output: null, evidence: [], doubts })
  assert.throws(page([{ kind: 'cut', message: '', spans: [[0, 2]] }]), /points outside/)
  assert.throws(page([{ kind: '<b>', message: '', spans: [] }]), /`doubts` must be/)
  assert.throws(page({}), /`doubts` must be/)
})

test('"all placed" is not said of an answer with a doubt, or with an empty list', () => {
  const saysAllPlaced = (output, source, doubts) =>
    evidencePage({ source, output, evidence: findEvidence(output, source), doubts }).includes(
      'all placed',
    )
  const failed = { kind: 'failed-check', message: 'The sum is wrong.', spans: [] }
  assert.equal(saysAllPlaced({ rows: [{ name: 'Al', tags: [] }] }, 'Al', []), true)
  assert.equal(saysAllPlaced({ name: 'Al' }, 'Al', [failed]), false)
  assert.equal(saysAllPlaced({ name: 'Al' }, ['Al', '']), false)
  assert.equal(saysAllPlaced({ name: 'Al', rows: [] }, 'Al', []), false)
  assert.equal(saysAllPlaced([], 'Al', []), false)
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

  for (const [name, device] of Object.entries({ 'a desktop': {}, 'a phone': PHONE })) {
    test(`on ${name}, each doubt gives its reason, and leads to its lines and its value`, async (t) => {
      const { source, output } = ledger()
      const spanOf = (text) => [source.indexOf(text), source.indexOf(text) + text.length]
      const doubts = [
        {
          kind: 'skipped',
          path: ['rows'],
          message: 'No record.',
          spans: ['K700', 'K900'].map(spanOf),
        },
        { kind: 'disputed', path: ['rows', 1800, 'sum'], message: 'Two.', spans: [], value: 7 },
      ]
      const page = await open(t, { source, output, doubts }, device)
      assert.deepEqual(await page.locator('.doubt').allTextContents(), [
        'May be missing rows 2 places No record.',
        'Read in two ways rows › #1801 › sum Two. The other reading: 7',
      ])
      const seen = []
      for (const control of ['#next-doubt', '#next-place', '#next-doubt']) {
        await page.locator(control).click()
        assert.ok(await isSeen(page.locator('mark.current')))
        seen.push(await chosenText(page))
      }
      assert.deepEqual(seen, ['K700', 'K900', '6,800.25'])
      assert.equal(await page.locator('.doubted').textContent(), 'sum 6800.25 doubt')
      assert.ok(await isSeen(page.locator('.doubted')))
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth))
    })
  }

  test('D leads to a page with no text, and a doubted line leads back to its doubt', async (t) => {
    const doubts = [
      { kind: 'empty-page', message: 'No text.', spans: [[0, 0, 1]] },
      { kind: 'skipped', message: 'No record.', spans: [[0, 4, 2]] },
    ]
    const source = [`Al${'\n.'.repeat(300)}`, '', 'Bo 2']
    const page = await open(t, { source, output: ['Al'], doubts })
    await page.keyboard.press('d')
    assert.equal(await page.locator('#status').textContent(), 'Page 2')
    assert.ok(await isSeen(page.locator('#source h3').nth(1)))
    await page.locator('mark[data-doubt]').click()
    assert.match(await page.locator('[aria-current]').textContent(), /No record/)
  })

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

  test('the source, the values, their keys, the doubts and the title stay text', async (t) => {
    const markup = `</div></script><img src=x onerror="document.title=1"><!-- &amp; '$&`
    const source = `\n${markup}\r\n😀 end`
    const page = await open(t, {
      source,
      output: { [markup]: { [markup]: markup, last: 'end' } },
      doubts: [{ kind: 'disputed', path: [markup, 0], message: markup, spans: [], value: markup }],
      title: markup,
    })
    assert.equal(await page.locator('#source').textContent(), source)
    assert.deepEqual(await page.locator('bdi').allTextContents(), [markup, 'end'])
    assert.equal(await page.title(), markup)
    assert.ok((await page.locator('.reason').textContent()).startsWith(markup))
    assert.equal(await page.locator('img').count(), 0)
    await page.locator('button.value').last().click()
    assert.equal(await chosenText(page), 'end')
  })
})
