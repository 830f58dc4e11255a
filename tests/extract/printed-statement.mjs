import { findDoubts, findEvidence } from 'trueshape/extract'
import { readPdf } from 'trueshape/pdf'

const ROWS = [
  ['03', 'City Transit', -2.8],
  ['04', 'Corner Grocer', -41.15],
  ['07', 'Salary, Millworks Ltd', 1850],
  ['10', 'Rent, Elm Lettings', -925],
  ['11', 'Water Board', -33.6],
  ['14', 'Harbour Pharmacy', -27.9],
  ['18', 'Refund, Shoe Barn', 54.99],
  ['21', 'Phone Plan', -18],
  ['24', 'Lantern Books', -12.45],
  ['26', 'Riverside Garage', -148.2],
  ['28', 'Power and Light', -76.42],
]

const money = (amount) => Math.abs(amount).toLocaleString('en', { minimumFractionDigits: 2 })

function html() {
  let balance = 1200
  const lines = ROWS.map(([day, payee, amount]) => {
    balance += amount
    const sums = amount < 0 ? [money(amount), ''] : ['', money(amount)]
    return `<tr><td>${[`${day} Mar 2025`, payee, ...sums, money(balance)].join('<td>')}`
  })
  return `<style>
    body { margin: 44px 52px; font: 14px sans-serif; color: #222 }
    h1 { margin: 0 0 6px; color: #0b5c54; font: bold 28px serif }
    table { width: 100%; margin-top: 22px; border-collapse: collapse }
    th { background: #0b5c54; color: white; text-align: left }
    th, td { padding: 8px 10px; border-bottom: 1px solid #ddd }
    :is(th, td):nth-child(n + 3) { text-align: right }
  </style>
  <h1>Northgate Bank</h1>Statement for account 00417736
  <table><tr><th>Date<th>Description<th>Paid out<th>Paid in<th>Balance${lines.join('')}</table>`
}

/** A statement printed to PDF by a Chromium page, with an answer that skips a row and has a wrong sum. */
export async function printedStatement(page) {
  await page.setContent(html())
  const source = await readPdf(await page.pdf({ format: 'A4', printBackground: true }))
  const rows = ROWS.map(([day, payee, amount]) => ({ date: `2025-03-${day}`, payee, amount }))
  rows[6].amount = 1850
  rows.splice(4, 1)
  const output = { account: '00417736', rows }
  const [evidence, doubts] = [findEvidence(output, source), findDoubts(output, source)]
  return { source, output, evidence, doubts }
}
