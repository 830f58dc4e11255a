import assert from 'node:assert/strict'
import { test } from 'node:test'
import { readReview } from 'trueshape/extract'
import { describeInChromium } from '../support/chromium.mjs'
import { DEVICES, download, opener, pageFile, press, saved, valueAt } from './open-page.mjs'

const source = 'Ledger 007\nAl   10.50\nBo   20.00\nCy   30.00\nDi   40.00'
const [AL, BO, CY, DI] = [
  ['Al', 10.5],
  ['Bo', 20],
  ['Cy', 30],
  ['Di', 40],
].map(([name, sum]) => ({ name, sum }))
const output = { id: '007', rows: [AL, { ...BO, sum: 2 }, DI, DI] }
const skipped = { kind: 'skipped', path: ['rows'], message: 'No record.', spans: [[33, 43]] }
const LEDGER = { source, output, doubts: [skipped], title: 'March.pdf' }

async function correct(page, path, text, type) {
  await valueAt(page, path).click()
  await page.click('#correct')
  if (type) await page.getByLabel('Type', { exact: true }).selectOption({ label: type })
  if (text !== undefined) await page.getByLabel('New value').fill(text)
  await page.getByRole('button', { name: 'Apply' }).click()
}

async function fillIn(page, fields) {
  for (const [name, text] of Object.entries(fields)) {
    await page.getByLabel(name, { exact: true }).fill(text)
  }
  await press(page, 'Enter')
}

describeInChromium('correcting on the evidence page', (newPage) => {
  const open = opener(newPage)

  for (const [name, device] of DEVICES) {
    test(`on ${name}, a clerk adds, corrects, deletes, ticks, signs off and saves`, async (t) => {
      const page = await open(t, { ...LEDGER, basis: 'schema 3' }, device)
      await page.click('#add-missing')
      assert.equal(await page.textContent('blockquote'), 'Cy   30.00')
      await fillIn(page, { name: 'Cy', sum: '30' })
      assert.ok(await page.isHidden('#next-doubt'))
      await correct(page, 'rows[1].sum', '20')
      await valueAt(page, 'rows[3].name').click()
      await page.click('#delete')
      await page.click('.head[data-path="rows[2]"] .tick')
      await page.click('#sign-off')
      const file = await download(page, '#confirm-signing')

      assert.equal(file.name, 'March.corrected.json')
      const review = readReview(JSON.parse(file.text), source)
      assert.deepEqual(review.output, { id: '007', rows: [AL, BO, CY, DI] })
      assert.deepEqual(review.changes, [
        { kind: 'changed', path: ['rows', 1, 'sum'], from: 2, to: 20 },
        { kind: 'added', path: ['rows', 2], to: CY },
        { kind: 'deleted', path: ['rows', 3], from: DI },
      ])
      assert.deepEqual(
        [review.signedOff, review.ticked, review.basis],
        [true, [['rows', 3]], 'schema 3'],
      )
      assert.deepEqual(await download(page, '#save-csv'), {
        name: 'March.csv',
        text: '\ufeff"id","rows.name","rows.sum"\r\n"007","Al",10.5\r\n"007","Bo",20\r\n"007","Cy",30\r\n"007","Di",40\r\n',
      })
    })
  }

  test('the keyboard alone adds, corrects, deletes, ticks and undoes', async (t) => {
    const page = await open(t, LEDGER)
    await press(page, 'a', 'C', 'y', 'Tab', 'Tab', '3', '0', 'Enter')
    await press(page, 'n', 'e', '2', '0', 'Enter', 'End', 'Delete', 'Home', 't', 't', 'Control+z')
    await press(page, 'e', 'x', 'Escape')
    const review = await saved(page)
    assert.deepEqual([review.output.rows, review.ticked], [[AL, BO, CY, DI], [[]]])
  })

  test('a correction after signing off takes the signature away, and undoing it brings it back', async (t) => {
    const page = await open(t, LEDGER)
    await page.click('#sign-off')
    assert.match(await page.textContent('#signing'), /1 doubt is still open\.1 value has no place/)
    await download(page, '#confirm-signing')
    await correct(page, 'id', '008')
    assert.equal((await saved(page)).signedOff, false)
    await page.click('#undo')
    assert.equal((await saved(page)).signedOff, true)
    await page.click('#redo')
    assert.equal((await saved(page)).output.id, '008')
  })

  test('a number with two readings is asked about, and nothing can be saved meanwhile', async (t) => {
    const page = await open(t, LEDGER)
    await correct(page, 'rows[0].sum', '1,250')
    assert.deepEqual(await page.locator('.problem button').allTextContents(), ['1250', '1.25'])
    assert.ok(await page.$eval('#saving', ({ inert }) => inert))
    await page.getByRole('button', { name: '1.25', exact: true }).click()
    await correct(page, 'rows[1].sum', '12345678901234567890')
    await page.getByRole('button', { name: 'The text “12345678901234567890”' }).click()
    const sums = (await saved(page)).output.rows.map(({ sum }) => sum)
    assert.deepEqual(sums, [1.25, '12345678901234567890', 40, 40])
  })

  test('values that are opened and applied untouched stay exactly what they were', async (t) => {
    const odd = JSON.parse(
      '{"__proto__": "a\\r\\nb\\rc ", "n": 1.125, "no": null, "is": false, "l": []}',
    )
    const page = await open(t, {
      source,
      output: { ...odd, big: 12345678901234567890n },
      doubts: [],
    })
    for (const key of [...Object.keys(odd), 'big']) await correct(page, key)
    const review = await saved(page)
    assert.deepEqual([review.output, review.changes], [{ ...odd, big: '12345678901234567890' }, []])
  })

  test('null, booleans, dates and nested lists are corrected as what they are', async (t) => {
    const rows = [
      { sum: null, paid: false, tags: ['a', 'b'], day: '2025-03-01', note: 'x' },
      { sum: 5, paid: true, tags: [], day: '2025-03-02', note: 'y' },
    ]
    const page = await open(t, { source, output: { extra: null, rows }, doubts: [] })
    await correct(page, 'rows[0].sum', '7')
    await valueAt(page, 'rows[0].paid').dblclick()
    await page.getByLabel('New value').selectOption('true')
    await press(page, 'Enter')
    await valueAt(page, 'rows[0].tags[0]').click()
    await page.click('#delete')
    await valueAt(page, 'rows[1].tags').click()
    await page.click('#add')
    await fillIn(page, { 'New value': '007' })
    await correct(page, 'rows[1].sum', undefined, 'No value')
    await correct(page, 'rows[1].note', undefined, 'Leave out')
    await correct(page, 'rows[1].day', '03/04/2025')
    assert.match(await page.textContent('.problem'), /year-month-day/)
    await fillIn(page, { 'New value': '2025-04-03' })
    await correct(page, 'extra', '[1]')
    assert.match(await page.textContent('.problem'), /Choose the type/)
    await page.getByLabel('Type', { exact: true }).selectOption('json')
    await press(page, 'Enter')
    assert.deepEqual((await saved(page)).output, {
      extra: [1],
      rows: [
        { sum: 7, paid: true, tags: ['b'], day: '2025-03-01', note: 'x' },
        { sum: null, paid: true, tags: ['007'], day: '2025-04-03' },
      ],
    })
  })

  test('an empty list gets a record with named fields, which the next one has too', async (t) => {
    const page = await open(t, { source, output: { rows: [] }, doubts: [] })
    await valueAt(page, 'rows').click()
    await page.click('#add')
    await fillIn(page, { 'Name of another field': 'sum' })
    await page.getByLabel('Type of sum').selectOption('number')
    await fillIn(page, { sum: '10.5' })
    await page.click('#add')
    await fillIn(page, { sum: '20' })
    assert.deepEqual((await saved(page)).output, { rows: [{ sum: 10.5 }, { sum: 20 }] })
  })

  test('a record gets a field that only other records have', async (t) => {
    const page = await open(t, { source, output: [AL, { name: 'Bo' }], doubts: [] })
    await valueAt(page, '[1].name').dblclick()
    await page.getByRole('button', { name: 'All fields' }).click()
    await fillIn(page, { sum: '20' })
    assert.deepEqual((await saved(page)).changes, [{ kind: 'added', path: [1, 'sum'], to: 20 }])
  })

  test('a doubt is settled by its other reading or by a word, but a failed sum by no tick', async (t) => {
    const doubts = [
      { kind: 'disputed', path: ['rows', 1, 'sum'], message: 'Two.', spans: [], value: 20 },
      { ...skipped, kind: 'disputed', value: CY },
      { kind: 'failed-check', path: [], message: 'The sum is wrong.', spans: [] },
    ]
    const page = await open(t, { source, output, doubts })
    await page.click('#take-other')
    await press(page, 'd', 'a', 'Enter', 'Home', 't')
    assert.equal(await page.textContent('#next-doubt'), '1 doubt ↓')
    await press(page, 'd', 's')
    assert.ok(await page.isHidden('#next-doubt'))
    assert.deepEqual((await saved(page)).output.rows, [AL, BO, CY, DI, DI])
  })

  test('work and its undo survive a reload, and reach no other source or answer', async (t) => {
    const page = await open(t, LEDGER)
    const address = page.url()
    await correct(page, 'rows[1].sum', '20')
    const others = [
      { source: `${source}.` },
      { output: { ...output, id: '008' } },
      { name: 'April' },
    ]
    for (const other of others) {
      await page.goto(pageFile(t, { ...LEDGER, ...other }))
      assert.deepEqual((await saved(page)).changes, [])
    }
    await page.goto(address)
    assert.deepEqual((await saved(page)).output.rows[1], BO)
    await page.click('#undo')
    await page.reload()
    assert.deepEqual((await saved(page)).output, output)
  })

  test("a second tab takes up the first one's work instead of overwriting it", async (t) => {
    const page = await open(t, LEDGER)
    const [second] = await Promise.all([
      page.waitForEvent('popup'),
      page.evaluate(() => void window.open(location.href)),
    ])
    await valueAt(second, 'id').waitFor()
    await correct(page, 'id', '008')
    await second.locator('.value.changed').waitFor()
    await correct(second, 'rows[1].sum', '20')
    await page.reload()
    assert.equal((await saved(page)).changes.length, 2)
  })

  test('work that a browser stored in version 1 opens, and that of a later version is left alone', async (t) => {
    const page = await open(t, LEDGER)
    const key = await page.evaluate(
      () => JSON.parse(document.getElementById('data').text).storageKey,
    )
    assert.equal(key, 'trueshape-work:54-6e9c6aac:114-77bca289:14-e9595ba4')
    const store = async (text) => {
      await page.evaluate(([key, text]) => localStorage.setItem(key, text), [key, text])
      await page.reload()
    }
    await store(`{"version":1,"reviews":[],"steps":[[{"kind":"set","node":8,"value":20}],
      [{"kind":"add","node":2,"at":2,"value":{"name":"Cy","sum":30},"doubt":"skipped rows 33 43"}],
      [{"kind":"delete","node":12,"on":true},{"kind":"tick","node":15,"on":true}]]}`)
    const { output, ticked } = await saved(page)
    assert.deepEqual([output.rows, ticked], [[AL, BO, CY, DI], [['rows', 2]]])
    assert.ok(await page.isHidden('#next-doubt'))

    await store('{"version":2}')
    await correct(page, 'id', '008')
    assert.equal(await page.evaluate((key) => localStorage.getItem(key), key), '{"version":2}')
  })

  test('a browser that cannot keep the work says so, and the work can still be saved', async (t) => {
    const page = await open(t, LEDGER, {}, () => {
      Storage.prototype.setItem = () => {
        throw new DOMException('', 'QuotaExceededError')
      }
    })
    await correct(page, 'id', '008')
    assert.match(await page.textContent('#warning'), /cannot keep your work/)
    assert.equal((await saved(page)).output.id, '008')
  })

  test('a saved review opens elsewhere as it was left, and does not hide later work', async (t) => {
    const page = await open(t, LEDGER)
    await press(page, 'a', 'C', 'y', 'Tab', 'Tab', '3', '0', 'Enter', 't', 'End', 'Delete')
    const { savedAt: _, ...review } = await saved(page)

    const elsewhere = await open(t, { ...LEDGER, review })
    assert.ok(await elsewhere.isHidden('#next-doubt'))
    assert.deepEqual({ ...(await saved(elsewhere)), savedAt: 0 }, { ...review, savedAt: 0 })

    await correct(page, 'id', '008')
    await page.goto(pageFile(t, { ...LEDGER, review }))
    assert.equal((await saved(page)).output.id, '008')
  })

  test("another person's review replaces this browser's work only until it is undone", async (t) => {
    const other = await open(t, LEDGER)
    await correct(other, 'id', '009')
    const page = await open(t, LEDGER)
    await correct(page, 'id', '008')
    await page.goto(pageFile(t, { ...LEDGER, review: await saved(other) }))
    assert.match(await page.textContent('#warning'), /Undo returns to your earlier work/)
    assert.equal((await saved(page)).output.id, '009')
    await page.click('#undo')
    await page.reload()
    assert.equal((await saved(page)).output.id, '008')
  })
})
