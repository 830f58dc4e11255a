import { Agent, tool } from 'trueshape'
import { sqliteSession } from 'trueshape/sessions'
import * as z from 'zod'

/** Every visitor has these orders. */
const ORDERS = new Map([
  ['1042', { items: 'Teapot ($48.00), 2 mugs ($18.00 each)', status: 'delivered', cents: 8400 }],
  ['1057', { items: 'Serving bowl ($36.00)', status: 'on its way, due on Friday', cents: 3600 }],
])

/** 13 digits or more, as in `4242 4242 4242 4242`. */
const LONG_NUMBERS = /\d(?:[ -]?\d){12,}/g

/** `1042 1057 1042 1057` is as long, but is a list of orders. */
function hasCardNumber(text) {
  const isOrders = (number) => number.split(/[ -]/).every((group) => ORDERS.has(group))
  return !(text.match(LONG_NUMBERS) ?? []).every(isOrders)
}

/**
 * A support agent that hands refunds to a billing agent. A run's `context` is `{ customer }`.
 * @param {import('trueshape').Provider} model
 * @param {import('libsql').Database} db
 */
export function supportAgent(model, db) {
  db.exec('CREATE TABLE IF NOT EXISTS refunds (customer TEXT, order_id TEXT, cents INTEGER)')
  const addRefund = db.prepare('INSERT INTO refunds VALUES (?, ?, ?)')
  const sumRefunds = db.prepare(
    'SELECT total(cents) AS refundedCents FROM refunds WHERE customer = ? AND order_id = ?',
  )

  function findOrder(customer, order) {
    if (!ORDERS.has(order)) throw new Error(`There is no order ${order}.`)
    const { refundedCents } = sumRefunds.get(customer, order)
    return { order, ...ORDERS.get(order), refundedCents }
  }

  const lookUpOrder = tool({
    name: 'look_up_order',
    description: "Gives an order's items, status and price, and how much has been refunded.",
    inputSchema: z.object({ order: z.string() }),
    execute: ({ order }, { context }) => findOrder(context.customer, order),
  })

  const refund = tool({
    name: 'refund',
    description: 'Pays back part or all of an order. The customer is asked to confirm.',
    inputSchema: z.object({
      order: z.string(),
      cents: z.number().int().positive(),
      reason: z.string(),
    }),
    needsApproval: true,
    execute({ order, cents }, { context }) {
      const found = findOrder(context.customer, order)
      if (cents > found.cents - found.refundedCents) throw new Error('That is more than was paid.')
      addRefund.run(context.customer, order, cents)
      return { order, paidCents: cents }
    },
  })

  const style = 'You work for Kiln, a pottery shop. Answer briefly, in plain text.'
  const billing = new Agent({
    name: 'billing',
    model,
    instructions: `${style} Refund what arrived damaged.`,
    tools: [lookUpOrder, refund],
  })
  return new Agent({
    name: 'support',
    model,
    instructions: `${style} Look an order up before you speak of it.`,
    tools: [lookUpOrder],
    handoffs: [{ agent: billing, description: 'Handles refunds.' }],
    inputGuardrails: [
      {
        name: 'no-card-numbers',
        check: (text) => (hasCardNumber(text) ? { reject: 'A card number' } : { allow: true }),
      },
    ],
    session: sqliteSession(db),
  })
}
