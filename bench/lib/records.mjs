import { z } from 'zod'

export const Orders = z.object({
  orders: z.array(
    z.object({
      id: z.number().int(),
      customer: z.string(),
      status: z.enum(['open', 'shipped', 'returned']),
      total: z.number(),
      paid: z.boolean(),
      tags: z.array(z.string()),
      note: z.string().nullable(),
    }),
  ),
})

const WORDS = {
  ascii: 'parcel left with the neighbour before noon after two calls about a late refund'.split(
    ' ',
  ),
  other: 'Päckchen livré près du café 配達 済み до обеда после 🚚 two calls señal'.split(' '),
}

function order(index, words) {
  const phrase = (length, step) =>
    Array.from({ length }, (_, at) => words[(index * step + at * 3) % words.length]).join(' ')
  return {
    id: 1000 + index,
    customer: `${phrase(2, 5)} ${index}`,
    status: ['open', 'shipped', 'returned'][index % 3],
    total: (((index + 1) * 7919) % 100_000) / 100,
    paid: index % 4 !== 1,
    tags: [phrase(1, 2), phrase(1, 7)],
    note: index % 5 === 4 ? null : `${phrase(9, 11)}${index % 7 === 6 ? '\n"ring twice"' : '.'}`,
  }
}

const byteLength = (text) => new TextEncoder().encode(text).length

/** A string as it comes from the network. One joined from pieces is slower to read the first time. */
export function received(text) {
  return new TextDecoder().decode(new TextEncoder().encode(text))
}

/** A value of `Orders`, and its JSON of about `bytes` bytes. */
export function orders(bytes, { indented = false, ascii = true } = {}) {
  const make = (count) => ({
    orders: Array.from({ length: count }, (_, index) =>
      order(index, WORDS[ascii ? 'ascii' : 'other']),
    ),
  })
  const write = (value) => JSON.stringify(value, null, indented ? 2 : 0)
  const value = make(Math.max(1, Math.round(bytes / (byteLength(write(make(200))) / 200))))
  return { value, text: received(write(value)) }
}

/** `{ indented, ascii }` in each combination, with a name. */
export const STYLES = [true, false].flatMap((ascii) =>
  [false, true].map((indented) => ({
    ascii,
    indented,
    name: `${indented ? 'indented' : 'compact'}, ${ascii ? 'ASCII' : 'not ASCII'}`,
  })),
)
