import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { parseStructuredOutput, repairPrompt } from 'trueshape'
import * as z from 'zod'
import { holds, noise, setting, typedContainer, typedValue } from './generated.mjs'
import { damage, habits } from './slips.mjs'

const indent = fc.constantFrom(0, 2, '\t')

test('valid JSON that fits comes back equal, with no fixes', () => {
  holds(typedValue, indent, ({ schema, value }, space) => {
    const result = parseStructuredOutput(JSON.stringify(value, null, space), schema)
    assert.deepEqual(result, { success: true, data: value, fixes: [] })
  })
})

test('so it does in a fence or after reasoning, unless it looks like a template', () => {
  holds(typedContainer, indent, setting, ({ schema, value }, space, place) => {
    const json = JSON.stringify(value, null, space)
    fc.pre(!/"<.*>"/.test(json))
    const result = parseStructuredOutput(place(json), schema)
    assert.deepEqual(result, { success: true, data: value, fixes: [] })
  })
})

/** No `{ text, schema, value }` gives another value, and over nine in ten give theirs. */
function assertMostlyRecovered(replies) {
  const seen = { all: 0, recovered: 0 }
  holds(replies, ({ text, schema, value }) => {
    const result = parseStructuredOutput(text, schema)
    seen.all++
    if (!result.success) return
    seen.recovered++
    assert.deepEqual(result.data, value, `${text}\ngave ${JSON.stringify(result)}`)
  })
  assert.ok(seen.recovered > seen.all * 0.9, JSON.stringify(seen))
}

test('a value written with slips of syntax comes back equal, or is seldom refused', () => {
  assertMostlyRecovered(
    fc
      .tuple(typedContainer, habits, setting)
      .map(([typed, habit, place]) => ({ ...typed, text: place(damage(typed.value, habit)) })),
  )
})

test('so does one in backticks or quote tokens, and beside other slips it is never wrong', () => {
  const quote = fc.constantFrom('backticks', 'quote-token')
  const written = (others) =>
    fc.tuple(typedContainer, quote, habits).map(([typed, slip, { slips, chances }]) => ({
      ...typed,
      text: damage(typed.value, { slips: [slip, ...others(slips)], chances }),
    }))
  assertMostlyRecovered(written(() => []))
  holds(
    written((slips) => slips),
    ({ text, schema, value }) => {
      const result = parseStructuredOutput(text, schema)
      if (result.success) assert.deepEqual(result.data, value, text)
    },
  )
})

const pieces = (...choices) => fc.array(fc.constantFrom(...choices), { minLength: 1, maxLength: 8 })
const Note = z.object({ note: z.string() })

const formula = fc
  .tuple(
    pieces(
      ...['\\frac{a}{b}', '\\times', '\\tan x', '\\to', '\\beta', '\\rho', '\\neq', '\\sqrt{2}'],
      ...['\\text{m}', '\\bigstar', '\\varpi', '\\left(x\\right)', 'x', '2', '+', 'a_n'],
    ),
    fc.constantFrom(['$', '$'], ['\\(', '\\)'], ['\\[\n', '\n\\]'], ['$$', '$$']),
  )
  .map(([parts, [open, close]]) => open + parts.join(' ') + close)
const prose = fc.constantFrom('so', 'Then', '\nnext', '\n\nStep 2:', '\n- a', 'costs $5,')

test('TeX comes back equal or is seldom refused, whichever backslashes are doubled', () => {
  const paragraph = fc.array(fc.oneof(formula, prose), { minLength: 1, maxLength: 6 })
  assertMostlyRecovered(
    fc.tuple(paragraph, fc.array(fc.boolean(), { minLength: 1 })).map(([parts, doubles]) => {
      const note = parts.join(' ')
      let turn = 0
      const written = note.replace(/\\/g, () => (doubles[turn++ % doubles.length] ? '\\\\' : '\\'))
      return {
        text: `{"note": "${written.replaceAll('\n', '\\n')}"}`,
        schema: Note,
        value: { note },
      }
    }),
  )
})

test('valid JSON with real tabs, line breaks and Windows paths comes back untouched', () => {
  const words = ['an', 'ext', 'op', 'u', 'e.g.', 'mid', 'less', 'times', 'right', '$5', '7']
  const paths = ['C:\\temp\\new', 'D:\\beta\\frac.txt', '\\\\nas\\text']
  const cell = fc.tuple(
    fc.constantFrom(...words, ...paths),
    fc.constantFrom('\t', '\n', '\r\n', ' '),
  )
  holds(fc.array(cell, { minLength: 1, maxLength: 12 }), (cells) => {
    const value = { note: cells.flat().join('') }
    // A fence in prose takes the full reader, and the bare text the fast path.
    for (const text of [JSON.stringify(value), `So:\n\`\`\`\n${JSON.stringify(value)}\n\`\`\``]) {
      assert.deepEqual(parseStructuredOutput(text, Note), { success: true, data: value, fixes: [] })
    }
  })
})

const Order = z.object({
  order_id: z.string(),
  lines: z.array(z.object({ unit_price: z.number(), size: z.enum(['small', 'extra-large']) })),
  isPaid: z.boolean(),
  note: z.string().optional(),
})
const order = fc.record({
  order_id: fc.constantFrom('7', 'true', 'A-1', '[1]', ''),
  lines: fc.array(
    fc.record({
      unit_price: fc.integer().map((cents) => cents / 100),
      size: fc.constantFrom('small', 'extra-large'),
    }),
    { maxLength: 3 },
  ),
  isPaid: fc.boolean(),
})

const slipsOfShape = fc.array(fc.boolean(), { minLength: 10, maxLength: 10 })

function misalign({ order_id, lines, isPaid }, slips) {
  const pick = (place, right, wrong) => (slips[place] ? wrong : right)
  const items = lines.map(({ unit_price, size }) => ({
    [pick(0, 'unit_price', 'unitPrice')]: pick(1, unit_price, String(unit_price)),
    size: pick(2, size, size.toUpperCase()),
  }))
  const list = items.length === 1 ? pick(3, items, items[0]) : items
  const body = {
    [pick(4, 'order_id', 'Order-ID')]: order_id,
    lines: pick(5, list, JSON.stringify(items)),
    isPaid: pick(6, isPaid, String(isPaid).toUpperCase()),
    ...pick(7, {}, { note: null }),
  }
  return pick(8, body, pick(9, { result: body }, [body]))
}

test('a value with any mix of slips of shape comes back equal', () => {
  holds(order, slipsOfShape, (value, slips) => {
    const text = JSON.stringify(misalign(value, slips))
    const result = parseStructuredOutput(text, Order)
    assert.deepEqual(result.data, JSON.parse(JSON.stringify(value)), `${text} ${result.error}`)
  })
})

test('with slips of syntax as well, it comes back equal or is seldom refused', () => {
  assertMostlyRecovered(
    fc.tuple(order, slipsOfShape, habits).map(([value, slips, habit]) => ({
      text: damage(misalign(value, slips), habit),
      schema: Order,
      value: JSON.parse(JSON.stringify(value)),
    })),
  )
})

test('no proper prefix of an object or a list is accepted', () => {
  holds(typedContainer, indent, fc.constantFrom('', '```json\n'), (typed, space, lead) => {
    const json = JSON.stringify(typed.value, null, space)
    for (let length = 0; length < json.length; length++) {
      for (const schema of [typed.schema, z.unknown()]) {
        const text = lead + json.slice(0, length)
        assert.equal(parseStructuredOutput(text, schema).success, false, text)
      }
    }
  })
})

test('no text throws, and every refusal can be explained', () => {
  const mend = fc.constantFrom('all', 'syntax', 'none')
  holds(typedValue, noise, fc.nat(), mend, ({ schema, value }, junk, seed, mend) => {
    const json = JSON.stringify(value)
    const at = seed % json.length
    for (const text of [junk, json.slice(0, at) + junk + json.slice(at)]) {
      const result = parseStructuredOutput(text, schema, { mend })
      if (result.success) assert.ok(schema.safeParse(result.data).success, text)
      else assert.match(repairPrompt(result), /^Your last reply /)
    }
  })
})
