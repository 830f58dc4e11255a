import assert from 'node:assert/strict'
import * as z from 'zod'
import { chunked, scripted } from '../agent/support.mjs'

export const Line = z.object({ sku: z.string(), quantity: z.number().int().positive() })
export const Invoice = z.object({
  customer: z.string(),
  status: z.enum(['paid', 'partly paid']),
  lines: z.array(Line),
  note: z.string().optional(),
})
export const INVOICE = {
  customer: 'Acme Tools',
  status: 'partly paid',
  lines: [
    { sku: 'bolt', quantity: 125 },
    { sku: 'nut', quantity: 40 },
    { sku: 'washer', quantity: 7 },
  ],
}

/** A turn that streams a text, or a value as JSON. */
export function writing(value, size) {
  return { textChunks: chunked(typeof value === 'string' ? value : JSON.stringify(value), size) }
}

/** Streams an invoice, with partials, from a scripted model. */
export function streamInvoice(script, config) {
  const { agent } = scripted(script, { outputSchema: Invoice, ...config })
  return agent.stream('x', { partials: true })
}

/** Fails unless `later` says all that `earlier` did. */
export function assertGrows(earlier, later) {
  if (typeof earlier === 'string') assert.ok(later.startsWith(earlier), `${earlier} > ${later}`)
  else if (earlier === null || typeof earlier !== 'object') assert.equal(later, earlier)
  else for (const key of Object.keys(earlier)) assertGrows(earlier[key], later[key])
}

/** The snapshots of each attempt, checked never to contradict one another. */
export function attemptsOf(snapshots) {
  const attempts = [[]]
  for (const snapshot of snapshots) {
    const current = attempts.at(-1)
    if (snapshot === undefined) attempts.push([])
    else if (current.push(snapshot) > 1) assertGrows(current.at(-2), snapshot)
  }
  return attempts
}
