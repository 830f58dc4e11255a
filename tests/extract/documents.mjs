// Generates documents in many layouts, each with its records and where they begin, and models that
// read them with various habits.
import { z } from 'zod'
import { reader } from './scripted-reader.mjs'

/** Seeded choices. */
export function chance(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1)
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * limit)
  }
  return { below, pick: (options) => options[below(options.length)] }
}

const PAYEES = ['TFL', 'Tesco', 'Pret A Manger', 'Shell', 'Boots', 'Corner Cafe', 'Amazon Prime']
const NAMES = ['Ann Lee', 'Bob Roy', 'Cyd Fox', 'Dee Orr', 'Eli Kim', 'Fay Ng', 'Gus Day']
const CITIES = ['Oslo', 'Lima', 'Cape Town', 'Hanoi']
const two = (number) => String(number).padStart(2, '0')
const isoOf = (day) => new Date(Date.UTC(2025, 2, day)).toISOString().slice(0, 10)
const shortOf = (iso) =>
  `${iso.slice(8)} ${['Mar', 'Apr', 'May', 'Jun', 'Jul'][iso.slice(5, 7) - 3]}`

/** Payments in the order of their days, with many that are equal. */
function payments({ below, pick }, count) {
  const rows = []
  for (let [day, onDay] = [1, 0]; rows.length < count; onDay++) {
    if (onDay > 4 || below(3) === 0) [day, onDay] = [day + 1, 0]
    const amount = below(3) === 0 ? pick([2.8, 5, 12.5]) : (100 + below(30_000)) / 100
    const { payee, amount: same } = (below(4) === 0 && rows.at(-1)) || {
      payee: pick(PAYEES),
      amount,
    }
    rows.push({ date: isoOf(day), payee, amount: same })
  }
  return rows
}

function people({ below, pick }, count) {
  const rows = []
  while (rows.length < count) {
    const amount = below(3) === 0 ? pick([5, 70]) : 100 + below(9000)
    const fresh = { name: pick(NAMES), city: pick(CITIES), amount }
    rows.push(below(5) === 0 && rows.length > 0 ? { ...rows.at(-1) } : fresh)
  }
  return rows
}

const Payment = z.object({ date: z.string(), payee: z.string(), amount: z.number() })
const Person = z.object({ name: z.string(), city: z.string(), amount: z.number() })
const listOf = (Item) => z.object({ rows: z.array(Item) })
const each = (rows, write) => rows.map((value, at) => ({ value, text: write(value, rows[at - 1]) }))
const BANK = 'Northern Bank\nPeriod 01/03/2025 to 31/07/2025\n\n'

/** Rows in groups, with the title of each. */
function inGroups(random, count) {
  let group = 0
  return people(random, count).map((row) => {
    if (random.below(9) === 0) group++
    return {
      team: `Team ${String.fromCharCode(65 + (group % 26))}${'x'.repeat(group / 26)}`,
      ...row,
    }
  })
}

/**
 * Each layout gives its schema, its opening and its records with their text. It may also give the `top`
 * of each page, a `heading` before a record, and the `answer` that some records make.
 */
export const LAYOUTS = {
  'carried-down cells': (random, count) => {
    const blank = random.pick(['          ', '    "     '])
    return {
      schema: listOf(Payment),
      opening: BANK,
      top: () => 'Date        Payee           Amount\n',
      records: each(payments(random, count), ({ date, payee, amount }, before) => {
        return `${date === before?.date ? blank : date}  ${payee.padEnd(16)}${amount.toFixed(2)}\n`
      }),
    }
  },
  'dates with no year': (random, count) => ({
    schema: listOf(Payment),
    opening: BANK,
    records: each(
      payments(random, count),
      (row) => `${shortOf(row.date)} ${row.payee} ${row.amount.toFixed(2)}\n`,
    ),
  }),
  'debit columns': (random, count) => {
    let balance = 9_000_000
    const rows = payments(random, count).map((row) => {
      const amount = row.payee === 'Shell' ? row.amount : -row.amount
      balance += Math.round(amount * 100)
      return { ...row, amount, balance: balance / 100 }
    })
    const cell = (amount) => (amount > 0 ? amount.toFixed(2) : '').padStart(10)
    return {
      schema: listOf(Payment.extend({ balance: z.number() })),
      opening: BANK,
      top: (next) =>
        `Date    Description       Paid out   Paid in   Balance\n        ${'Brought forward'.padEnd(36)}${cell(next.balance - next.amount)}\n`,
      records: each(rows, ({ date, payee, amount, balance }, before) => {
        const day = date === before?.date ? '' : shortOf(date)
        return `${day.padEnd(8)}${payee.padEnd(16)}${cell(-amount)}${cell(amount)}${cell(balance)}\n`
      }),
    }
  },
  'equal rows': (random, count) => ({
    schema: listOf(Person),
    opening: 'Payments\n\n',
    records: each(
      people(random, count)
        .flatMap((row) => Array(random.pick([1, 2, 9])).fill(row))
        .slice(0, count),
      ({ name, city, amount }) => `${name}, ${city}, ${amount}\n`,
    ),
  }),
  'repeated headings': (random, count) => ({
    schema: listOf(Person.extend({ team: z.string() })),
    opening: 'Members by team\n\n',
    top: (next, before) => (next.team === before?.team ? `${next.team} (continued)\n` : ''),
    heading: (next, before) => (next.team === before?.team ? '' : `\n## ${next.team}\n`),
    records: each(
      inGroups(random, count),
      ({ name, city, amount }) => `${name}   ${city}   ${amount}\n`,
    ),
  }),
  'several lists': (random, count) => ({
    schema: z.object({ members: z.array(Person), rows: z.array(Payment) }),
    opening: '# Members\n\n',
    heading: (next, before) => (next.date && !before?.date ? '\n# Payments\n\n' : ''),
    records: each([...people(random, count >> 1), ...payments(random, count >> 1)], (row) =>
      row.date
        ? `${row.date}  ${row.payee}  ${row.amount.toFixed(2)}\n`
        : `${row.name}  ${row.city}  ${row.amount}\n`,
    ),
    answer: (rows) => ({
      members: rows.filter((row) => !row.date),
      rows: rows.filter((row) => row.date),
    }),
  }),
  'nested lists': (random, count) => ({
    ...LAYOUTS['repeated headings'](random, count),
    schema: z.array(z.object({ team: z.string(), members: z.array(Person) })),
    answer: (rows) =>
      rows.reduce((teams, { team, ...member }) => {
        if (teams.at(-1)?.team !== team) teams.push({ team, members: [] })
        teams.at(-1).members.push(member)
        return teams
      }, []),
  }),
  'records of several lines': (random, count) => {
    const gap = random.pick(['', '\n'])
    return {
      schema: listOf(Person),
      opening: 'Claims\n\n',
      records: each(
        people(random, count),
        (row) => `Name: ${row.name}\nCity: ${row.city}\nAmount: ${row.amount}\n${gap}`,
      ),
    }
  },
  Markdown: (random, count) => ({
    schema: listOf(Person),
    opening: '# Claims\n\n',
    top: () => '| Name | City | Amount |\n|---|---|--:|\n',
    records: each(
      people(random, count),
      (row) => `| **${row.name}** | ${row.city} | $${row.amount.toLocaleString('en')} |\n`,
    ),
  }),
  prose: (random, count) => ({
    schema: listOf(Person),
    opening: 'The treasurer then read out what had come in.\n\n',
    records: each(people(random, count), ({ name, city, amount }) => {
      const sentence = random.pick([
        `${name} of ${city} paid ${amount} dollars.`,
        `From ${city}, ${name} sent ${amount} dollars by post.`,
      ])
      return sentence + random.pick([' ', ' ', ' ', ' Nobody had a question. ', '\n\n'])
    }),
  }),
  Japanese: (random, count) => ({
    schema: listOf(Payment),
    opening: '入出金明細　2025年\n\n',
    top: () => '日付　摘要　金額\n',
    records: each(
      payments(random, count).map(({ date, payee, amount }) => ({
        date,
        payee: ['東京電力', 'ローソン', '山田商店', '家賃', '給与振込', '日本郵便', 'イオン'][
          PAYEES.indexOf(payee)
        ],
        amount: Math.round(amount * 100),
      })),
      ({ date, payee, amount }) =>
        `${Number(date.slice(5, 7))}月${Number(date.slice(8))}日　${payee}　${amount.toLocaleString('en')}円\n`,
    ),
  }),
  'records with no copied value': (random, count) => ({
    schema: listOf(z.object({ party: z.string(), duty: z.string() })),
    opening: 'Between Acme Ltd (the seller) and Birch plc (the buyer).\n\n',
    records: Array.from({ length: count }, (_, at) => {
      const [party, role] = random.pick([
        ['Acme Ltd', 'seller'],
        ['Birch plc', 'buyer'],
      ])
      const [duty, verb] = random.pick([
        ['payment', 'settle'],
        ['delivery', 'bring'],
        ['secrecy', 'hide'],
      ])
      return {
        value: { party, duty },
        text: `Under clause C${two(at)} the ${role} shall ${verb} what is due.\n`,
      }
    }),
  }),
}

/** A document of a layout: its `source`, its `schema`, its right `answer`, and what a model needs. */
export function documentOf(layout, random) {
  const made = LAYOUTS[layout](random, 8 + random.below(110))
  const { schema, opening, records, top, heading, answer = (rows) => ({ rows }) } = made
  const onAPage = random.pick([7, 25, Infinity])
  const pages = [opening]
  let offset = 0
  const placed = records.map(({ value, text }, at) => {
    const before = records[at - 1]?.value
    if (at > 0 && at % onAPage === 0) {
      pages[pages.length - 1] += `\nPage ${pages.length}`
      offset += pages.at(-1).length + 2
      pages.push('')
    }
    const above =
      (at % onAPage === 0 ? (top?.(value, before) ?? '') : '') + (heading?.(value, before) ?? '')
    const start = offset + pages.at(-1).length + above.length + text.search(/\S/)
    pages[pages.length - 1] += above + text
    return { value, start }
  })
  const text = pages.join('\n\n')
  const source = random.pick([text, pages])
  return {
    source,
    text,
    schema,
    records: placed,
    answerOf: answer,
    answer: answer(records.map(({ value }) => value)),
  }
}

/** Where each passage of a request lies. Those beside the part tell it from an equal stretch. */
function rangesIn(text, passages) {
  const own = passages.findIndex(({ kind }) => kind !== 'context')
  const [before = '', part, after = ''] = [-1, 0, 1].map((side) => passages[own + side]?.text)
  const fits = (at) =>
    text.slice(0, at).trimEnd().endsWith(before) &&
    text
      .slice(at + part.length)
      .trimStart()
      .startsWith(after.trimStart())
  let start = text.indexOf(part)
  while (!fits(start)) start = text.indexOf(part, start + 1)
  return passages.map(({ text: passage }, at) => {
    const from =
      at > own
        ? text.indexOf(passage, start + part.length)
        : at === own
          ? start
          : text.lastIndexOf(passage, start - passage.length)
    const first = at === 0 && own > 0 && text.startsWith(passage) ? 0 : from
    return { start: first, end: first + passage.length, isOwn: at === own }
  })
}

/** A model that gives the records which begin in its part, or in all that it sees, through `spoil`. */
export function modelOf(
  { text, records, answerOf },
  { givesContext = false, spoil = (rows) => rows } = {},
) {
  return reader((_, passages) => {
    const ranges = rangesIn(text, passages).filter(({ isOwn }) => isOwn || givesContext)
    const seen = records.filter(({ start }) =>
      ranges.some((range) => start >= range.start && start < range.end),
    )
    return answerOf(spoil(seen).map(({ value }) => value))
  })
}
