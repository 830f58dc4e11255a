import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { findEvidence } from 'trueshape/extract'

const check = (numRuns, ...property) => fc.assert(fc.property(...property), { seed: 16, numRuns })

const PIECES = [
  ...[
    '1',
    '12',
    '250',
    '2018',
    '00',
    '.',
    ',',
    ', ',
    '-',
    '/',
    ':',
    '(',
    ')',
    '$',
    '%',
    "'",
    'e',
    'x',
  ],
  ...[
    ' ',
    '  ',
    '\n',
    '\r\n',
    'RM',
    'Dec',
    'pm',
    'T',
    'Z',
    'word',
    'É',
    'e\u0301',
    'ß',
    'ﬃ',
    '²',
    '½',
  ],
  ...['東', '年', '，', '서', '😀', '\u00ad', '\u200b', '\ud800', '\0', '٢', '…', '€', '万'],
  ...['**', '\\', '&amp;', '&#32;', '<br>', '|', '▲', '千', 'ב', 'ال', '\u064e', '\n\n', '\u00a0'],
]
const messy = (maxLength) =>
  fc.array(fc.constantFrom(...PIECES), { maxLength, size: 'max' }).map((pieces) => pieces.join(''))

test('any text gives ordered spans inside the source, and `exact` means the same characters', () => {
  const value = fc.oneof(messy(4), fc.constantFrom(1, 12, -12, 250, 1250, 2018, 0.12, '2018-12-01'))
  check(2000, fc.array(fc.array(value, { maxLength: 4 })), messy(60), (rows, source) => {
    for (const { path, match, spans } of findEvidence(rows, source)) {
      assert.equal(match === 'none', spans.length === 0)
      spans.forEach(([start, end], index) => {
        assert.ok(start >= (spans[index - 1]?.[1] ?? 0) && start < end && end <= source.length)
        const text = String(rows[path[0]][path[1]]).toWellFormed()
        if (match === 'exact') assert.equal(source.slice(start, end).toWellFormed(), text)
      })
    }
  })
})

test('a string that stands on a line of its own is found', () => {
  const visible = fc
    .oneof(messy(8), fc.string({ unit: 'grapheme' }))
    .filter((text) => /[\p{L}\d]/u.test(text.replace(/<br>|&#32;/g, '')))
  check(3000, visible, (text) => {
    assert.notEqual(findEvidence(text, `|\n${text}\n|`)[0].match, 'none')
  })
})

const changeDigit = (text, nth, by) => {
  const digits = [...text.matchAll(/\d/g)]
  const { index, 0: digit } = digits[nth % digits.length]
  return text.slice(0, index) + ((Number(digit) + by) % 10) + text.slice(index + 1)
}
const change = [fc.nat(), fc.integer({ min: 1, max: 9 })]

test('a sum is found as each country prints it, and not with one digit changed', () => {
  const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'pt-BR', 'sv-SE')
  check(
    1000,
    fc.integer(),
    locale,
    fc.constantFrom('USD', 'EUR'),
    ...change,
    (cents, locale, currency, nth, by) => {
      const sum = cents / 100
      const source = `Total: ${sum.toLocaleString(locale, { style: 'currency', currency })}\n`
      assert.notEqual(findEvidence(sum, source)[0].match, 'none', source)
      const other = Number(changeDigit(sum.toFixed(2), nth, by))
      assert.equal(findEvidence(other, source)[0].match, 'none', `${other} in ${source}`)
    },
  )
})

test('a day is found as each country prints it, and not with one digit changed', () => {
  const day = fc.date({
    min: new Date('1950-01-01'),
    max: new Date('2049-01-01'),
    noInvalidDate: true,
  })
  const locale = fc.constantFrom(
    'en-US',
    'en-GB',
    'de',
    'fr',
    'es',
    'it',
    'pt',
    'nl',
    'id',
    'ms',
    'ja',
    'zh',
  )
  const style = fc.constantFrom('short', 'medium', 'long', 'full')
  check(1000, day, locale, style, ...change, (day, locale, dateStyle, nth, by) => {
    const source = day.toLocaleDateString(locale, { dateStyle, timeZone: 'UTC' })
    const iso = day.toISOString().slice(0, 10)
    assert.notEqual(findEvidence(iso, source)[0].match, 'none', source)
    assert.equal(findEvidence(changeDigit(iso, nth, by), source)[0].match, 'none', source)
  })
})

const row = fc.record({
  item: fc.constantFrom('Tea', 'Rice', 'Soap'),
  count: fc.integer({ min: 1, max: 3 }),
  price: fc.constantFrom(4.5, 9, 1250),
})
const table = fc.array(row, { minLength: 1, maxLength: 60, size: 'max' })

test('each row of a table of few distinct values is placed on its own lines, in any layout', () => {
  const layout = fc.constantFrom(
    [' | ', '\n'],
    [',', '\r\n'],
    ['\n', '\n\n'],
    ['\n', '\n'],
    [' ', '; '],
  )
  check(500, table, layout, (rows, [between, after]) => {
    const texts = rows.map(
      ({ item, count, price }) => [item, count, price.toFixed(2)].join(between) + after,
    )
    const rowAt = texts.flatMap((text, index) => new Array(text.length).fill(index))
    for (const { path, spans } of findEvidence(rows, texts.join(''))) {
      assert.deepEqual(
        spans.map(([start]) => rowAt[start]),
        [path[0]],
      )
    }
  })
})

test('rows of a few small numbers, which repeat within a row too, each keep to their own line', () => {
  const cells = fc.array(fc.nat(2), { minLength: 4, maxLength: 4 })
  check(1000, fc.array(cells, { minLength: 1, maxLength: 40, size: 'max' }), (rows) => {
    const source = rows.map((row) => row.join(' ')).join('\n')
    for (const { path, spans } of findEvidence(rows, source)) {
      const start = path[0] * 8 + path[1] * 2
      assert.deepEqual(spans, [[start, start + 1]])
    }
  })
})

test('rows in any order, with some left out, are each placed on a different row that equals them', () => {
  const sample = table.chain((rows) => fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows)))
  check(500, sample, ([rows, some]) => {
    const lines = rows.map(({ item, count, price }) => `${item} | ${count} | ${price}`.padEnd(19))
    const evidence = findEvidence(some, lines.join('\n'))
    const places = some.map((record, index) => {
      const firsts = evidence
        .slice(index * 3, index * 3 + 3)
        .map(({ spans }) => Math.floor(spans[0][0] / 20))
      assert.equal(new Set(firsts).size, 1)
      assert.deepEqual({ ...rows[firsts[0]] }, { ...record })
      return firsts[0]
    })
    assert.equal(new Set(places).size, some.length)
  })
})
