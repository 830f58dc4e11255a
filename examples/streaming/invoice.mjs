// Shared by the route and the page.
import { z } from 'zod'

export const Invoice = z.object({
  customer: z.string(),
  lines: z.array(
    z.object({
      description: z.string(),
      quantity: z.number().int().positive(),
      unitPrice: z.number().nonnegative(),
    }),
  ),
  note: z.string().describe('One friendly sentence for the customer'),
})

export const ORDER =
  'Bill Harbour Bakery for 3 sacks of rye flour at 42.50, 12 trays of eggs at 7.25 and one delivery at 15.'
