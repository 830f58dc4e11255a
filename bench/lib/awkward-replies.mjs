import { z } from 'zod'
import { Orders, orders } from './records.mjs'

const Count = z.object({ count: z.number() })

const Tree = z.union([
  z.object({ kind: z.literal('leaf'), size: z.number() }),
  z.object({
    kind: z.literal('pair'),
    get next() {
      return Tree
    },
  }),
  z.object({
    kind: z.literal('link'),
    get next() {
      return Tree
    },
  }),
])

const fill = (piece, bytes) => piece.repeat(Math.ceil(bytes / piece.length))

/** As many pieces of one length as fill `bytes`, each with a number of its own. */
function numbered(piece, bytes, separator) {
  const count = Math.ceil(bytes / (piece(1_000_000).length + separator.length))
  return Array.from({ length: count }, (_, index) => piece(1_000_000 + index)).join(separator)
}

const tree = (size) =>
  `${'{"kind":"pair","next":'.repeat(6)}{"kind":"leaf","size":"${size}"}${'}'.repeat(6)}`

/** For each kind of reply: its schema, and a text of about the given size. */
export const REPLIES = {
  'clean records': [Orders, (bytes) => orders(bytes).text],
  'records with bare keys': [Orders, (bytes) => orders(bytes).text.replace(/"(\w+)":/g, '$1:')],
  'prose, then an answer': [Count, (bytes) => `${fill('Let me see. ', bytes)}{"count":1}`],
  'one string with raw line breaks and inner quotes': [
    z.object({ text: z.string() }),
    (bytes) => `{"text":"${fill('he said "so" and left\n', bytes)}"}`,
  ],
  'a run of `{`': [Count, (bytes) => fill('{', bytes)],
  'a run of `[`': [Count, (bytes) => fill('[', bytes)],
  'open brackets in prose': [Count, (bytes) => fill('see { the [ list ', bytes)],
  'a run of quotes': [Count, (bytes) => fill('"', bytes)],
  'a run of quotes in an object': [Count, (bytes) => `{"count":${fill('"', bytes)}}`],
  'a run of fences': [Count, (bytes) => fill('```json\n', bytes)],
  'a run of reasoning tags': [Count, (bytes) => fill('<think>', bytes)],
  'small candidates, all the same': [Count, (bytes) => fill('{"count":1} ', bytes)],
  'small candidates, all different': [
    Count,
    (bytes) => numbered((n) => `{"count":${n}}`, bytes, ' '),
  ],
  'small objects that are no answer': [
    Count,
    (bytes) => `${numbered((n) => `{"other":${n}}`, bytes, ' or ')} so {"count":1}`,
  ],
  'many keys': [
    z.record(z.string(), z.number()),
    (bytes) => `{${numbered((n) => `"key${n}":${n}`, bytes, ',')},}`,
  ],
  'nested unions': [z.array(Tree), (bytes) => `[${numbered(tree, bytes, ',')}]`],
}
