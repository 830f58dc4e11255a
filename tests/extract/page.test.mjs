import assert from 'node:assert/strict'
import { test } from 'node:test'
import { evidencePage, findEvidence } from 'trueshape/extract'
import { readPdf } from 'trueshape/pdf'
import { describeInChromium } from '../support/chromium.mjs'
import {
  chosenLine,
  DEVICES,
  isSeen,
  opener,
  PHONE,
  pageFile,
  press,
  valueAt,
} from './open-page.mjs'
import { printedStatement } from './printed-statement.mjs'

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

test('a date that is no valid Date is refused', () => {
  const options = { source: 'a', output: null, evidence: [], date: new Date('soon') }
  assert.throws(() => evidencePage(options), /`date` in evidencePage\(\) must be a valid Date/)
})

describeInChromium('the evidence page', (newPage) => {
  const open = opener(newPage)
  const chosenText = async (page) =>
    (await page.locator('#source mark.current').allTextContents()).join('')
  const fitsWidth = (page) =>
    page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)
  const shown = (page) => page.locator('.value bdi').allTextContents()

  test('"all placed" is not said of an answer with a doubt, or with an empty list', async (t) => {
    const page = await open(t, { source: 'Al', output: null })
    const count = async (output, source, doubts) => {
      await page.goto(pageFile(t, { source, output, doubts }))
      return page.textContent('#count')
    }
    const failed = { kind: 'failed-check', message: 'The sum is wrong.', spans: [] }
    assert.equal(await count({ rows: [{ name: 'Al', tags: [] }] }, 'Al', []), '1 value, all placed')
    assert.equal(await count({ name: 'Al' }, 'Al', [failed]), '1 value')
    assert.equal(await count({ name: 'Al' }, ['Al', '']), '1 value')
    assert.equal(await count({ name: 'Al', rows: [] }, 'Al', []), '1 value 1 empty list')
    assert.equal(await count([], 'Al', []), '0 values 1 empty list')
  })

  for (const [name, device] of DEVICES) {
    test(`on ${name}, choosing one of thousands of values shows its place beside it`, async (t) => {
      const page = await open(t, { ...ledger(), doubts: [] }, device)
      assert.ok((await page.locator('.value').count()) < 300, 'only the near lines are drawn')
      await page.fill('#search', 'rows[1234]')
      await valueAt(page, 'rows[1234].sum').click()
      assert.equal(await chosenText(page), '6,234.25')
      assert.ok(await isSeen(page.locator('#source mark.current')))
      assert.ok(await fitsWidth(page))

      await page.click('#next-missing')
      assert.equal(await chosenLine(page).textContent(), 'sum1.23no place')
      assert.ok(await isSeen(chosenLine(page)))
      assert.ok(await isSeen(page.locator('#source mark.sibling')))
    })

    test(`on ${name}, each doubt gives its reason, and leads to its lines and its value`, async (t) => {
      const { source, output } = ledger()
      const spanOf = (text) => [source.indexOf(text), source.indexOf(text) + text.length]
      const spans = ['K700', 'K900'].map(spanOf)
      const doubts = [
        { kind: 'skipped', path: ['rows'], message: 'No record.', spans },
        { kind: 'disputed', path: ['rows', 1800, 'sum'], message: 'Two.', spans: [], value: 7 },
      ]
      const page = await open(t, { source, output, doubts }, device)
      const seen = []
      for (let turn = 0; turn < 3; turn++) {
        if (turn > 0) await page.click('#next-doubt')
        assert.ok(await isSeen(page.locator('#source mark.current')))
        seen.push([
          await chosenText(page),
          ...(await page.locator('.about, .reason').allTextContents()),
        ])
      }
      assert.deepEqual(seen, [
        ['K700', 'May be missing rows', 'No record.'],
        ['K900', 'May be missing rows', 'No record.'],
        ['6,800.25', 'Read in two ways rows[1800].sum', 'Two. The other reading: 7'],
      ])
      assert.equal(await chosenLine(page).textContent(), 'sum6800.25doubt')
      assert.ok((await isSeen(chosenLine(page))) && (await fitsWidth(page)))
    })
  }

  test('a phone shows the caution, the legend, the model and the date', async (t) => {
    const facts = { model: 'small-1', date: new Date('2025-04-02T10:00Z') }
    const page = await open(t, { source: 'Al', output: ['Al'], ...facts }, PHONE)
    assert.match(await page.textContent('#facts'), /^small-1 · 2025-04-02 · A place shows/)
    assert.ok((await isSeen(page.locator('#facts'))) && (await isSeen(page.locator('#legend'))))
  })

  test('scrolling far down draws the values and the marks there', async (t) => {
    const page = await open(t, { ...ledger(), doubts: [] })
    for (const pane of ['#values', '#source']) {
      await page.locator(pane).evaluate((element) => element.scrollTo(0, element.scrollHeight))
    }
    await valueAt(page, 'rows[1999].sum').waitFor()
    await page.locator('#source mark', { hasText: 'K1998' }).click()
    assert.equal(await chosenLine(page).textContent(), 'codeK1998')
  })

  test('a value with no place leads to its record, not to a heading that the record shares', async (t) => {
    const rows = Array.from({ length: 200 }, (_, at) => ({
      firm: 'Acme',
      code: `K${at}`,
      sum: at + 0.5,
    }))
    const source = `Acme\n\n${rows.map(({ code, sum }) => `${code}   ${sum}`).join('\n')}`
    rows[150].sum = 7777
    const page = await open(t, { source, output: { rows }, doubts: [] })
    await press(page, 'n')
    assert.ok(await isSeen(page.locator('#source mark', { hasText: 'K150' })))
  })

  test('D leads to a page with no text, and a doubted line leads back to its doubt', async (t) => {
    const doubts = [
      { kind: 'skipped', message: 'No record.', spans: [[0, 4, 2]] },
      { kind: 'empty-page', message: 'No text.', spans: [[0, 0, 1]] },
    ]
    const source = [`Al${'\n.'.repeat(300)}`, '', 'Bo 2']
    const page = await open(t, { source, output: ['Al'], doubts })
    await press(page, 'd')
    assert.equal(await page.textContent('#status'), 'Page 2')
    assert.ok(await isSeen(page.locator('#source h3').nth(1)))
    await page.click('#source mark.doubted')
    assert.equal(await page.textContent('.reason'), 'No record.')
  })

  test('the keyboard reaches each value, each place and each value with no place', async (t) => {
    const source = ['Al\n1\n2\n3\n9.00', 'x 9']
    const page = await open(t, { source, output: { a: 'Al', b: 9, c: 'Zed' }, doubts: [] })
    const stops = []
    while (stops.at(-1) !== 'values' && stops.length < 12) {
      await press(page, 'Tab')
      stops.push(await page.evaluate(() => document.activeElement.id))
    }
    assert.deepEqual(stops.slice(-4), ['source', 'search', 'show', 'values'])
    const seen = []
    for (const key of ['Enter', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'n', 'Home']) {
      await press(page, key)
      seen.push(await chosenText(page))
    }
    assert.deepEqual(seen, ['Al', '9.00', '9', '9.00', '', 'Al'])
  })

  test('in the source, the arrow keys choose the marked text in its order', async (t) => {
    const page = await open(t, {
      source: 'Bo met Al in Rome',
      output: ['Al', 'Rome', 'Bo'],
      doubts: [],
    })
    await page.focus('#source')
    const seen = []
    for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowLeft']) {
      await press(page, key)
      seen.push(await chosenLine(page).textContent())
    }
    assert.deepEqual(seen, ['[2]Bo', '[0]Al', '[1]Rome', '[0]Al'])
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

  test('the filters find a word, a path, a number as printed, and the values with no place', async (t) => {
    const output = {
      rows: [
        { a: 'Al', n: 7 },
        { a: 'Bo', n: 1250 },
      ],
    }
    const page = await open(t, { source: 'Al 1\nBo 1 250', output, doubts: [] })
    for (const words of ['bo', 'rows[1]', 'rows[1].n', '1,250.00', '1 250']) {
      await page.fill('#search', words)
      assert.deepEqual(await shown(page), ['Bo', '1250'], words)
    }
    await page.fill('#search', '')
    await page.selectOption('#show', 'missing')
    assert.deepEqual(await shown(page), ['7'])
  })

  test('after Back, the list agrees with what the filter says', async (t) => {
    const page = await open(t, { source: 'Al', output: { a: 'Al', n: 7 } })
    await page.selectOption('#show', 'missing')
    await page.goto('about:blank')
    await page.goBack()
    const isFiltered = (await page.inputValue('#show')) === 'missing'
    assert.deepEqual(await shown(page), isFiltered ? ['7'] : ['Al', '7'])
  })

  test('a wide Arabic table under a Latin line opens at the starts of its lines', async (t) => {
    const row = (name) => `${name}${'      فاتورة المبيعات'.repeat(12)}`
    const source = ['ACME Ltd', row('محمد'), row('ليلى')].join('\n')
    const page = await open(t, { source, output: ['ليلى'], doubts: [] })
    const [mark, pane] = [page.locator('#source mark'), await page.locator('#source').boundingBox()]
    assert.ok(await isSeen(mark))
    assert.ok((await mark.boundingBox()).x > pane.x + pane.width * 0.8)
  })

  for (const colorScheme of ['light', 'dark']) {
    test(`in the ${colorScheme}, a mark's edge has a contrast of at least 3 to 1`, async (t) => {
      const page = await open(t, { source: 'Al', output: ['Al'] }, { colorScheme })
      const colours = await page.evaluate(() => [
        getComputedStyle(document.querySelector('#source mark')).boxShadow,
        getComputedStyle(document.querySelector('#source')).backgroundColor,
      ])
      const luminance = (colour) => {
        const [r, g, b] = colour.match(/\d+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
      }
      const [edge, ground] = colours.map(luminance)
      assert.ok(Math.max(edge / ground, ground / edge) >= 3)
    })
  }

  test('a print holds every value, the doubts and the whole source, whatever the filter', async (t) => {
    const rows = Array.from({ length: 150 }, (_, at) => ({ code: `K${at}x` }))
    const source = rows.map(({ code }) => `${code}${' '.repeat(200)}end${code}`).join('\n')
    const doubts = [{ kind: 'failed-check', message: 'Unbalanced', spans: [] }]
    const page = await open(t, { source, output: { rows }, doubts })
    await page.fill('#search', 'K7x')
    const { pages } = await readPdf(await page.pdf(), { images: false })
    const text = pages.join('\n').replaceAll(' ', '')
    assert.equal(new Set(text.match(/rows\[\d+\]/g)).size, 150)
    assert.equal(new Set(text.match(/endK\d+x/g)).size, 150)
    assert.match(text, /Unbalanced/)
    assert.deepEqual(await shown(page), ['K7x'])
  })

  test('evidence for a value that a transform took away still leads to its place', async (t) => {
    const evidence = findEvidence({ first: 'Al' }, 'Al Bo')
    const page = await open(t, { source: 'Al Bo', output: { ok: true }, evidence })
    await page.getByText('(not in the output)').click()
    assert.equal(await chosenText(page), 'Al')
    assert.ok(await page.isDisabled('#correct'))
  })

  test('the source, the values, their keys, the doubts, the title and the model stay text', async (t) => {
    const markup = `</div></script><img src=x onerror="document.title=1"><!-- <script> &amp; '$&`
    const source = `\n${markup}\r\n😀 end`
    const page = await open(t, {
      source,
      output: { [markup]: { [markup]: markup, last: 'end' } },
      doubts: [{ kind: 'disputed', path: [markup, 0], message: markup, spans: [], value: markup }],
      title: markup,
      model: markup,
    })
    assert.equal(await page.textContent('#source'), source)
    assert.deepEqual(await shown(page), [markup, 'end'])
    assert.equal(await page.title(), markup)
    assert.ok((await page.textContent('.reason')).startsWith(markup))
    await page.locator('.value').last().dblclick()
    assert.equal(await chosenText(page), 'end')
    await page.getByLabel('New value').fill(markup)
    await press(page, 'Enter')
    await page.click('#sign-off')
    assert.equal(await page.locator('img').count(), 0)
  })

  test("a PDF's page has a box on the chosen value, and a click on it chooses the value there", async (t) => {
    const printer = await newPage()
    const statement = await printedStatement(printer).finally(() => printer.close())
    const [layout] = statement.source.layouts
    const { boxes } = statement.evidence.find(({ path }) => path.join() === 'rows,8,amount')
    const [x, y] = [boxes[0].x + boxes[0].width / 2, boxes[0].y + boxes[0].height / 2]
    const bare = { ...statement.source, layouts: [{ ...layout, image: undefined }] }

    for (const source of [statement.source, bare]) {
      const page = await open(
        t,
        { ...statement, source },
        { viewport: { width: 1280, height: 900 } },
      )
      const sheet = await page.locator('.sheet').boundingBox()
      const scale = sheet.width / layout.width
      await page.mouse.click(sheet.x + x * scale, sheet.y + y * scale)
      assert.equal(await chosenLine(page).getAttribute('data-path'), 'rows[8].amount')
      const box = await page.locator('rect.current').boundingBox()
      const word = await page.locator('text', { hasText: '148.20' }).boundingBox()
      for (const key of ['x', 'y', 'width', 'height'])
        assert.ok(Math.abs(box[key] - word[key]) < 9, key)

      const pictures = await page.$$eval(
        'img',
        (all) => all.filter((img) => img.naturalWidth).length,
      )
      const ink = await page.$eval('text', (text) => getComputedStyle(text).fill)
      assert.deepEqual(
        [pictures, ink],
        source === bare ? [0, 'rgb(17, 17, 17)'] : [1, 'rgba(0, 0, 0, 0)'],
      )
    }
  })
})
