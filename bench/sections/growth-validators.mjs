import { outputInstructions, parseStructuredOutput } from 'trueshape'
import { z } from 'zod'
import { checkSame, compare } from '../lib/measure.mjs'
import { duration, printTable, size, verdict } from '../lib/report.mjs'

/** Ten times the depth. Caches and garbage collection add to linear work; quadratic work is 100. */
const LIMIT = 20

const nest = (depth, inner, around) =>
  depth === 0 ? inner : around(nest(depth - 1, inner, around))

const Expression = z.lazy(() =>
  z.union([
    z.object({ n: z.number() }),
    ...['neg', 'abs', 'root'].map((op) => z.object({ op: z.literal(op), of: Expression })),
  ]),
)

function badLeaf(depth) {
  const text = JSON.stringify(nest(depth, { n: true }, (of) => ({ op: 'root', of })))
  const ours = () => parseStructuredOutput(text, Expression)
  checkSame('The union', ours().issues[0].path, [...Array(depth).fill('of'), 'n'])
  return { ours, zod: () => Expression.safeParse(JSON.parse(text)).error, bytes: text.length }
}

/** Each call builds its schema anew, since one is converted only once. */
function usedTwice(depth) {
  const build = () =>
    nest(depth, z.object({ n: z.number() }), (part) => z.object({ left: part, right: part }))
  const ours = () => outputInstructions(build())
  return {
    ours,
    zod: () => z.toJSONSchema(build(), { io: 'input', reused: 'ref' }),
    bytes: ours().length,
  }
}

const CASES = [
  ['A recursive union with one bad leaf', 'reply', badLeaf, 11],
  ['An object used twice on each level', 'instructions', usedTwice, 16],
]

export async function run() {
  const rows = []
  for (const [name, measured, build, depth] of CASES) {
    const [small, large] = [build(depth), build(depth * 10)]
    const times = await compare({
      small: small.ours,
      large: large.ours,
      zodSmall: small.zod,
      zodLarge: large.zod,
    })
    const growth = (from, to) => `${duration(from)} → ${duration(to)} (${(to / from).toFixed(1)}×)`
    rows.push([
      name,
      `${depth} → ${depth * 10}`,
      `${size(small.bytes)} → ${size(large.bytes)} of ${measured}`,
      growth(times.small, times.large),
      growth(times.zodSmall, times.zodLarge),
      verdict(times.large / times.small <= LIMIT && large.bytes / small.bytes <= LIMIT),
    ])
  }
  printTable(
    `Zod schemas at ten times the depth (target: at most ${LIMIT}× the time and the size)`,
    ['Schema', 'Depth', 'Size', 'Time', "Zod's own time", 'Result'],
    rows,
  )
}
