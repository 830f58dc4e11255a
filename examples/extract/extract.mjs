import { evidencePage, extract } from 'trueshape/extract'
import { z } from 'zod'

const Receipt = z.object({
  shop: z.string().min(1).max(40),
  items: z.array(z.object({ name: z.string().min(1).max(30), price: z.number() })).max(3),
  total: z.number(),
})

const RECEIPT = `Shop: Harbour Books

Item: Tide tables, price: 12.50
Item: Pencil, price: 1.20
Item: Sea atlas, price: 48.00

Total: 61.70
`

/**
 * Extracts from the receipt, prints where each value stands, and gives the evidence page's HTML.
 * @param {import('trueshape').Provider} model
 */
export async function extractReceipt(model) {
  console.log(`\nReceipt\n${RECEIPT.replace(/^(?=.)/gm, '  ')}`)
  const { output, evidence, doubts } = await extract({
    model,
    source: RECEIPT,
    outputSchema: Receipt,
    // The doubts are shown below, so they need not fail the call.
    onDoubt: 'return',
    maxOutputRetries: 2,
    maxOutputTokens: 400,
    temperature: 0,
  })

  console.log('Validated receipt', output, '\n\nWhere each value stands')
  for (const { path, match, spans } of evidence) {
    const places = spans.map(([start, end]) => {
      const line = RECEIPT.slice(0, start).split('\n').length
      return `"${RECEIPT.slice(start, end)}" on line ${line}`
    })
    const where = match === 'none' ? 'nowhere: check this one' : `${places.join(', ')} (${match})`
    console.log(`  ${path.join('.').padEnd(14)} ${where}`)
  }

  console.log(doubts.length > 0 ? '\nDoubts' : '\nNo doubts.')
  for (const { kind, path = [], message } of doubts) {
    console.log(`  ${kind} ${path.join('.')}: ${message}`)
  }

  return evidencePage({ source: RECEIPT, output, evidence, doubts, title: 'Receipt' })
}
