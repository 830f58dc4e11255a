import { z } from 'zod'

export const Invoice = z.object({
  number: z.string(),
  total: z.number(),
  rows: z.array(z.object({ item: z.string(), amount: z.number().min(0) })).min(100),
})

export const ROWS = Array.from({ length: 120 }, (_, n) => ({
  item: `Part ${n}`,
  amount: 1000 + n * 7,
}))
export const HEAD = '# Invoice INV-77\n\n## Goods\n\n| Item | Amount |\n|---|---|\n'
const lines = ROWS.map(({ item, amount }) => `| ${item} | ${amount} | of the usual kind |\n`)
export const invoice = `${HEAD}${lines.join('')}\nTotal 98765\n`

export const rowsIn = (text) =>
  [...text.matchAll(/(Part \d+) \| (\d+)/g)].map(([, item, amount]) => ({
    item,
    amount: Number(amount),
  }))

/** All that a request shows of the invoice, in its part or in the context. */
export function readInvoice(_, passages) {
  const text = passages.map(({ text }) => text).join('\n')
  const total = /Total (\d+)/.exec(text)
  return { number: /INV-\d+/.exec(text)?.[0], total: total && Number(total[1]), rows: rowsIn(text) }
}
