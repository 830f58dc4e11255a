// Three invented bank statements, a real model's recorded replies to them, and the score of a result.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { extract } from 'trueshape/extract'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'

export const RECORDING = new URL('statement-replies.json', import.meta.url)

const Statement = z.object({
  rows: z.array(z.object({ date: z.string(), description: z.string(), amount: z.number() })),
})

const INSTRUCTIONS =
  'List every transaction. Write each date as YYYY-MM-DD. The amount is negative for money paid out, and positive for money paid in.'

const rowsOf = (rows) => rows.map(([date, description, amount]) => ({ date, description, amount }))

export const STATEMENTS = {
  'Two amount columns, each date printed once': {
    source: `Northgate Bank, current account
Period 01/03/2025 to 31/03/2025

Date    Description            Paid out    Paid in    Balance
        Opening balance                               1,200.00
03 Mar  CITY TRANSIT               2.80               1,197.20
        CITY TRANSIT               2.80               1,194.40
        CORNER GROCER             41.15               1,153.25
07 Mar  SALARY MILLWORKS                  1,850.00    3,003.25
10 Mar  RENT ELM LETTINGS        925.00               2,078.25
        WATER BOARD               33.60               2,044.65
14 Mar  CORNER GROCER             27.90               2,016.75
18 Mar  REFUND SHOE BARN                     54.99    2,071.74
21 Mar  PHONE PLAN                18.00               2,053.74
        CITY TRANSIT               2.80               2,050.94
28 Mar  POWER AND LIGHT           76.42               1,974.52
        Closing balance                               1,974.52
`,
    rows: rowsOf([
      ['2025-03-03', 'CITY TRANSIT', -2.8],
      ['2025-03-03', 'CITY TRANSIT', -2.8],
      ['2025-03-03', 'CORNER GROCER', -41.15],
      ['2025-03-07', 'SALARY MILLWORKS', 1850],
      ['2025-03-10', 'RENT ELM LETTINGS', -925],
      ['2025-03-10', 'WATER BOARD', -33.6],
      ['2025-03-14', 'CORNER GROCER', -27.9],
      ['2025-03-18', 'REFUND SHOE BARN', 54.99],
      ['2025-03-21', 'PHONE PLAN', -18],
      ['2025-03-21', 'CITY TRANSIT', -2.8],
      ['2025-03-28', 'POWER AND LIGHT', -76.42],
    ]),
  },
  'A Markdown table with signs': {
    source: `# Lakeside Savings: statement for June 2025

| Date | Description | Amount | Balance |
|---|---|---|---|
| 2025-06-02 | Bakery Lane | -6.40 | 493.60 |
| 2025-06-02 | Fuel Stop 12 | -58.03 | 435.57 |
| 2025-06-05 | Transfer from savings | 300.00 | 735.57 |
| 2025-06-09 | Bakery Lane | -6.40 | 729.17 |
| 2025-06-09 | Bakery Lane | -6.40 | 722.77 |
| 2025-06-12 | Dental Care | -120.00 | 602.77 |
| 2025-06-16 | Book Nook | -23.75 | 579.02 |
| 2025-06-19 | Fuel Stop 12 | -61.48 | 517.54 |
| 2025-06-23 | Gym membership | -35.00 | 482.54 |
| 2025-06-25 | Tax refund | 212.30 | 694.84 |
| 2025-06-27 | Garden Centre | -44.19 | 650.65 |
| 2025-06-30 | Interest | 0.82 | 651.47 |
`,
    rows: rowsOf([
      ['2025-06-02', 'Bakery Lane', -6.4],
      ['2025-06-02', 'Fuel Stop 12', -58.03],
      ['2025-06-05', 'Transfer from savings', 300],
      ['2025-06-09', 'Bakery Lane', -6.4],
      ['2025-06-09', 'Bakery Lane', -6.4],
      ['2025-06-12', 'Dental Care', -120],
      ['2025-06-16', 'Book Nook', -23.75],
      ['2025-06-19', 'Fuel Stop 12', -61.48],
      ['2025-06-23', 'Gym membership', -35],
      ['2025-06-25', 'Tax refund', 212.3],
      ['2025-06-27', 'Garden Centre', -44.19],
      ['2025-06-30', 'Interest', 0.82],
    ]),
  },
  "Two pages across a year's end, with columns lost": {
    source: [
      `Prairie Credit Union
December 15, 2024 through January 14, 2025

Date Description Withdrawals Deposits Balance
12/16 Hardware Depot 84.27 2,315.73
12/18 Payroll Acme Tools 1,420.55 3,736.28
12/20 Toy Chest 129.99 3,606.29
12/23 Valley Market 163.08 3,443.21
12/30 ATM Main Street 60.00 3,383.21

Page 1 of 2`,
      `Prairie Credit Union

Date Description Withdrawals Deposits Balance
01/02 Mortgage payment 1,105.00 2,278.21
01/03 Payroll Acme Tools 1,420.55 3,698.76
01/06 Valley Market 97.61 3,601.15
01/09 Auto insurance 142.30 3,458.85
01/13 Pharmacy 18.49 3,440.36

Page 2 of 2`,
    ],
    rows: rowsOf([
      ['2024-12-16', 'Hardware Depot', -84.27],
      ['2024-12-18', 'Payroll Acme Tools', 1420.55],
      ['2024-12-20', 'Toy Chest', -129.99],
      ['2024-12-23', 'Valley Market', -163.08],
      ['2024-12-30', 'ATM Main Street', -60],
      ['2025-01-02', 'Mortgage payment', -1105],
      ['2025-01-03', 'Payroll Acme Tools', 1420.55],
      ['2025-01-06', 'Valley Market', -97.61],
      ['2025-01-09', 'Auto insurance', -142.3],
      ['2025-01-13', 'Pharmacy', -18.49],
    ]),
  },
}

/** Extracts a statement's rows, with the defaults but for `onDoubt`. */
export function extractStatement(name, model, options = { onDoubt: 'return' }) {
  return extract({
    model,
    source: STATEMENTS[name].source,
    outputSchema: Statement,
    instructions: INSTRUCTIONS,
    temperature: 0,
    maxOutputTokens: 1000,
    concurrency: 1,
    ...options,
  })
}

/** The text that a request asks about. */
export function partOf({ messages }) {
  const { content } = messages.find(({ role }) => role === 'user')
  return /^<(part|document)>\n(.*)\n<\/\1>$/ms.exec(content)?.[2] ?? content
}

/** A model that gives the recorded replies, if it is asked about the same lines as the real one was. */
export function recordedModel(name) {
  const { modelId, replies } = JSON.parse(readFileSync(RECORDING, 'utf8'))
  const mock = mockProvider(
    replies[name].map(({ part: _, ...reply }) => reply),
    { modelId },
  )
  function generate(request) {
    const recorded = replies[name][mock.calls.length]
    assert.equal(
      partOf(request),
      recorded?.part,
      'Record the replies anew: see docs/benchmarks.md.',
    )
    return mock.generate(request)
  }
  return Object.create(mock, { generate: { value: generate } })
}

/** Whether a row is a right one but for its sign, or for the way in which it writes its date. */
function isCopyOf(row, { date, description, amount }) {
  const [year, month, day] = date.split('-')
  return (
    [date, `${day}-${month}-${year}`, `${month}/${day}`].includes(row.date) &&
    row.description.toLowerCase() === description.toLowerCase() &&
    Math.abs(row.amount) === Math.abs(amount)
  )
}

/** Counts a result's rows. One is right if its three values are those of a row not yet counted. */
export function scoreStatement(name, { output, doubts }) {
  const keyOf = ({ date, description, amount }) => `${date} ${description.toLowerCase()} ${amount}`
  const left = STATEMENTS[name].rows.map(keyOf)
  const doubted = new Set(doubts.map(({ path }) => path?.[1]))
  const score = {
    right: 0,
    rightWithDoubt: 0,
    wrongWithDoubt: 0,
    wrongWithoutDoubt: 0,
    onlySignOrFormat: 0,
  }
  // Of a row that is given too often, the copy with the doubt is the wrong one.
  const order = [...output.rows.keys()].sort((a, b) => doubted.has(a) - doubted.has(b))
  for (const index of order) {
    const at = left.indexOf(keyOf(output.rows[index]))
    if (at < 0) {
      score[doubted.has(index) ? 'wrongWithDoubt' : 'wrongWithoutDoubt']++
      const isCopy = STATEMENTS[name].rows.some((row) => isCopyOf(output.rows[index], row))
      score.onlySignOrFormat += isCopy && !doubted.has(index)
      continue
    }
    left.splice(at, 1)
    score.right++
    score.rightWithDoubt += doubted.has(index)
  }
  return score
}
