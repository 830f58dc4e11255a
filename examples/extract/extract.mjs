import { readFile } from 'node:fs/promises'
import { evidencePage, extract } from 'trueshape/extract'
import { readPdf } from 'trueshape/pdf'
import { z } from 'zod'

const Receipt = z.object({
  shop: z.string().min(1).max(40),
  items: z.array(z.object({ name: z.string().min(1).max(30), price: z.number() })).max(3),
  total: z.number(),
})

/**
 * Extracts from receipt.pdf, prints where each value stands, and gives the evidence page's HTML.
 * @param {import('trueshape').Provider} model
 */
export async function extractReceipt(model) {
  const source = await readPdf(await readFile(new URL('receipt.pdf', import.meta.url)))
  console.log(`\nThe text of receipt.pdf\n${source.pages.join('\n').replace(/^(?=.)/gm, '  ')}`)
  const { output, evidence, doubts } = await extract({
    model,
    source,
    outputSchema: Receipt,
    // The doubts are shown below, so they need not fail the call.
    onDoubt: 'return',
    maxOutputRetries: 2,
    maxOutputTokens: 400,
    temperature: 0,
  })

  console.log('Validated receipt', output, '\n\nWhere each value stands')
  for (const { path, match, spans, boxes = [] } of evidence) {
    const texts = spans.map(
      ([start, end, page = 0]) => `"${source.pages[page]?.slice(start, end)}"`,
    )
    const places = boxes.map(
      ({ page, x, y }) => `on page ${page + 1} at ${Math.round(x)}, ${Math.round(y)}`,
    )
    const where =
      match === 'none'
        ? 'nowhere: check this one'
        : `${texts[0]} ${places.join(' and ')} (${match})`
    console.log(`  ${path.join('.').padEnd(14)} ${where}`)
  }

  console.log(doubts.length > 0 ? '\nDoubts' : '\nNo doubts.')
  for (const { kind, path = [], message } of doubts) {
    console.log(`  ${kind} ${path.join('.')}: ${message}`)
  }

  return evidencePage({ source, output, evidence, doubts, title: 'receipt.pdf' })
}
